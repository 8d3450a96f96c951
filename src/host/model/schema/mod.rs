//! Input schemas that a model API accepts. One that it refuses fails the whole request.
//!
//! A repair only ever loosens a schema, also for a server that turns it into a grammar, as llama.cpp does.
//! Arguments are still validated against the server's own schema.

mod draft;
mod keywords;
mod merge;
mod open;
mod patterns;
mod portable;
mod references;
mod repair;
mod types;

pub use portable::{SchemaCache, has_parameters, original_keys, portable};
pub use repair::Quirks;
pub use types::{JsonTypes, PathStep, is_parameter_refusing, types_at};
