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

/// For the host, which checks many calls against one schema.
#[wasm_bindgen]
pub struct CompiledSchema(Schema);

#[wasm_bindgen]
impl CompiledSchema {
    #[wasm_bindgen(constructor)]
    pub fn new(schema: &Payload) -> Result<Self, JsValue> {
        Ok(Self(Schema::compile(schema, Formats::Annotate)?))
    }

    pub fn validate(&self, value: &Payload) -> Result<Payload, JsValue> {
        Ok(self.0.validate(value)?)
    }
}
