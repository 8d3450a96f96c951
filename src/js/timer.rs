//! Waiting for time to pass. Only `setTimeout` says when it has, so a test runner's fake timers are followed.

use super::promise::{Settlement, reporter};
use std::pin::Pin;
use std::task::{Context, Poll};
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
pub struct Sleep {
    ms: f64,
    keeps_alive: bool,
    running: Option<(Alarm, Settlement)>,
}

pub fn sleep(ms: f64) -> Sleep {
    Sleep {
        ms,
        keeps_alive: true,
        running: None,
    }
}

/// A sleep that does not keep a Node process running.
pub fn sleep_in_background(ms: f64) -> Sleep {
    let mut sleep = sleep(ms);
    sleep.keeps_alive = false;
    sleep
}

/// The future's output, or `None` if `ms` pass first.
pub fn within<T>(ms: f64, future: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    let mut future = Box::pin(future);
    let mut timeout = sleep(ms);
    std::future::poll_fn(move |context| match future.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => Pin::new(&mut timeout).poll(context).map(|()| None),
    })
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        let Self {
            ms, keeps_alive, ..
        } = *self;
        if ms == f64::INFINITY {
            return Poll::Pending;
        } else if ms <= 0.0 {
            return Poll::Ready(());
        }
        let (_, rung) = self.running.get_or_insert_with(|| {
            let rung = Settlement::pending();
            (set_alarm(ms, rung.id(), reporter(), keeps_alive), rung)
        });
        std::task::ready!(Pin::new(rung).poll(context)).ok();
        self.ms = 0.0;
        Poll::Ready(())
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        if let Some((alarm, _)) = &self.running {
            clear_alarm(alarm);
        }
    }
}
