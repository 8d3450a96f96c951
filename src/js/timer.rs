//! One platform timer for every sleep and deadline. It is cleared when nothing waits.

use super::{JsValue, Json, Table, function, global};
use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds on a clock that never jumps.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, ms: f64, own_alarm: u32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
}

#[wasm_bindgen(module = "/src/js/promise.js")]
extern "C" {
    fn soon(callback: &JsValue, value: u32);
}

/// `setTimeout` fires at once when given more.
const LONGEST_TIMER_MS: f64 = i32::MAX as f64;

struct Timers {
    alarms: Table<(f64, Waker)>,
    armed_for: Cell<f64>,
    timer: Cell<Option<JsValue>>,
    on_fire: JsValue,
    on_unanswered: JsValue,
    /// In workerd a timer dies with the request that set it, and may not act for another, so none is shared.
    shared: bool,
}

thread_local! {
    static TIMERS: Timers = Timers {
        alarms: Table::new(),
        armed_for: Cell::new(f64::INFINITY),
        timer: Cell::new(None),
        on_fire: function(|id| TIMERS.with(|timers| timers.fire(id.number().unwrap_or(0.0) as u32))),
        shared: global("WebSocketPair").is_undefined(),
        on_unanswered: function(|id| TIMERS.with(|timers| timers.arm_for(id.number().unwrap_or(0.0) as u32))),
    };
}

impl Timers {
    fn start(&self, ms: f64, own_alarm: u32) -> JsValue {
        set_timeout(
            &self.on_fire,
            ms.ceil().clamp(0.0, LONGEST_TIMER_MS),
            own_alarm,
        )
    }

    fn ring(&self, id: u32) {
        if let Some((_, waker)) = self.alarms.get(id) {
            self.alarms.remove(id);
            waker.wake();
        }
    }

    fn arm(&self, at: f64, now: f64) {
        if at < self.armed_for.get() {
            self.disarm();
            self.armed_for.set(at);
            self.timer.set(Some(self.start(at - now, 0)));
        }
    }

    fn arm_for(&self, id: u32) {
        if let Some((at, _)) = self.alarms.get(id) {
            self.arm(at, now());
        }
    }

    fn disarm(&self) {
        self.armed_for.set(f64::INFINITY);
        if let Some(timer) = self.timer.take() {
            clear_timeout(&timer);
        }
    }

    fn fire(&self, own_alarm: u32) {
        if !self.shared {
            return self.ring(own_alarm);
        }
        self.disarm();
        let now = now();
        let mut next = f64::INFINITY;
        for id in self.alarms.ids() {
            match self.alarms.get(id) {
                Some((at, _)) if at > now => next = next.min(at),
                _ => self.ring(id),
            }
        }
        self.arm(next, now);
    }
}

/// Resolves at a moment. It must stay with the task that first polls it.
pub struct Sleep {
    at: f64,
    alarm: Option<u32>,
    own_timer: Option<JsValue>,
}

pub fn sleep(ms: f64) -> Sleep {
    Sleep {
        at: if ms > 0.0 { now() + ms } else { 0.0 },
        alarm: None,
        own_timer: None,
    }
}

/// The future's output, or `None` if `ms` pass first.
pub fn within<T>(ms: f64, future: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
    let (mut future, mut timeout) = (Box::pin(future), sleep(ms));
    std::future::poll_fn(move |context| match future.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => Pin::new(&mut timeout).poll(context).map(|()| None),
    })
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        let at = self.at;
        let is_due = TIMERS.with(|timers| match self.alarm {
            Some(id) => !timers.alarms.has(id),
            None if at == 0.0 || at == f64::INFINITY => at == 0.0,
            None => {
                let id = timers.alarms.insert((at, context.waker().clone()));
                self.alarm = Some(id);
                if !timers.shared {
                    self.own_timer = Some(timers.start(at - now(), id));
                } else if at < timers.armed_for.get() {
                    // Setting and clearing a timer costs more than a whole call to a server in the same thread.
                    soon(&timers.on_unanswered, id);
                }
                false
            }
        });
        if is_due {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        let Some(alarm) = self.alarm else { return };
        if let Some(timer) = &self.own_timer {
            clear_timeout(timer);
        }
        TIMERS.with(|timers| {
            timers.alarms.remove(alarm);
            if timers.alarms.is_empty() {
                timers.disarm();
            }
        });
    }
}

/// Measures silence: it restarts on every sign of life, and stands still while the app is being asked.
pub struct Deadline {
    pub silence_ms: f64,
    started: f64,
    last_heard: Cell<f64>,
    pauses: Cell<u32>,
}

impl Deadline {
    pub fn new(silence_ms: f64) -> Self {
        let started = now();
        Self {
            silence_ms,
            started,
            last_heard: Cell::new(started),
            pauses: Cell::new(0),
        }
    }

    pub fn restart(&self) {
        self.last_heard.set(now());
    }

    pub fn is_paused(&self) -> bool {
        self.pauses.get() > 0
    }

    pub fn pause(&self) {
        self.pauses.set(self.pauses.get() + 1);
    }

    pub fn resume(&self) {
        self.pauses.set(self.pauses.get() - 1);
        self.restart();
    }

    /// Pauses until the guard is dropped.
    #[must_use]
    pub fn paused(&self) -> impl Drop {
        self.pause();
        super::on_drop(|| self.resume())
    }

    /// Resolves to `true` after `silence_ms` of silence, or to `false` once `total_ms` have passed in all.
    pub async fn expiry(&self, silence_ms: f64, total_ms: f64) -> bool {
        let end = self.started + total_ms;
        loop {
            let heard = self.last_heard.get();
            let at = (heard + silence_ms).min(end);
            Sleep {
                at,
                alarm: None,
                own_timer: None,
            }
            .await;
            if at == end {
                return false;
            } else if self.is_paused() {
                self.restart();
            } else if heard == self.last_heard.get() {
                return true;
            }
        }
    }
}
