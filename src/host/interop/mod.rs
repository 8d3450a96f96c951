//! The JS objects that the host works through: clients, stores and sign-in providers.

pub mod async_function;
pub mod digest;
pub mod library;
pub mod sign_in;
pub mod store;
