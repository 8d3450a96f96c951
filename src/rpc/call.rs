//! One call, from its start until it settles.

use super::subscription::Subscription;
use crate::auth_provider::ProvidedCredentials;
use crate::context::ClientContext;
use crate::deadline::Deadline;
use crate::js::{self, Aborted, Boxed, Error, JsString, Payload, Result, Slot, error};
use crate::options::{CallOptions, HandlerContext};
use crate::transport::{Effects, Outcome, Sender, SignIn};
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll};

/// `setTimeout`'s longest wait, which apps also write for "no timeout".
const ENDLESS_MS: f64 = i32::MAX as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Running,
    Succeeded,
    Failed,
    TimedOut,
    /// The app no longer wants it.
    Aborted,
    /// The client closed. The server is told of that, and not of each call.
    Closed,
}

impl CallState {
    /// Whether it ended early while the client goes on.
    pub fn is_abandoned(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut | Self::Aborted)
    }
}

pub enum CallRole {
    Request,
    /// It stays open for notifications.
    Stream(Rc<Subscription>),
    /// Nobody waits for it. It gets a moment to finish when the client closes, as a cancellation needs.
    Cleanup,
}

/// Whether a tool call has become a task.
#[derive(Clone, Default)]
pub enum CallTask {
    #[default]
    None,
    /// The answer that is on its way may name one.
    Expected,
    Running(JsString),
}

pub struct Call {
    pub(super) context: Rc<ClientContext>,
    /// Also its progress token; 0 until [`Calls`](super::Calls) admits it.
    pub id: u32,
    /// The method, or what else to call it in a message.
    pub name: JsString,
    pub tool: Option<JsString>,
    pub options: CallOptions,
    pub deadline: Deadline,
    pub sign_in: Cell<SignIn>,
    /// What the `AuthProvider` gave for its latest request.
    pub provided: Cell<Option<Rc<ProvidedCredentials>>>,
    pub effects: Effects,
    pub role: CallRole,
    /// The generation of the tools that the app had in mind.
    pub tools_generation: Cell<u32>,
    pub task: RefCell<CallTask>,
    pub last_progress: RefCell<Option<Payload>>,
    /// Progress that follows the answer is dropped, unless that answer was a task.
    pub(super) is_answered: Cell<bool>,
    /// The server's requests that are being answered for it.
    pub(super) open_questions: Cell<u32>,
    rounds: Cell<u32>,
    state: Cell<CallState>,
    aborted: Option<Aborted>,
    interruption: Slot<Error>,
    handover: Handover,
}

/// What has come for a call from outside its task, and must be done in the call's own async context.
#[derive(Default)]
struct Handover {
    /// An array, so that a flood of it stays out of wasm memory.
    progress: Cell<Option<Payload>>,
    jobs: RefCell<Vec<Boxed<'static, ()>>>,
    arrived: Slot<()>,
}

impl Call {
    pub fn new(context: &Rc<ClientContext>, name: &JsString, options: CallOptions) -> Self {
        Self {
            context: context.clone(),
            id: 0,
            name: name.clone(),
            tool: None,
            deadline: Deadline::new(options.timeout_ms.unwrap_or(context.options.timeout_ms)),
            sign_in: Cell::new(SignIn::WithUser),
            provided: Cell::default(),
            effects: Effects::default(),
            role: CallRole::Request,
            tools_generation: Cell::new(0),
            task: RefCell::default(),
            last_progress: RefCell::default(),
            is_answered: Cell::new(false),
            open_questions: Cell::new(0),
            rounds: Cell::new(0),
            state: Cell::new(CallState::Running),
            aborted: options
                .signal
                .as_ref()
                .map(|signal| js::aborted(Some(signal))),
            interruption: Slot::default(),
            handover: Handover::default(),
            options,
        }
    }

    /// A call of the client's own.
    pub fn own(context: &Rc<ClientContext>, name: &'static str, timeout_ms: f64) -> Self {
        let options = CallOptions {
            timeout_ms: Some(timeout_ms),
            ..CallOptions::default()
        };
        Self::new(context, js::literal(name), options)
    }

    pub fn state(&self) -> CallState {
        if let Some(reason) = self.aborted.as_ref().and_then(Aborted::reason) {
            self.interrupt(CallState::Aborted, reason);
        }
        self.state.get()
    }

    pub fn is_running(&self) -> bool {
        self.state() == CallState::Running
    }

    pub fn subscription(&self) -> Option<&Subscription> {
        match &self.role {
            CallRole::Stream(subscription) => Some(subscription),
            _ => None,
        }
    }

    pub(super) fn is_cleanup(&self) -> bool {
        matches!(self.role, CallRole::Cleanup)
    }

