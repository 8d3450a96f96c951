//! What kind of runtime this is.

use super::literal::literal;
use super::payload::Payload;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/runtime.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = global)]
    fn read_global(name: &JsString) -> Result<JsValue, JsValue>;
}

/// `undefined` if the runtime lacks it or forbids it: Deno throws for `location`, and a sandboxed frame for storage.
pub fn global(name: &'static str) -> JsValue {
    read_global(literal(name)).unwrap_or(JsValue::UNDEFINED)
}

/// The origin of the page or worker; `None` outside a browser.
pub fn browser_origin() -> Option<JsString> {
    global("origin").unchecked_into::<Payload>().text()
}

/// In workerd, timers, streams and promises belong to the request that made them, and end with it.
pub fn has_request_scopes() -> bool {
    !global("WebSocketPair").is_undefined()
}
