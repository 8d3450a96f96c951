//! JSON Schema, which needs no connection.

use crate::js::{Fields, Payload, error};
use crate::schema::{Formats, Schema};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn validate(schema: &Payload, value: &Payload, options: &JsValue) -> Result<Payload, JsValue> {
    if !schema.is_record() && schema.as_bool().is_none() {
        let message = "validate() takes a schema, an object or a boolean, and then the value.";
        return Err(error!(Usage, message).into());
    }
    let formats = match Fields::of(options, "options")?.flag("formats")? {
        Some(true) => Formats::Assert,
        _ => Formats::Annotate,
    };
    Ok(Schema::compile(schema, formats)?.validate(value)?)
}
