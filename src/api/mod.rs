//! The client as a Rust app sees it: serde types and closures over the core that the npm package uses.

mod builder;
mod call;
mod client;
mod convert;
mod error;
mod handle;
mod limits;
mod listener;
mod transport;
pub mod types;

pub use crate::error::Kind as ErrorKind;
pub use crate::events::Status;
pub use builder::ClientBuilder;
pub use call::Call;
pub use client::Client;
pub use error::{Error, Result};
pub use limits::Limits;
pub use listener::Listener;
pub use transport::{Inbox, Transport};
