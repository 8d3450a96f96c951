//! Every call of one client that has not settled.

use super::call::{Call, CallRole, CallState, CallTask};
use crate::callbacks::Responder;
use crate::context::ClientContext;
use crate::js::{self, Boxed, Error, JsString, Payload, Table, error, on_drop};
use crate::transport::Outcome;
use js_sys::Map;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// How long `close()` waits for cancellations that are on their way.
const CLOSE_PATIENCE_MS: f64 = 150.0;
/// How long something that nobody waits for may take.
const CLEANUP_MS: f64 = 10_000.0;

pub struct Calls {
    pub context: Rc<ClientContext>,
    pub responder: Responder,
    pub running: Table<Rc<Call>>,
    /// From the id of each task to that of the call which follows it.
    followers: Map,
    /// Transports that are still closing.
    pub(super) closing: Cell<u32>,
    /// The cause, as the start of a message, if it was not the app that closed the client.
    pub closed_because: OnceCell<JsString>,
}

/// A call's place among the running ones.
struct Admission {
    calls: Rc<Calls>,
    call: Rc<Call>,
}

impl Calls {
    pub fn new(context: Rc<ClientContext>) -> Rc<Self> {
        Rc::new(Self {
            responder: Responder::new(context.clone()),
            context,
            running: Table::new(),
            followers: Map::new(),
            closing: Cell::new(0),
            closed_because: OnceCell::new(),
        })
    }

    /// It must then be [`run`](Self::run).
    pub fn admit(&self, mut call: Call) -> Rc<Call> {
        call.id = self.running.next_id();
        let call = Rc::new(call);
        self.running.insert(call.clone());
        if call.is_running() && self.context.is_closed() && !call.is_cleanup() {
            let cause = self.closed_because.get().unwrap_or(js::literal(""));
            let error = error!(
                Closed,
                "The client is closed. {}Use connect() for a new one.", cause
            );
            call.interrupt(CallState::Closed, error);
        }
        call
    }

    pub fn admit_own(&self, name: &'static str, timeout_ms: f64) -> Rc<Call> {
        self.admit(Call::own(&self.context, name, timeout_ms))
    }

    /// Runs `work` as the call. Dropping the future aborts it.
    pub async fn run<T>(
        self: &Rc<Self>,
        call: &Rc<Call>,
        work: Boxed<'_, Outcome<T>>,
    ) -> Outcome<T> {
        self.prepare(call, work).drive().await
    }

    pub fn prepare<'a, T>(
        self: &Rc<Self>,
        call: &Rc<Call>,
        work: Boxed<'a, Outcome<T>>,
    ) -> Running<'a, T> {
        let admission = Admission {
            calls: self.clone(),
            call: call.clone(),
        };
        Running { work, admission }
    }

    /// Tells the server something in the background, with nobody to hear if that fails.
    pub fn clean_up<T>(
        self: &Rc<Self>,
        on_behalf_of: &Call,
        work: impl AsyncFnOnce(&Rc<Call>) -> Outcome<T> + 'static,
    ) {
        let mut call = Call::own(
            &self.context,
            "",
            self.context.options.timeout_ms.min(CLEANUP_MS),
        );
        call.role = CallRole::Cleanup;
        call.options.headers = on_behalf_of.options.headers.clone();
        let call = self.admit(call);
        let calls = self.clone();
        js::spawn(async move {
            _ = calls.run(&call, Box::pin(work(&call))).await;
        });
    }

    /// Until the guard is dropped, a request of the server's that names the task belongs to the call.
    pub fn follow_task<'a>(&'a self, call: &'a Call, task_id: &'a JsString) -> impl Drop {
        call.task.replace(CallTask::Running(task_id.clone()));
        self.followers.set(task_id, &call.id.into());
        on_drop(|| {
            if self.followers.get(task_id) == call.id {
                self.followers.delete(task_id);
            }
        })
    }

    pub(super) fn follower_of(&self, task_id: &JsString) -> Option<Rc<Call>> {
        self.running
            .get(self.followers.get(task_id).as_f64()? as u32)
    }

    /// Rejects every call but the cleanups.
    pub fn interrupt_all(&self, error: &Error) {
        for call in self.running.values().filter(|call| !call.is_cleanup()) {
            call.interrupt(CallState::Closed, error.clone());
        }
    }

    pub async fn finish_cleanups(&self) {
        js::within(
            CLOSE_PATIENCE_MS,
            self.context.changes.until(|| self.running.is_empty()),
        )
        .await;
        for call in self.running.values() {
            call.interrupt(CallState::Closed, error!(Closed, "The client is closed."));
        }
    }

    pub fn until_transports_closed(&self) -> Boxed<'_, ()> {
        self.context.changes.until(|| self.closing.get() == 0)
    }
}

/// The work is dropped first. Its guards read the call's state, and start their cleanups while the call
/// still holds up `close()`.
pub struct Running<'a, T> {
    work: Boxed<'a, Outcome<T>>,
    admission: Admission,
}

impl<T> Running<'_, T> {
    pub fn drive(&mut self) -> impl Future<Output = Outcome<T>> {
        self.admission.call.drive(&mut self.work)
    }
}

impl Running<'static, Payload> {
    /// Lets an aborted call's work go on for a while in the background.
    pub fn linger(mut self) {
        let context = self.admission.calls.context.clone();
        js::spawn(async move {
            let running = &mut self;
            let work = js::unless(context.until_closed(), &mut running.work);
            js::within(CLEANUP_MS, work).await;
        });
    }
}

impl<T> Drop for Running<'_, T> {
    fn drop(&mut self) {
        self.admission.call.end_as(CallState::Aborted);
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let Self { calls, call } = self;
        calls.running.remove(call.id);
        call.take_handover();
        let is_awaited = call.state() != CallState::Succeeded || call.deadline.is_paused();
        if is_awaited || calls.context.is_closed() {
            calls.context.changes.notify();
        }
    }
}
