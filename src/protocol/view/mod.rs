//! Typed views of the protocol's payloads, so that a misspelt key does not compile.
//!
//! A view borrows its payload and costs nothing: `ToolResultView(&result).is_error()`. It checks nothing either. As
//! with any payload, a field that is missing or of another type reads as absent.

mod features;
mod input;
mod messages;
mod schema;

pub(crate) use crate::js::view;
pub use features::*;
pub use input::*;
pub use messages::*;
pub use schema::*;
