//! JSON Schema 2020-12 and draft-07, compiled once and run over JS values where they are.
//!
//! ```text
//! schema ─ compile, keywords, reference ─► nodes ─ run ─┬─ assert ─ pattern, format
//!                                                       └─ frame ─ apply
//! ```
//!
//! A server chooses both the schema and the value. So neither is walked by recursion, and all work is
//! charged to a [`budget`].

mod apply;
mod assert;
mod budget;
mod compile;
mod format;
mod frame;
mod keywords;
mod node;
mod pattern;
mod reader;
mod reference;
mod run;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;
mod walk;

use crate::js::{self, JsValue};

/// What the `format` keyword does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    /// Nothing, which is the default of both dialects.
    Annotate,
    /// `email`, `uri`, `date` and `date-time`, the formats of elicitation forms, are checked.
    Assert,
}

pub struct Schema {
    nodes: Vec<node::Node>,
    /// Applies the root node.
    root: [node::Applicator; 1],
    patterns: pattern::Patterns,
}

impl Schema {
    /// Fails with `unsupported` for an unknown dialect, `validation` for a malformed schema or an
    /// unresolved `$ref`, and `limit` for a schema that is too large. Keeps no part of `schema`.
    pub fn compile(schema: &JsValue, formats: Formats) -> js::Result<Self> {
        compile::compile(schema, formats)
    }

    /// An array of `{ path, message }`, empty if the value is valid. Fails only with `limit`.
    pub fn validate(&self, value: &JsValue) -> js::Result {
        Ok(run::validate(self, value)?)
    }
}
