//! What a provider holds in memory.

pub mod account;
pub mod changes;
mod options;
pub mod settings;
pub mod shared_work;
