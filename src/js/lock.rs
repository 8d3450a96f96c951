//! Web Locks, which the tabs of one origin share.

use super::{JsValue, Json, global, wait};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/lock.js")]
extern "C" {
    #[wasm_bindgen(js_name = tryLock)]
    fn request(name: &JsValue, signal: &JsValue, locks: &JsValue) -> JsValue;
}

/// Takes the lock if it is free, and holds it until `signal` aborts. A page without Web Locks always gets it.
pub async fn try_lock(name: &JsValue, signal: &JsValue) -> bool {
    wait(Ok(request(name, signal, &global("navigator").get("locks"))))
        .await
        .is_ok_and(|taken| taken.is_true())
}
