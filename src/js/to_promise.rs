//! Futures as the promises that an app awaits.

use super::error::{Error, Result, error};
use super::task::{Boxed, spawn_guarded};
use super::to_js::ToJs;
use futures_util::TryFutureExt;
use js_sys::Map;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/to_promise.js")]
extern "C" {
    #[wasm_bindgen(js_name = newPromise)]
    fn new_promise(open: &Map, id: u32) -> JsValue;
    #[wasm_bindgen(js_name = settle)]
    fn settle_promise(open: &Map, id: u32, fulfilled: bool, value: &JsValue);
    #[wasm_bindgen(js_name = rejectAll)]
    fn reject_all(open: &Map, reason: &JsValue);
}

thread_local! {
    static OPEN: Map = Map::new();
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
    static PANICKED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a future behind a JS promise, in the caller's async context.
pub fn promise<T: Into<JsValue> + 'static>(
    future: impl Future<Output = Result<T>> + 'static,
) -> JsValue {
    promise_of_boxed(Box::pin(future.map_ok(T::into)))
}

fn promise_of_boxed(future: Boxed<'static, Result<JsValue>>) -> JsValue {
    let id = LAST_ID.replace(LAST_ID.get().wrapping_add(1));
    let promise = OPEN.with(|open| new_promise(open, id));
    if PANICKED.get() {
        reject_all_promises();
        return promise;
    }
    let on_escape = move |thrown: JsValue| {
        let template = "mcp-wasm-client hit a bug in this call. Please report it: {}";
        settle(
            id,
            Err(Error::from(thrown).or_wrap(crate::error::Kind::Internal, template)),
        );
    };
    let run = async move { settle(id, future.await) };
    spawn_guarded(Box::pin(run), Some(Rc::new(on_escape)));
    promise
}

fn settle(id: u32, outcome: Result<JsValue>) {
    let fulfilled = outcome.is_ok();
    let value = outcome.unwrap_or_else(JsValue::from);
    OPEN.with(|open| settle_promise(open, id, fulfilled, &value));
}

/// After a panic no future can be trusted to finish, so every promise rejects, now and later.
pub fn reject_all_promises() {
    PANICKED.set(true);
    let error = error!(
        Internal,
        "mcp-wasm-client hit a bug and stopped. Reload it, and please report this."
    );
    OPEN.with(|open| reject_all(open, &error.to_js()));
}
