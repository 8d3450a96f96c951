//! Calls through a host, and their options.

use super::CallOrigin;
use super::approval::{ApprovalRequest, Decision, approver, asking};
use super::handle::{Host, HostFuture};
use super::reports::CallState;
use crate::api::convert::{from_payload, to_milliseconds, to_object};
use crate::api::error::Result;
use crate::api::task::run_until_dropped;
use crate::api::types::CallToolResult;
use crate::host::call::{CallBatch, CallRequest, CallTarget};
use crate::host::model::arguments::Arguments;
use crate::host::options::{Approver, BatchOptions, OnCall};
use crate::host::servers;
use crate::js::{self, Boxed, JsValue, Payload, ToJs, object};
use serde::Serialize;
use std::rc::Rc;
use std::time::Duration;

/// One call, or the calls of a model's turn. They begin when this is awaited, and dropping the future cancels them.
#[must_use = "calls are made only when this is awaited"]
pub struct HostCall<T> {
    host: Host,
    /// Those that are plain values, as the core reads them.
    options: js::Result<Payload>,
    approve: Option<Approver>,
    on_call: Option<OnCall>,
    start: Start<T>,
}

type Start<T> =
    Box<dyn FnOnce(Rc<servers::Host>, Payload, BatchOptions) -> Boxed<'static, js::Result<T>>>;

/// Calls that do not come from a model.
impl Host {
    /// Runs one tool through validation, approval and audit. `tool` is the server's own name for it.
    ///
    /// `arguments` is a struct, a map, or `()` for none. A refusal is a [`Denied`](crate::ErrorKind::Denied) error.
    pub fn call_tool(
        &self,
        server: &str,
        tool: &str,
        arguments: impl Serialize,
    ) -> HostCall<CallToolResult> {
        let arguments = to_object(&arguments, "arguments");
        let target = CallTarget::Direct {
            caller: CallOrigin::User,
            server: server.to_owned(),
            name: tool.to_owned(),
            meta: None,
        };
        HostCall::new(self, async |host, given, options| {
            let request = CallRequest {
                id: None,
                target,
                arguments: Arguments::from_app(arguments?),
                parent: None,
                task_id: given.get("taskId").text(),
            };
            from_payload(&CallBatch::new(&host, options)?.run(request).await?)
        })
    }
}

impl<T: 'static> HostCall<T> {
    pub(super) fn new(
        host: &Host,
        start: impl AsyncFnOnce(Rc<servers::Host>, Payload, BatchOptions) -> js::Result<T> + 'static,
    ) -> Self {
        Self {
            host: host.clone(),
            options: Ok(object! {}),
            approve: None,
            on_call: None,
            start: Box::new(|host, given, options| Box::pin(start(host, given, options))),
        }
    }

    /// How long a server may be silent before its call fails, in place of the server's own timeout.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with("timeout", to_milliseconds(timeout, "timeout"))
    }

    /// Is asked in place of the host's [`approve`](crate::HostBuilder::approve).
    pub fn approve(mut self, ask: impl AsyncFn(ApprovalRequest) -> Decision + 'static) -> Self {
        self.approve = Some(approver(asking(ask)));
        self
    }

    /// Hears every step of each call, progress included. The last has the status [`Done`](crate::CallStatus::Done).
    pub fn on_call(mut self, listener: impl Fn(CallState) + 'static) -> Self {
        self.on_call = Some(Rc::new(move |call| {
            listener(CallState::of(call));
            Ok(JsValue::UNDEFINED)
        }));
        self
    }

    pub(super) fn with(mut self, key: &'static str, value: js::Result<impl ToJs>) -> Self {
        self.options = self
            .options
            .and_then(|options| Ok(options.with_field(key, &value?)));
        self
    }
}

impl HostCall<CallToolResult> {
    /// Follows the task that this call [once became](CallState::task_id). It is neither asked about nor sent again.
    pub fn task(self, task_id: &str) -> Self {
        self.with("taskId", Ok(task_id.to_owned()))
    }
}

impl<T: 'static> IntoFuture for HostCall<T> {
    type Output = Result<T>;
    type IntoFuture = HostFuture<T>;

    fn into_future(self) -> HostFuture<T> {
        self.host.run(async move |host| {
            let given = self.options?;
            // A call that is dropped must still be reported and audited.
            run_until_dropped(|signal| async move {
                let mut options = BatchOptions::read_values(&given)?;
                (options.signal, options.approve, options.on_call) =
                    (signal, self.approve, self.on_call);
                (self.start)(host, given, options).await
            })
            .await
        })
    }
}
