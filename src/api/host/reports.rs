//! What a host tells the app.

use super::{CallOrigin, CallStatus, ConsentDecision, ServerStatus};
use crate::api::convert::from_payload;
use crate::api::error::Error;
use crate::api::types::{CallToolResult, Progress, Tool};
use crate::host::catalogue::ToolEntry;
use crate::host::reports::{self, AuditRecord, CallReport};
use crate::host::server::visit::Visit;
use crate::js::{self, JsValue, Payload};
use send_wrapper::SendWrapper;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;

/// One call at one moment.
#[derive(Clone, Debug)]
pub struct CallState {
    /// The model's id for the call, or one made up by the host.
    pub id: String,
    /// The name that the caller used.
    pub name: String,
    /// Who made it.
    pub origin: CallOrigin,
    /// `None` if the name is unknown.
    pub server: Option<String>,
    /// The server's own name for the tool. `None` if the name is unknown.
    pub tool: Option<String>,
    /// The model's own text, if that is not JSON.
    pub arguments: Value,
    /// How far it has come.
    pub status: CallStatus,
    /// The latest progress.
    pub progress: Option<Progress>,
    /// Once it has become a task. Give it to [`tasks`](crate::HostCall::tasks) to take it up after a reload.
    pub task_id: Option<String>,
    /// The server's whole result.
    pub result: Option<CallToolResult>,
    /// Why there is no result. `None` if the call was cancelled.
    pub error: Option<Error>,
    cancel: Option<SendWrapper<js_sys::Function>>,
}

impl CallState {
    /// Stops this call alone. The rest of its turn goes on, and the model is told that the user stopped it.
    pub fn cancel(&self) {
        if let Some(cancel) = &self.cancel {
            // It only wakes the call's task.
            _ = cancel.call0(&JsValue::UNDEFINED);
        }
    }

    pub(super) fn of(call: &CallReport) -> Self {
        fn read<T: DeserializeOwned>(payload: Option<&Payload>) -> Option<T> {
            from_payload(payload?).ok()
        }
        Self {
            id: String::from(&call.id),
            name: call.name.clone(),
            origin: call.caller,
            server: call.server.clone(),
            tool: call.tool.as_ref().map(|tool| tool.own_name.clone()),
            arguments: read(call.arguments.clone().present().as_ref()).unwrap_or_default(),
            status: call.status,
            progress: read(call.progress.as_ref()),
            task_id: call.task_id.as_ref().map(String::from),
            result: read(call.result.as_ref()),
            error: call.error.clone().map(Error::from_core),
            cancel: call.cancel.clone().map(SendWrapper::new),
        }
    }
}

/// The record of a call that has ended, allowed or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditEvent {
    /// Its status is [`Done`](CallStatus::Done), with the outcome.
    pub call: CallState,
    /// How consent was settled.
    pub decision: ConsentDecision,
    /// From start to end, the wait for consent included.
    pub duration: Duration,
}

impl AuditEvent {
    pub(super) fn of(record: &AuditRecord) -> Self {
        Self {
            call: CallState::of(&record.call),
            decision: record.decision,
            duration: Duration::try_from_secs_f64(record.duration_ms / 1000.0).unwrap_or_default(),
        }
    }
}

/// One server at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerState {
    /// Your name for it.
    pub name: String,
    /// Where it stands.
    pub status: ServerStatus,
    /// Why it has failed, or needs a sign-in.
    pub error: Option<Error>,
}

impl ServerState {
    pub(super) fn of(state: &reports::ServerState) -> Self {
        Self {
            name: state.name.clone(),
            status: state.status,
            error: state.error.clone().map(Error::from_core),
        }
    }
}

/// A tool of a server that is connected, or whose tools are cached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// What models call it.
    pub name: String,
    /// Your name for its server.
    pub server: String,
    /// The server's definition.
    pub tool: Tool,
    /// Whether it is switched on.
    pub is_enabled: bool,
    /// It is `false` for a tool that is meant only for an MCP App.
    pub is_for_model: bool,
    /// Whether an [`Always`](crate::Decision::Always) holds.
    pub is_always_allowed: bool,
}

impl CatalogueEntry {
    pub(super) fn of(visit: &Visit, entry: &ToolEntry) -> js::Result<Self> {
        let server = &visit.seat;
        Ok(Self {
            name: entry.model_name.clone(),
            server: server.name.clone(),
            tool: from_payload(&entry.definition)?,
            is_enabled: server.is_tool_enabled(&entry.own_name),
            is_for_model: entry.visibility.model,
            is_always_allowed: visit.seems_to_allow(entry),
        })
    }
}

/// An item, with the server that has it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct FromServer<T> {
    /// Your name for the server.
    pub server: String,
    /// The resource, template or prompt.
    #[serde(flatten)]
    pub item: T,
}
