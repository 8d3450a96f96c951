//! Rust futures as the async functions that clients and stores call back.

use crate::js::to_promise::promise;
use crate::js::{Boxed, Result};
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// Each run is a task in the async context of whoever called the function.
pub fn async_function(
    body: impl Fn(JsValue) -> Boxed<'static, Result<JsValue>> + 'static,
) -> Function {
    let start: Box<dyn Fn(JsValue) -> JsValue> = Box::new(move |value| promise(body(value)));
    Closure::wrap(start).into_js_value().unchecked_into()
}
