//! Waiting for time to pass. Only `setTimeout` says when it has, so a test runner's fake timers are followed.

use super::future::{on_drop, unless};
use super::promise::{Settlement, reporter};
use std::future::pending;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds on a clock that never jumps.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

#[wasm_bindgen(module = "/src/js/timer.js")]
extern "C" {
    type Alarm;
    #[wasm_bindgen(js_name = setAlarm)]
    fn set_alarm(ms: f64, id: u32, ring: &JsValue, keeps_alive: bool) -> Alarm;
    #[wasm_bindgen(js_name = clearAlarm)]
    fn clear_alarm(alarm: &Alarm);
}

/// Resolves some time after it is first polled.
pub fn sleep(ms: f64) -> impl Future<Output = ()> {
    until_alarm(ms, true)
}

/// A sleep that does not keep a Node process running.
pub fn sleep_in_background(ms: f64) -> impl Future<Output = ()> {
    until_alarm(ms, false)
}

async fn until_alarm(ms: f64, keeps_alive: bool) {
    if ms == f64::INFINITY {
        return pending().await;
    } else if ms <= 0.0 {
        return;
    }
    let rung = Settlement::pending();
    let alarm = set_alarm(ms, rung.id(), reporter(), keeps_alive);
    let _clear = on_drop(move || clear_alarm(&alarm));
    _ = rung.await;
}

/// The future's output, or `None` if `ms` pass first.
pub fn within<T>(ms: f64, future: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    unless(sleep(ms), future)
}
