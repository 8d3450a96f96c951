//! One entry of a file, in any app's spelling, as a server.

mod address;
mod home;
mod mcp_remote;
mod read;
mod settings;
mod sign_in;
mod timeouts;
mod unsupported;

pub use address::Outline;
pub use read::{Entry, flatten, read};
pub use timeouts::{Unit, milliseconds, unit_shown_by};
