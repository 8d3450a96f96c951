//! The export of the URI template module.

use crate::js::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = expandUriTemplate)]
pub fn expand_uri_template(template: &JsValue, variables: &JsValue) -> Result {
    crate::uri_template::expand(template, variables)
}
