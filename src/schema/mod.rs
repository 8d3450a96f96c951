//! JSON Schema 2020-12 and draft-07, compiled once and run over JS values where they are.
//!
//! [`compile`] turns a schema into a [`node::Graph`], and [`check`] holds a value against that.
//!
//! A server chooses both the schema and the value. So neither is walked by recursion, and all work is
//! charged to a [`budget`].

mod budget;
mod calendar;
mod check;
mod compile;
mod fault;
mod format;
mod kind;
mod limit;
mod mismatch;
mod node;
mod pattern;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;
mod walk;

use crate::js::{Payload, Result};
pub use format::Formats;
pub use mismatch::mismatch;

pub struct Schema(node::Graph);

impl Schema {
    /// Fails with `unsupported` for an unknown dialect, `validation` for a malformed schema or an
    /// unresolved `$ref`, and `limit` for a schema that is too large. Keeps no part of `schema`.
    pub fn compile(schema: &Payload, formats: Formats) -> Result<Self> {
        compile::compile(schema, formats).map(Self)
    }

    /// An array of `{ path, message }`, empty if the value is valid. Fails only with `limit`.
    pub fn validate(&self, value: &Payload) -> Result<Payload> {
        check::find_issues(&self.0, value).map_err(fault::stopped)
    }
}
