//! The JS shapes of what a host reports.

use super::listeners::JsEvent;
use crate::host::call::PendingApproval;
use crate::host::events::HostEvent;
use crate::host::reports::{AuditRecord, CallReport, CallStatus, ServerState};
use crate::js::{Error, JsValue, Payload, ToJs, literal, object};
use js_sys::Object;
use wasm_bindgen::JsCast;

impl ToJs for ServerState {
    fn to_js(&self) -> JsValue {
        let view = self.view.get_or_init(|| {
            object! {
                "name" => self.name,
                "status" => self.status.name(),
                "error" => self.error,
                "config" => self.config,
            }
        });
        view.to_js()
    }
}

impl ToJs for CallReport {
    fn to_js(&self) -> JsValue {
        let (status, outcome) = match self.status {
            CallStatus::Approving => ("approving", None),
            CallStatus::Running => ("running", None),
            CallStatus::Done(outcome) => ("done", Some(outcome.name())),
        };
        let view = object! {
            "id" => self.id,
            "name" => self.name,
            "origin" => self.caller.name(),
            "parent" => self.parent,
            "taskId" => self.task_id,
            "server" => self.server,
            "tool" => self.tool.as_ref().map(|tool| tool.shown()),
            "arguments" => self.arguments,
            "status" => status,
            "progress" => self.progress,
            "outcome" => outcome,
            "result" => self.result,
            "error" => self.error,
        };
        with_method(&view, "cancel", &self.cancel.to_js());
        view.into()
    }
}

/// A method is not enumerable, so that its object can still be cloned, posted to a worker or stored.
fn with_method(holder: &Payload, name: &'static str, method: &JsValue) {
    let descriptor = object! { "value" => method };
    Object::define_property(
        holder.unchecked_ref::<Object>(),
        literal(name),
        descriptor.unchecked_ref(),
    );
}

impl ToJs for AuditRecord {
    fn to_js(&self) -> JsValue {
        let call = &self.call;
        let own_name = call.tool.as_ref().map(|tool| &tool.own_name);
        let view = object! {
            "id" => call.id,
            "origin" => call.caller.name(),
            "parent" => call.parent,
            "taskId" => call.task_id,
            "server" => call.server,
            "tool" => own_name.unwrap_or(&call.name),
            "arguments" => call.arguments,
            "decision" => self.decision.name(),
            "outcome" => self.outcome.name(),
            "duration" => self.duration_ms,
            "error" => call.error,
        };
        view.into()
    }
}

impl ToJs for PendingApproval {
    fn to_js(&self) -> JsValue {
        let view = object! {
            "id" => self.id,
            "server" => self.server,
            "tool" => self.tool,
            "arguments" => self.arguments,
            "fingerprint" => self.fingerprint,
        };
        view.into()
    }
}

impl ToJs for HostEvent {
    fn to_js(&self) -> JsValue {
        match self {
            Self::Status(state) => state.to_js(),
            Self::Removed { server } | Self::ListChanged { server, .. } => {
                object! { "server" => server }.into()
            }
            Self::Audit(record) => record.to_js(),
            Self::Warning { server, error } => {
                object! { "server" => server, "error" => error }.into()
            }
        }
    }
}

impl JsEvent for HostEvent {
    fn warning(error: Error) -> Self {
        Self::Warning {
            server: None,
            error,
        }
    }
}
