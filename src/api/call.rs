//! One request, and its options.

use super::convert::{from_json, from_payload, json_of, to_headers, to_milliseconds};
use super::error::{Error, Result};
use super::handle::Handle;
use super::types::{CallToolResult, Progress, Task, structure_misfit};
use crate::client::{self, Handling};
use crate::js::{self, Boxed, CallSite, JsString, Payload};
use crate::options::CallOptions;
use crate::protocol::{Method, method};
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
use std::future::pending;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Duration;

/// A request that is sent when it is first polled. Dropping it cancels the request, on the server too.
///
/// It borrows nothing, and keeps its client open. Set its options before you await it.
#[must_use = "a call is sent only when it is awaited"]
pub struct Call<T> {
    unsent: Option<SendWrapper<Unsent>>,
    /// The result, and which call it belongs to.
    answer: SendWrapper<Boxed<'static, js::Result<(Payload, CallSite)>>>,
    read: fn(&Payload) -> js::Result<T>,
}

/// All of a call that does not depend on the type of its result.
struct Unsent {
    handle: Rc<Handle>,
    method: JsString,
    params: js::Result<Payload>,
    handling: Handling,
    timeout: Option<Duration>,
    headers: Vec<(String, String)>,
    options: CallOptions,
}

impl<T> Call<T> {
    pub(super) fn new(
        handle: &Rc<Handle>,
        method: &str,
        params: js::Result<Payload>,
        read: fn(&Payload) -> js::Result<T>,
    ) -> Self {
        let unsent = Unsent {
            handle: handle.clone(),
            method: method.into(),
            params,
            handling: Handling::Full,
            timeout: None,
            headers: Vec::new(),
            options: CallOptions::default(),
        };
        Self {
            unsent: Some(SendWrapper::new(unsent)),
            answer: SendWrapper::new(Box::pin(pending())),
            read,
        }
    }

    pub(super) fn raw(self) -> Self {
        self.with(|call| call.handling = Handling::Raw)
    }

    /// Replaces the client's [timeout](crate::ClientBuilder::timeout) for this call.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(|call| call.timeout = Some(timeout))
    }

    /// Adds an HTTP header, over the client's. The result is then neither cached nor taken from the cache.
    pub fn header(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.with(|call| call.headers.push((name.into(), value.into())))
    }

    /// Hears the server's reports of progress, and each change of a task's status.
    pub fn on_progress(self, listener: impl Fn(Progress) + 'static) -> Self {
        self.with(|call| call.options.on_progress = Some(Box::new(call.handle.typed(listener))))
    }

    /// Is called once if the call becomes a task. Keep its id for [`resume_task`](crate::Client::resume_task).
    pub fn on_task(self, listener: impl Fn(Task) + 'static) -> Self {
        self.with(|call| call.options.on_task = Some(Box::new(call.handle.typed(listener))))
    }

    fn with(mut self, change: impl FnOnce(&mut Unsent)) -> Self {
        if let Some(unsent) = &mut self.unsent {
            change(unsent);
        }
        self
    }
}

impl Call<CallToolResult> {
    /// Gives the tool's structured content as your own type, and copies nothing else of the result.
    ///
    /// It fails as [`CallToolResult::structured`] does.
    pub fn structured<T: DeserializeOwned>(self) -> Call<T> {
        Call {
            unsent: self.unsent,
            answer: self.answer,
            read: read_structured,
        }
    }
}

fn read_structured<T: DeserializeOwned>(result: &Payload) -> js::Result<T> {
    let has_not_failed = result.get("isError").or(false).as_bool() == Some(false);
    let read = match result.get("structuredContent").present() {
        Some(content) if has_not_failed => from_json(&json_of(&content)?).map_err(structure_misfit),
        _ => from_payload::<CallToolResult>(result)?.structured(),
    };
    read.map_err(Error::into_core)
}

impl<T> Future for Call<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        if let Some(unsent) = self.unsent.take() {
            *self.answer = Box::pin(unsent.take().send());
        }
        self.answer.as_mut().poll(context).map(|answer| {
            let (result, site) = answer.map_err(Error::from_core)?;
            (self.read)(&result).map_err(|error| Error::from_core(error.at(site)))
        })
    }
}

impl Unsent {
    fn site(&self) -> CallSite {
        let is_tool_call = Method::named(&self.method).is(&method::CALL_TOOL);
        let params = self.params.as_ref().ok().filter(|_| is_tool_call);
        CallSite {
            method: Some(self.method.clone()),
            tool: params.and_then(|params| params.get("name").text()),
            server: self.handle.context().server_label.borrow().clone(),
        }
    }

    async fn send(mut self) -> js::Result<(Payload, CallSite)> {
        let site = self.site();
        if let Some(timeout) = self.timeout {
            self.options.timeout_ms = Some(to_milliseconds(timeout, "timeout")?);
        }
        if !self.headers.is_empty() {
            self.options.headers = Some(to_headers(&self.headers)?);
        }
        let core = &self.handle.core;
        let call = client::call(core, self.method, self.params?, self.options, self.handling);
        Ok((call.await?, site))
    }
}
