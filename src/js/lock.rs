//! Web Locks, which the tabs of one origin share.

use super::abort::AbortOnDrop;
use super::promise::wait;
use js_sys::JsString;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(module = "/src/js/lock.js")]
extern "C" {
    #[wasm_bindgen(js_name = tryLock)]
    fn request(name: &JsString, signal: Option<AbortSignal>) -> JsValue;
}

/// Takes the lock if it is free, and holds it until the guard is dropped. A page without Web Locks always gets it.
pub async fn try_lock(name: &JsString) -> Option<AbortOnDrop> {
    let guard = AbortOnDrop::default();
    let taken = wait(Ok(request(name, guard.signal()))).await;
    taken.is_ok_and(|taken| taken.is_truthy()).then_some(guard)
}
