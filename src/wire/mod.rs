//! Byte-level formats, in plain Rust.
//!
//! The scanners see a stream through a window and only say where a message's bytes lie. The bytes
//! themselves stay outside wasm, whose memory never shrinks.

mod backoff;
pub mod header;
mod lines;
mod response_id;
mod scanner;
mod sse;

pub use backoff::backoff_ms;
pub use lines::Lines;
pub use response_id::ResponseId;
pub use scanner::{EventType, Scanner, Token};
pub use sse::Sse;
