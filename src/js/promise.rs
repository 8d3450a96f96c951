//! Futures as promises, and promises as futures.
//!
//! `JsFuture` makes two closures for each promise and keeps them until it settles. Here a dropped future
//! leaves nothing behind, which matters for a callback that never returns.

use super::{Boxed, Error, Result, Slot, Table, spawn};
use crate::error;
use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/promise.js")]
extern "C" {
    fn watch(value: &JsValue, id: u32, report: &JsValue, only_rejection: bool);
    #[wasm_bindgen(js_name = newPromise)]
    fn new_promise(open: &JsValue, id: u32) -> JsValue;
    fn settle(open: &JsValue, id: u32, fulfilled: bool, value: &JsValue);
    #[wasm_bindgen(js_name = rejectAll)]
    fn reject_all(open: &JsValue, reason: &JsValue);
}

thread_local! {
    static WATCHED: Table<Rc<Slot<Result>>> = const { Table::new() };
    static REPORT: JsValue = Closure::<dyn Fn(u32, bool, JsValue)>::new(report).into_js_value();
    static OPEN: JsValue = js_sys::Map::new().into();
    static LAST_PROMISE: Cell<u32> = const { Cell::new(0) };
    static PANICKED: Cell<bool> = const { Cell::new(false) };
}

fn report(id: u32, fulfilled: bool, value: JsValue) {
    if let Some(slot) = WATCHED.with(|watched| watched.get(id)) {
        slot.fill(if fulfilled {
            Ok(value)
        } else {
            Err(Error(value))
        });
    }
}

pub struct Watched {
    id: u32,
    slot: Rc<Slot<Result>>,
}

impl Watched {
    fn new(outcome: Result, only_rejection: bool) -> Self {
        let slot = Rc::<Slot<Result>>::default();
        let id = WATCHED.with(|watched| watched.insert(slot.clone()));
        match outcome {
            Ok(value) => REPORT.with(|report| watch(&value, id, report, only_rejection)),
            thrown => slot.fill(thrown),
        }
        Self { id, slot }
    }
}

impl Future for Watched {
    type Output = Result;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result> {
        self.slot.poll(context)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        WATCHED.with(|watched| watched.remove(self.id));
    }
}

/// Awaits what a JS call gave: a promise, a plain value or an exception.
pub fn wait(outcome: Result) -> Watched {
    Watched::new(outcome, false)
}

/// Like [`wait`], but stays pending on success, which saves waking the task.
pub fn rejection(outcome: Result) -> Watched {
    Watched::new(outcome, true)
}

/// Runs a future behind a JS promise.
pub fn promise(future: Boxed<'static, Result>) -> JsValue {
    let id = LAST_PROMISE.replace(LAST_PROMISE.get().wrapping_add(1));
    let promise = OPEN.with(|open| new_promise(open, id));
    if PANICKED.get() {
        reject_all_promises();
        return promise;
    }
    spawn(Box::pin(async move {
        let (fulfilled, value) = match future.await {
            Ok(value) => (true, value),
            Err(Error(reason)) => (false, reason),
        };
        OPEN.with(|open| settle(open, id, fulfilled, &value));
    }));
    promise
}

/// After a panic no future can be trusted to finish, so every promise rejects, now and later.
pub fn reject_all_promises() {
    PANICKED.set(true);
    let error = error!(
        Internal,
        "mcp-wasm-client hit a bug and stopped. Reload it, and please report this."
    );
    OPEN.with(|open| reject_all(open, &error.0));
}
