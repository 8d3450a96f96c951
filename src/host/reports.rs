//! What the host tells the app of its servers and calls. `bindings/host_views.rs` gives each its JS shape.

use super::catalogue::ToolEntry;
use super::rules::consent::{CallOrigin, CallOutcome, ConsentDecision};
use super::rules::recovery::ServerStatus;
use crate::js::{Error, JsString, Payload};
use js_sys::Function;
use std::cell::OnceCell;
use std::rc::Rc;
use web_sys::AbortSignal;

/// A server at one moment.
pub struct ServerState {
    pub name: String,
    pub status: ServerStatus,
    pub error: Option<Error>,
    pub config: Payload,
    /// Made once, so that a UI can tell by identity that nothing changed.
    pub view: OnceCell<Payload>,
}

/// How far a call has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallStatus {
    /// It waits for consent.
    Approving,
    /// It has been sent.
    Running,
    /// It has ended.
    Done(CallOutcome),
}

/// A call at one moment.
#[derive(Clone)]
pub struct CallReport {
    pub id: JsString,
    /// The name that the caller used.
    pub name: String,
    pub caller: CallOrigin,
    /// The id of the call that made this one.
    pub parent: Option<JsString>,
    pub task_id: Option<JsString>,
    pub server: Option<String>,
    pub tool: Option<Rc<ToolEntry>>,
    /// The app's copy: what it does to this is not sent.
    pub arguments: Payload,
    pub status: CallStatus,
    pub progress: Option<Payload>,
    pub result: Option<Payload>,
    pub error: Option<Error>,
    pub cancel: Option<Function>,
}

/// The record of a call that has ended.
#[derive(Clone)]
pub struct AuditRecord {
    pub call: CallReport,
    pub decision: ConsentDecision,
    pub outcome: CallOutcome,
    pub duration_ms: f64,
}

/// What `approve` is asked. The tool and the arguments are the app's own copies.
pub struct ApprovalQuestion {
    pub id: JsString,
    pub caller: CallOrigin,
    pub parent: Option<JsString>,
    pub server: String,
    pub tool: Payload,
    pub arguments: Payload,
    pub fingerprint: String,
    /// Aborts when the answer is no longer wanted.
    pub signal: Option<AbortSignal>,
}
