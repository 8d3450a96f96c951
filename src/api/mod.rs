//! The client as a Rust app sees it: serde types and closures over the core that the npm package uses.

#[cfg(feature = "auth")]
mod auth;
mod builder;
mod call;
mod client;
mod connect;
mod convert;
mod error;
mod handle;
#[cfg(feature = "host")]
mod host;
mod limits;
mod listener;
#[cfg(any(feature = "auth", feature = "host"))]
mod store;
mod task;
mod transport;
pub mod types;

pub use crate::error::Kind as ErrorKind;
pub use crate::events::Status;
#[cfg(feature = "auth")]
pub use auth::{OAuth, OAuthBuilder, SignInChange, SignInMode, complete_sign_in};
pub use builder::ClientBuilder;
pub use call::Call;
pub use client::Client;
pub use error::{Error, Result};
#[cfg(feature = "host")]
pub use host::*;
pub use limits::Limits;
pub use listener::Listener;
#[cfg(any(feature = "auth", feature = "host"))]
pub use store::{Locking, Store};
pub use transport::{Inbox, Transport};
