//! JSON Schema, which needs no connection.

use crate::error;
use crate::js::{JsValue, Json};
use crate::schema::{Formats, Schema};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn validate(schema: &JsValue, value: &JsValue, options: &JsValue) -> Result<JsValue, JsValue> {
    if !schema.is_record() && schema.as_bool().is_none() {
        return Err(error!(
            Usage,
            "validate() takes a schema, an object or a boolean, and then the value."
        )
        .into());
    }
    let formats = if options.get("formats").is_true() {
        Formats::Assert
    } else {
        Formats::Annotate
    };
    Ok(Schema::compile(schema, formats)?.validate(value)?)
}
