//! JSON that is taken apart only where it is asked about. Claude Code keeps megabytes of history beside its servers,
//! and a tree of all that would take twenty times its size in wasm memory, which never shrinks.

mod fields;
mod lenient;
mod mismatch;
mod split;

pub use fields::{Members, Section};
pub use mismatch::Mismatch;
pub use split::{Json, JsonObject};
