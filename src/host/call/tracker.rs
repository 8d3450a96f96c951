//! How far a call has come, for `onCall` and the audit.

use super::request::{CallRequest, ParentCall};
use crate::host::events::{HostEvent, HostEvents};
use crate::host::options::BatchOptions;
use crate::host::reports::{AuditRecord, CallReport, CallStatus};
use crate::host::rules::consent::{CallOutcome, CallStage, ConsentDecision};
use crate::host::scope::Scope;
use crate::host::servers::Host;
use crate::js::{self, Boxed, Changes, JsString, JsValue, Payload, Result, Slot, array, now, text};
use crate::protocol::view::{TaskView, ToolResultView};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub struct CallTracker {
    pub options: Rc<BatchOptions>,
    pub state: RefCell<CallReport>,
    pub stage: Cell<CallStage>,
    pub decision: Cell<ConsentDecision>,
    /// Who is asking, once the server has been reached.
    pub scope: OnceCell<Rc<Scope>>,
    /// Filled by the `cancel()` that `onCall` is given.
    pub cancelled: Rc<Slot<()>>,
    events: Rc<HostEvents>,
    started: f64,
    parent: Option<Rc<ParentCall>>,
    as_parent: OnceCell<Rc<ParentCall>>,
}

impl CallTracker {
    pub fn new(host: &Host, options: &Rc<BatchOptions>, request: &CallRequest) -> Rc<Self> {
        let cancelled = Rc::<Slot<()>>::default();
        let cancel = options.on_call.as_ref().map(|_| {
            let cancelled = cancelled.clone();
            js::closure(move |_| cancelled.fill(()))
        });
        let state = CallReport {
            id: match &request.id {
                Some(id) => JsString::from(id.as_str()),
                None => text!("host-call-{}", host.next_call_number()),
            },
            name: request.target.name(),
            caller: request.target.caller(),
            parent: request.parent.as_ref().map(|parent| parent.id.clone()),
            task_id: None,
            server: None,
            tool: None,
            arguments: request.arguments.shown(),
            status: CallStatus::Approving,
            progress: None,
            result: None,
            error: None,
            cancel,
        };
        Rc::new(Self {
            options: options.clone(),
            state: RefCell::new(state),
            stage: Cell::new(CallStage::Finding),
            decision: Cell::new(ConsentDecision::Undecided),
            scope: OnceCell::new(),
            cancelled,
            events: host.context.events.clone(),
            started: now(),
            parent: request.parent.clone(),
            as_parent: OnceCell::new(),
        })
    }

    pub fn id(&self) -> JsString {
        self.state.borrow().id.clone()
    }

    pub fn is_task(&self) -> bool {
        self.state.borrow().task_id.is_some()
    }

    pub fn as_parent(&self) -> Rc<ParentCall> {
        let make = || {
            Rc::new(ParentCall {
                id: self.id(),
                has_ended: Cell::new(false),
                ending: Changes::default(),
            })
        };
        self.as_parent.get_or_init(make).clone()
    }

    pub fn until_parent_ended(&self) -> Boxed<'_, ()> {
        match &self.parent {
            Some(parent) => parent.ending.until(|| parent.has_ended.get()),
            None => Box::pin(std::future::pending()),
        }
    }

    pub fn report(&self, status: CallStatus) {
        self.state.borrow_mut().status = status;
        if let Some(on_call) = &self.options.on_call {
            let state = self.state.borrow().clone();
            self.watch("onCall", on_call(&state));
        }
    }

    pub fn report_progress(&self, progress: Payload) {
        if matches!(self.state.borrow().status, CallStatus::Done(_)) {
            return;
        }
        self.state.borrow_mut().progress = Some(progress.clone());
        if let Some(task_id) = TaskView(&progress.get("task")).id() {
            self.state.borrow_mut().task_id = Some(task_id);
        }
        if let Some(on_progress) = &self.options.on_progress {
            self.watch("onProgress", on_progress.call(array![progress]));
        }
        self.report(CallStatus::Running);
    }

    pub fn note_ending(&self, ending: &Result<Payload>) -> CallOutcome {
        let outcome = match ending {
            Ok(result) if ToolResultView(result).is_error() => CallOutcome::ToolError,
            Ok(_) => CallOutcome::Ok,
            Err(_) => CallOutcome::of_error(self.stage.get(), self.decision.get()),
        };
        let mut state = self.state.borrow_mut();
        match ending {
            Ok(result) => state.result = Some(result.clone()),
            Err(error) => state.error = Some(error.clone()),
        }
        outcome
    }

    /// Called from the call's own task, so that audit listeners run in its async context.
    pub fn end_as(&self, outcome: CallOutcome) {
        if let Some(parent) = self.as_parent.get() {
            parent.has_ended.set(true);
            parent.ending.notify();
        }
        self.report(CallStatus::Done(outcome));
        let record = AuditRecord {
            call: self.state.borrow().clone(),
            decision: self.decision.get(),
            outcome,
            duration_ms: now() - self.started,
        };
        self.events.emitter.emit(&HostEvent::Audit(Rc::new(record)));
    }

    /// A failure of the app's function is a warning, and the call goes on.
    fn watch(&self, role: &'static str, outcome: Result<JsValue>) {
        let events = self.events.clone();
        js::on_rejection(outcome, move |thrown| {
            events.warn(None, thrown.blaming(role))
        });
    }
}