    pub fn expects_task(&self) -> bool {
        matches!(*self.task.borrow(), CallTask::Expected)
    }

    pub(super) fn task_id(&self) -> Option<JsString> {
        match &*self.task.borrow() {
            CallTask::Running(id) => Some(id.clone()),
            _ => None,
        }
    }

    /// Whether its timeout is too long ever to end it. A notification stream does not count.
    pub fn is_endless(&self) -> bool {
        self.deadline.silence_ms >= ENDLESS_MS && self.subscription().is_none()
    }

    pub fn interrupt(&self, state: CallState, error: Error) {
        if self.end_as(state) {
            self.interruption.fill(error);
        }
    }

    /// The first ending stands.
    pub(super) fn end_as(&self, state: CallState) -> bool {
        let was_running = self.state.get() == CallState::Running;
        if was_running {
            self.state.set(state);
        }
        was_running
    }

    pub fn sender(&self) -> Sender<'_> {
        Sender {
            deadline: &self.deadline,
            headers: self.options.headers.as_ref(),
            sign_in: self.sign_in.get(),
            provided: Some(&self.provided),
        }
    }

    /// For a request that the server makes in the course of this call.
    pub fn handler_context(&self, server: Payload) -> HandlerContext {
        HandlerContext {
            server,
            call_tag: self.options.tag.clone(),
        }
    }

    pub fn rounds(&self) -> u32 {
        self.rounds.get()
    }

    pub fn count_round(&self) -> Result<()> {
        self.rounds.set(self.rounds() + 1);
        let limit = self.context.options.limits.input_rounds;
        if f64::from(self.rounds()) > limit {
            let template = "The server asked for input more than {} times in one {}. Raise limits.maxInputRounds to allow it.";
            return Err(error!(Limit, template, limit, self.name));
        }
        Ok(())
    }

    pub fn report_progress(&self, progress: &Payload) {
        if let Some(on_progress) = self
            .options
            .on_progress
            .as_ref()
            .filter(|_| self.is_running())
        {
            on_progress(progress);
        }
    }

    pub(super) fn hear_progress(&self, params: &Payload) {
        self.deadline.restart();
        let is_timely = !self.is_answered.get() || self.task_id().is_some();
        if self.options.on_progress.is_some() && is_timely {
            let waiting = self.handover.progress.take().unwrap_or_else(Payload::array);
            waiting.push(&params.without("progressToken"));
            self.handover.progress.set(Some(waiting));
            self.handover.arrived.fill(());
        }
    }

    /// Starts a task in this call's async context. The call must be running.
    pub(super) fn spawn(&self, job: Boxed<'static, ()>) {
        self.handover.jobs.borrow_mut().push(job);
        self.handover.arrived.fill(());
    }

    pub(super) fn take_handover(&self) {
        self.handover.jobs.take().into_iter().for_each(js::spawn);
        if let Some(waiting) = self.handover.progress.take() {
            for progress in waiting.items() {
                self.report_progress(&progress);
                self.last_progress.replace(Some(progress));
            }
        }
    }

    /// Polls `work` until it is done, is interrupted or runs out of time.
    pub(super) async fn drive<T>(&self, work: &mut Boxed<'_, Outcome<T>>) -> Outcome<T> {
        let total_ms = self.context.options.limits.total_time_ms;
        let mut expiry = pin!(self.deadline.expiry(self.deadline.silence_ms, total_ms));
        poll_fn(|context| {
            let polled = self.poll_work(work, context);
            // The app may also interrupt from within the work, in a listener.
            if self.is_running() {
                match polled {
                    Poll::Ready(outcome) => {
                        self.end_as(if outcome.is_ok() {
                            CallState::Succeeded
                        } else {
                            CallState::Failed
                        });
                        return Poll::Ready(outcome);
                    }
                    Poll::Pending => {
                        if let Poll::Ready(expiry) = expiry.as_mut().poll(context) {
                            self.interrupt(CallState::TimedOut, self.out_of_time(expiry));
                        }
                    }
                }
            } else if polled.is_ready() && self.expects_task() {
                self.task.take();
            }
            self.interruption
                .poll(context)
                .map(|error| Err(error.into()))
        })
        .await
    }

    fn poll_work<T>(&self, work: &mut Boxed<'_, T>, context: &mut Context) -> Poll<T> {
        if let Some(aborted) = &self.aborted {
            _ = aborted.poll_reason(context);
        }
        let take_handover = |context: &Context| {
            while self.handover.arrived.poll(context).is_ready() {
                self.take_handover();
            }
        };
        take_handover(context);
        if !self.is_running() {
            return Poll::Pending;
        }
        let polled = work.as_mut().poll(context);
        // Progress that came in the same chunk as the result goes before it.
        take_handover(context);
        polled
    }
}
