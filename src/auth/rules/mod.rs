//! The types of sign-in and its decisions. Nothing here touches JS or a clock, so `cargo test` reaches all of it.

pub mod address;
pub mod callback;
pub mod challenge;
pub mod client;
pub mod discovery;
pub mod extras;
pub mod metadata;
pub mod popup;
pub mod recovery;
pub mod refusal;
pub mod scopes;
pub mod session;
