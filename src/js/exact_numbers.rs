//! Parsing JSON whose integers must keep every digit.

use super::payload::Payload;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/exact_numbers.js")]
extern "C" {
    /// As [`Payload::parse`], for text that is to be sent on: any number beyond 2^53 keeps its digits.
    #[wasm_bindgen(catch, js_name = parseExactly)]
    pub fn parse_exactly(text: &JsString) -> Result<Payload, JsValue>;
}
