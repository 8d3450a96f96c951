//! The errors that a schema can cause.

use super::limit::Overrun;
use crate::js::{self, Error, JsString, Payload, error};

pub fn malformed(keyword: &'static str, value: &Payload) -> Error {
    let template = "The schema is malformed: its {} cannot be {}. Correct the schema.";
    error!(Validation, template, keyword, quote(value))
}

pub fn too_large() -> Error {
    error!(
        Limit,
        "The schema is too large, nests too deeply or contains itself. Simplify it, or use $ref."
    )
}

pub fn unknown_dialect(dialect: &Payload) -> Error {
    let template = "The schema's dialect {} is not supported. Use JSON Schema 2020-12 or draft-07.";
    error!(Unsupported, template, quote(dialect))
}

pub fn dangling_reference(uri: &Payload) -> Error {
    let template = "The schema's $ref {} leads nowhere. Other documents are never fetched: put the target in $defs.";
    error!(Validation, template, quote(uri))
}

pub fn stopped(overrun: Overrun) -> Error {
    let cause = match overrun {
        Overrun::Work => "it takes too much work. Simplify the schema's alternatives and patterns",
        Overrun::Depth => {
            "it nests too deeply. Look for a cycle in the value or in the schema's $refs"
        }
        Overrun::Unreadable => "the value is too large, or reading it threw. Pass plain JSON data",
    };
    error!(
        Limit,
        "The check against the schema was stopped: {}.", cause
    )
}

/// A part of the schema as JSON, short enough for a message.
pub fn quote(value: &Payload) -> JsString {
    js::excerpt(&value.stringify().map(Payload::from).unwrap_or_default())
}
