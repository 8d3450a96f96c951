//! One server of a host, from its config to its client and its lists.

mod approval_store;
pub mod approvals;
pub mod asker;
mod attempt;
pub mod cache;
pub mod connection;
mod dial;
pub mod forget;
pub mod lifecycle;
pub mod live;
pub mod record;
mod restore;
mod sessions;
pub mod shared;
mod sign_in;
pub mod visit;
