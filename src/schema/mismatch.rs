//! Reporting a value that does not match its schema.

use crate::js::{JsString, Payload, Result, error, object};

/// Fails if there are `issues`. The message has the first, and the error's data has them all.
pub fn mismatch(subject: &JsString, issues: Payload) -> Result<()> {
    let Some(first) = issues.items().next() else {
        return Ok(());
    };
    let path = first.get("path");
    let place = if path.is("") {
        Payload::of(&"the top level")
    } else {
        path
    };
    let template = "{} does not match its schema at {}: {}";
    let error = error!(Validation, template, subject, place, first.get("message"));
    Err(error.with_data(object! { "issues" => issues }))
}
