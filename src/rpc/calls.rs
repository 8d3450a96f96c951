//! Every call of one client that has not settled.

use super::{Call, State};
use crate::app::{App, check_field, timeout_of};
use crate::js::{self, Boxed, Error, JsValue, Json, Result, Table};
use crate::{array, error};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// How long `close()` waits for cancellations that are on their way.
const FAREWELL_MS: f64 = 150.0;

pub struct Calls {
    pub app: Rc<App>,
    pub(super) running: Table<Rc<Call>>,
    /// Transports that are still closing.
    pub(super) closing: Cell<u32>,
    /// The cause, as the start of a message, if it was not the app that closed the client.
    pub closed_because: OnceCell<JsValue>,
    signals: OnceCell<Signals>,
}

/// One listener serves every call on a signal; Node warns of a leak at the eleventh.
struct Signals {
    /// A `Map` from each signal to the `Set` of its calls' ids.
    calls: JsValue,
    listener: JsValue,
}

impl Calls {
    pub fn new(app: Rc<App>) -> Rc<Self> {
        Rc::new(Self {
            app,
            running: Table::new(),
            closing: Cell::new(0),
            closed_because: OnceCell::new(),
            signals: OnceCell::new(),
        })
    }

    /// Starts a call with the app's `RequestOptions`. It must then be [`run`](Call::run).
    pub fn begin(self: &Rc<Self>, name: &JsValue, options: &JsValue) -> Result<Rc<Call>> {
        let mut call = Call::new(self, name, self.app.timeout_ms);
        if options.is_present() {
            if !options.is_record() {
                return Err(error!(Usage, "options must be an object."));
            }
            call.deadline.silence_ms = timeout_of(options, self.app.timeout_ms)?;
            call.on_progress = check_field(options, "onProgress", "function")?;
            call.on_task = check_field(options, "onTask", "function")?;
            call.signal = options.get("signal");
            if call.signal.is_present() && !call.signal.get("addEventListener").is_function() {
                return Err(error!(Usage, "signal must be an AbortSignal."));
            } else if call.signal.get("aborted").is_true() {
                return Err(Error::from(call.signal.get("reason")));
            }
        }
        Ok(self.admit(call))
    }

    /// Starts a call of the client's own.
    pub fn begin_own(self: &Rc<Self>, name: &JsValue, timeout_ms: f64) -> Rc<Call> {
        self.admit(Call::new(self, name, timeout_ms))
    }

    /// Tells the server something in the background, with nobody to hear if that fails.
    pub fn farewell(self: &Rc<Self>, work: &dyn Fn(Rc<Call>) -> Boxed<'static, Result>) {
        let mut call = Call::new(self, &JsValue::UNDEFINED, self.app.timeout_ms.min(10_000.0));
        call.is_farewell = true;
        let call = self.admit(call);
        let run = call.clone().run(work(call));
        js::spawn(Box::pin(async { drop(run.await) }));
    }

    fn admit(self: &Rc<Self>, mut call: Call) -> Rc<Call> {
        call.id = self.running.next_id();
        let call = Rc::new(call);
        self.running.insert(call.clone());
        if call.signal.is_present() {
            self.watch_signal(&call);
        }
        if self.app.is_closed() && !call.is_farewell {
            let cause = self
                .closed_because
                .get()
                .cloned()
                .unwrap_or_default()
                .or(&"");
            call.interrupt(
                State::Closed,
                error!(
                    Closed,
                    "The client is closed. {}Use connect() for a new one.", cause
                ),
            );
        }
        call
    }

    fn watch_signal(self: &Rc<Self>, call: &Call) {
        let signals = self.signals.get_or_init(|| {
            let calls = Rc::downgrade(self);
            let listener = js::function(move |event| {
                calls
                    .upgrade()
                    .map_or((), |calls| calls.abort(&event.get("target")))
            });
            Signals {
                calls: js::map(),
                listener,
            }
        });
        let mut ids = signals.calls.ask("get", array![call.signal]);
        if ids.is_undefined() {
            ids = js::set();
            signals.calls.ask("set", array![call.signal, ids]);
            call.signal
                .ask("addEventListener", array!["abort", signals.listener]);
        }
        ids.ask("add", array![call.id]);
    }

    fn abort(&self, signal: &JsValue) {
        let Some(signals) = self.signals.get() else {
            return;
        };
        for id in js::list_of(&signals.calls.ask("get", array![signal])).items() {
            if let Some(call) = self.running.get(id.number().unwrap_or(0.0) as u32) {
                call.interrupt(State::Abandoned, Error::from(signal.get("reason")));
            }
        }
    }

    pub(super) fn release(&self, call: &Call) {
        self.running.remove(call.id);
        if let Some(signals) = self.signals.get().filter(|_| call.signal.is_present()) {
            let ids = signals.calls.ask("get", array![call.signal]);
            ids.ask("delete", array![call.id]);
            if ids.get("size").is_falsy() {
                signals.calls.ask("delete", array![call.signal]);
                call.signal
                    .ask("removeEventListener", array!["abort", signals.listener]);
            }
        }
        if call.state() != State::Succeeded || self.app.is_closed() {
            self.app.changes.notify();
        }
    }

    /// Rejects every call but the farewells.
    pub fn interrupt_all(&self, error: &Error) {
        for call in self.running.values().filter(|call| !call.is_farewell) {
            call.interrupt(State::Closed, error.clone());
        }
    }

    pub async fn finish_farewells(&self) {
        js::within(
            FAREWELL_MS,
            self.app.changes.until(|| self.running.is_empty()),
        )
        .await;
        for call in self.running.values() {
            call.interrupt(State::Closed, Error::from(JsValue::UNDEFINED));
        }
    }

    pub fn until_transports_closed(&self) -> Boxed<'_, ()> {
        self.app.changes.until(|| self.closing.get() == 0)
    }
}
