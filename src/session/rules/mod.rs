//! The session's decisions. They touch no JS and no clock, so `cargo test` covers them.

pub mod negotiation;
pub mod probing;
pub mod reopening;
