//! What outlives a call: records with a format version, in a store.

pub mod records;
pub mod tab;
pub mod unsaved;
pub mod vault;
mod views;
