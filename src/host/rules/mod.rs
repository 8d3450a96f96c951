//! What the host decides, as plain functions and state machines. Time and randomness are passed in.

pub mod approvals;
pub mod consent;
pub mod filter;
pub mod freshness;
pub mod recovery;
