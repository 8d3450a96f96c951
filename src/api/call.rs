//! One request, and its options.

use super::convert::{to_headers, to_milliseconds};
use super::error::{Error, Result};
use super::handle::Handle;
use super::types::{Progress, Task};
use crate::client::{self, Handling};
use crate::js::{self, CallSite, JsString, Payload};
use crate::options::{CallOptions, Observer};
use crate::protocol::{Method, method};
use serde::de::DeserializeOwned;
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

/// A request that is sent when it is awaited. Dropping its future cancels it, on the server too.
///
/// It borrows nothing, and keeps its client open.
#[must_use = "a call is sent only when it is awaited"]
pub struct Call<T> {
    request: Unsent,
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
        let request = Unsent {
            handle: handle.clone(),
            method: method.into(),
            params,
            handling: Handling::Full,
            timeout: None,
            headers: Vec::new(),
            options: CallOptions::default(),
        };
        Self { request, read }
    }

    pub(super) fn raw(mut self) -> Self {
        self.request.handling = Handling::Raw;
        self
    }

    /// Replaces the client's [timeout](crate::ClientBuilder::timeout) for this call.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.request.timeout = Some(timeout);
        self
    }

    /// Adds an HTTP header, over the client's. The result is then neither cached nor taken from the cache.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.request.headers.push((name.into(), value.into()));
        self
    }

    /// Hears the server's reports of progress, and each change of a task's status.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + 'static) -> Self {
        self.request.options.on_progress = Some(self.observer(listener));
        self
    }

    /// Is called once if the call becomes a task. Keep its id for [`resume_task`](crate::Client::resume_task).
    pub fn on_task(mut self, listener: impl Fn(Task) + 'static) -> Self {
        self.request.options.on_task = Some(self.observer(listener));
        self
    }

    fn observer<V: DeserializeOwned + 'static>(&self, listener: impl Fn(V) + 'static) -> Observer {
        Box::new(self.request.handle.typed(listener))
    }
}

impl<T: 'static> IntoFuture for Call<T> {
    type Output = Result<T>;
    type IntoFuture = Pin<Box<dyn Future<Output = Result<T>>>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let site = self.request.site();
            let result = self.request.send().await.map_err(Error::from_core)?;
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

    async fn send(mut self) -> js::Result<Payload> {
        if let Some(timeout) = self.timeout {
            self.options.timeout_ms = Some(to_milliseconds(timeout, "timeout")?);
        }
        if !self.headers.is_empty() {
            self.options.headers = Some(to_headers(&self.headers)?);
        }
        let core = &self.handle.core;
        client::call(core, self.method, self.params?, self.options, self.handling)?.await
    }
}
