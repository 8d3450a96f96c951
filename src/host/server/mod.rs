//! One server of a host, from its config to its client and its lists.

mod approval_store;
mod approvals;
mod attempt;
pub mod cache;
pub mod connection;
mod dial;
pub mod lifecycle;
pub mod live;
pub mod record;
mod restore;
mod sign_in;
