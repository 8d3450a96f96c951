//! Reporting a value that does not match its schema.

use crate::js::{JsValue, Json, Result};
use crate::{error, object};

/// Fails if there are `issues`. The message has the first, and the error's data has them all.
pub fn mismatch(subject: &dyn Fn() -> JsValue, issues: &JsValue) -> Result<()> {
    let Some(first) = issues.items().next() else {
        return Ok(());
    };
    let place = Some(first.get("path"))
        .filter(JsValue::is_truthy)
        .unwrap_or_default()
        .or(&"the top level");
    let error = error!(
        Validation,
        "{} does not match its schema at {}: {}",
        subject(),
        place,
        first.get("message")
    );
    Err(error.with("data", &object! { "issues" => issues }))
}
