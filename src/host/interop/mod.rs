//! What the host needs of the platform: digests, and functions that JS can await.

#[cfg(feature = "npm")]
pub mod async_function;
pub mod digest;
