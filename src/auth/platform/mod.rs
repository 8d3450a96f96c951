//! What sign-in needs of the runtime.

pub mod channel;
pub mod claims;
pub mod crypto;
pub mod dpop;
pub mod http;
pub mod json;
pub mod jwt;
pub mod obstacle;
pub mod page;
pub mod url;
pub mod views;
