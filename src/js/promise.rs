//! Promises and abort signals as futures.
//!
//! `JsFuture` makes two closures for each promise and keeps them until it settles. Here a dropped future
//! leaves nothing behind, which matters for a callback that never returns.

use super::error::{Error, Result};
use super::future::Slot;
use super::table::Table;
use js_sys::Function;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(module = "/src/js/promise.js")]
extern "C" {
    fn watch(value: &JsValue, id: u32, report: &JsValue, only_rejection: bool);
    #[wasm_bindgen(catch, js_name = watchAbort)]
    fn watch_abort(
        signal: &AbortSignal,
        id: u32,
        report: &JsValue,
    ) -> std::result::Result<Function, JsValue>;
}

thread_local! {
    static WATCHED: Table<Rc<Slot<Result<JsValue>>>> = const { Table::new() };
    static REPORTER: &'static JsValue = Box::leak(Box::new(Closure::<dyn Fn(u32, bool, JsValue)>::new(report).into_js_value()));
}

/// The JS function `(id, fulfilled, value)` that settles a [`Settlement`].
pub(super) fn reporter() -> &'static JsValue {
    REPORTER.with(|reporter| *reporter)
}

fn report(id: u32, fulfilled: bool, value: JsValue) {
    if let Some(slot) = WATCHED.with(|watched| watched.get(id)) {
        slot.fill(if fulfilled {
            Ok(value)
        } else {
            Err(value.into())
        });
    }
}

/// How a promise settles.
pub struct Settlement {
    id: u32,
    slot: Rc<Slot<Result<JsValue>>>,
}

impl Settlement {
    pub(super) fn id(&self) -> u32 {
        self.id
    }

    pub(super) fn pending() -> Self {
        let slot = Rc::<Slot<_>>::default();
        let id = WATCHED.with(|watched| watched.insert(slot.clone()));
        Self { id, slot }
    }

    fn of(outcome: Result<JsValue>, only_rejection: bool) -> Self {
        let settlement = Self::pending();
        match outcome {
            Ok(value) => watch(&value, settlement.id, reporter(), only_rejection),
            thrown => settlement.slot.fill(thrown),
        }
        settlement
    }
}

impl Future for Settlement {
    type Output = Result<JsValue>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        self.slot.poll(context)
    }
}

impl Drop for Settlement {
    fn drop(&mut self) {
        WATCHED.with(|watched| watched.remove(self.id));
    }
}

/// Awaits what a JS call gave: a promise, a plain value or an exception.
pub fn wait(outcome: Result<JsValue>) -> Settlement {
    Settlement::of(outcome, false)
}

/// Like [`wait`], but stays pending on success, which saves waking the task.
pub fn rejection(outcome: Result<JsValue>) -> Settlement {
    Settlement::of(outcome, true)
}

/// Hears of the failure of a call that nobody waits for. A promise that never settles leaves nothing behind.
pub fn on_rejection(outcome: Result<JsValue>, handler: impl Fn(Error) + 'static) {
    match outcome {
        Ok(value) if !value.is_object() => {}
        Ok(value) => {
            let report = move |_: u32, _: bool, reason: JsValue| handler(reason.into());
            let report = Closure::<dyn Fn(u32, bool, JsValue)>::new(report).into_js_value();
            watch(&value, 0, &report, true);
        }
        Err(thrown) => handler(thrown),
    }
}

/// Resolves to a signal's reason. It listens from when it is made until it is dropped.
pub struct Aborted {
    settlement: Settlement,
    stop: Option<Function>,
}

/// With no signal, it never resolves.
pub fn aborted(signal: Option<&AbortSignal>) -> Aborted {
    let settlement = Settlement::pending();
    let watching = signal.map(|signal| watch_abort(signal, settlement.id, reporter()));
    let stop = watching.transpose().unwrap_or_else(|thrown| {
        settlement
            .slot
            .fill(Err(Error::from(thrown).blaming("signal")));
        None
    });
    Aborted { settlement, stop }
}

impl Aborted {
    /// The reason, if the signal has aborted.
    pub fn reason(&self) -> Option<Error> {
        self.settlement.slot.peek()?.err()
    }

    pub fn poll_reason(&self, context: &Context) -> Poll<Error> {
        match self.reason() {
            Some(reason) => Poll::Ready(reason),
            None => {
                self.settlement.slot.wake_on_fill(context);
                Poll::Pending
            }
        }
    }
}

impl Future for Aborted {
    type Output = Error;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Error> {
        self.poll_reason(context)
    }
}

impl Drop for Aborted {
    fn drop(&mut self) {
        // A signal that cannot let go of its listener has nobody left to tell.
        _ = self
            .stop
            .as_ref()
            .map(|stop| stop.call0(&JsValue::UNDEFINED));
    }
}
