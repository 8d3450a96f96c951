//! Parsing JSON whose integers must keep every digit.

use super::payload::Payload;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/exact_numbers.js")]
extern "C" {
    /// As `JSON.parse`, but a number that it would round becomes a `JSON.rawJSON` of its digits.
    #[wasm_bindgen(catch, js_name = parseExactly)]
    pub fn parse_exactly(text: &JsString) -> Result<Payload, JsValue>;
}
