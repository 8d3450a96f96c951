//! Rust futures as the async functions that clients and stores call back.

use crate::js::{Boxed, Result, spawn};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

/// Each run is a task in the async context of whoever called the function.
pub fn async_function(body: impl Fn() -> Boxed<'static, Result<JsValue>> + 'static) -> Function {
    let start: Box<dyn Fn() -> Promise> = Box::new(move || promise_of(body()));
    Closure::wrap(start).into_js_value().unchecked_into()
}

fn promise_of(future: Boxed<'static, Result<JsValue>>) -> Promise {
    let mut future = Some(future);
    Promise::new(&mut |resolve: Function, reject: Function| {
        let Some(future) = future.take() else { return };
        spawn(Box::pin(async move {
            // A promise's own two functions never throw.
            _ = match future.await {
                Ok(value) => resolve.call1(&JsValue::UNDEFINED, &value),
                Err(error) => reject.call1(&JsValue::UNDEFINED, &error.into()),
            };
        }));
    })
}
