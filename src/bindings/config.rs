//! The export of the config module.

use crate::js::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = parseConfig)]
pub fn parse_config(text: &JsValue, options: &JsValue) -> Result {
    crate::config::parse(text, options)
}
