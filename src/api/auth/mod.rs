//! Sign-in as a Rust app sees it.

mod builder;
mod direct;
mod oauth;

pub use builder::{OAuthBuilder, SignInMode};
pub use oauth::{OAuth, SignInChange, complete_sign_in};
