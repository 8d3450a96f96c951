//! The verbs that an app calls, for the npm package and the Rust API alike.

mod cache;
mod cached;
mod lists;
mod param_headers;
mod snapshot;
mod state;
mod task_status;
mod tasks;
mod tool_index;
mod tools;
mod verbs;

pub use snapshot::take as snapshot;
pub use state::Core;
pub use verbs::{Handling, call, connect, set_roots};
