//! Telling quickly that a schema needs no repair.

use crate::js::Payload;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/host/model/schema/plain.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = isPlain)]
    fn is_plain_within(schema: &Payload, depth: u32) -> Result<bool, JsValue>;
}

/// Whether every API takes this schema as it is, and it nests no deeper than `depth`. False when in doubt.
pub fn is_plain(schema: &Payload, depth: u32) -> bool {
    is_plain_within(schema, depth).unwrap_or(false)
}
