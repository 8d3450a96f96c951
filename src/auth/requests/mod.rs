//! What sign-in asks of servers.

pub mod discovery;
pub mod documents;
pub mod registration;
pub mod terms;
pub mod token_endpoint;
