//! One call, from its start until it settles.

use super::Calls;
use crate::error;
use crate::js::{Boxed, Deadline, Error, JsValue, Json, Result, Slot};
use std::cell::{Cell, OnceCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    Succeeded,
    /// It failed, was aborted or timed out.
    Abandoned,
    /// The client closed. The server is told of that, and not of each call.
    Closed,
}

pub struct Call {
    pub(super) calls: Rc<Calls>,
    /// Also its progress token.
    pub id: u32,
    /// What to call it in a message.
    pub name: JsValue,
    pub deadline: Deadline,
    pub on_progress: JsValue,
    pub on_task: JsValue,
    pub(super) signal: JsValue,
    /// A farewell, such as a cancellation, gets a moment to finish when the client closes.
    pub(super) is_farewell: bool,
    /// For a stream: what the server agreed to send on it.
    pub acknowledged: OnceCell<JsValue>,
    pub last_progress: Cell<Option<JsValue>>,
    /// Progress that follows the answer is dropped, unless that answer was a task.
    pub(super) is_answered: Cell<bool>,
    pub has_task: Cell<bool>,
    rounds: Cell<u32>,
    state: Cell<State>,
    interruption: Slot<Error>,
}

impl Call {
    /// A call that nothing can interrupt until [`Calls`] admits it.
    pub fn new(calls: &Rc<Calls>, name: &JsValue, timeout_ms: f64) -> Self {
        Self {
            calls: calls.clone(),
            id: 0,
            name: name.clone(),
            deadline: Deadline::new(timeout_ms),
            on_progress: JsValue::UNDEFINED,
            on_task: JsValue::UNDEFINED,
            signal: JsValue::UNDEFINED,
            is_farewell: false,
            acknowledged: OnceCell::new(),
            last_progress: Cell::new(None),
            is_answered: Cell::new(false),
            has_task: Cell::new(false),
            rounds: Cell::new(0),
            state: Cell::new(State::Running),
            interruption: Slot::default(),
        }
    }

    pub fn state(&self) -> State {
        self.state.get()
    }

    pub fn rounds(&self) -> u32 {
        self.rounds.get()
    }

    pub fn count_round(&self) -> Result<()> {
        self.rounds.set(self.rounds() + 1);
        let limit = self.calls.app.limits.input_rounds;
        if f64::from(self.rounds()) > limit {
            let template = "The server asked for input more than {} times in one {}. Raise limits.maxInputRounds to allow it.";
            return Err(error!(Limit, template, limit, self.name));
        }
        Ok(())
    }

    pub fn interrupt(&self, state: State, error: Error) {
        if self.state() == State::Running {
            self.state.set(state);
            self.interruption.fill(error);
        }
    }

    pub fn report_progress(&self, progress: &JsValue) {
        if self.state() == State::Running {
            self.calls
                .app
                .listeners
                .tell("onProgress", &self.on_progress, progress);
        }
    }

    pub(super) fn hear_progress(&self, params: &JsValue) {
        self.deadline.restart();
        if self.on_progress.is_function() && (!self.is_answered.get() || self.has_task.get()) {
            let progress = params.without("progressToken");
            self.report_progress(&progress);
            self.last_progress.set(Some(progress));
        }
    }

    /// Runs `work` until it is done, is interrupted or runs out of time.
    pub fn run<'a>(self: Rc<Self>, mut work: Boxed<'a, Result>) -> Boxed<'a, Result> {
        let admitted = Admitted(self);
        Box::pin(async move {
            let call = &admitted.0;
            let mut expiry = pin!(call.deadline.expiry(
                call.deadline.silence_ms,
                call.calls.app.limits.total_time_ms
            ));
            let outcome = poll_fn(|context| {
                // The app may also interrupt from within the work, in a listener.
                let polled = if call.state() == State::Running {
                    work.as_mut().poll(context)
                } else {
                    Poll::Pending
                };
                match (call.interruption.poll(context), polled) {
                    (Poll::Ready(error), _) => Poll::Ready(Err(error)),
                    (_, Poll::Pending) => expiry
                        .as_mut()
                        .poll(context)
                        .map(|was_silent| Err(call.out_of_time(was_silent))),
                    (_, ready) => ready,
                }
            })
            .await;
            if call.state() == State::Running {
                call.state.set(if outcome.is_ok() {
                    State::Succeeded
                } else {
                    State::Abandoned
                });
            }
            // Its guards read the state, and start their farewells while this call still holds up `close()`.
            drop(work);
            outcome
        })
    }

    fn out_of_time(&self, was_silent: bool) -> Error {
        if was_silent {
            let template = "{} timed out: the server was silent for {} ms. Raise the timeout option if it needs longer.";
            error!(Timeout, template, self.name, self.deadline.silence_ms)
        } else {
            let template = "{} took more than the limit of {} ms in all. Raise limits.maxTotalTimeMs to allow it.";
            error!(
                Limit,
                template, self.name, self.calls.app.limits.total_time_ms
            )
        }
    }
}

struct Admitted(Rc<Call>);

impl Drop for Admitted {
    fn drop(&mut self) {
        self.0.calls.release(&self.0);
    }
}
