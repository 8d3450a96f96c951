//! The one object that is built for every request.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/envelope.js")]
extern "C" {
    #[wasm_bindgen(js_name = requestEnvelope)]
    pub fn request_envelope(id: f64, method: &JsValue, params: &JsValue) -> JsValue;
}
