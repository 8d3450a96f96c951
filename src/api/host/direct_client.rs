//! A client as the host uses it, where both are in one wasm module.

use crate::api::client::Client;
use crate::api::listener::Listener;
use crate::client::{self, Handling};
use crate::events::{ClientEvent, EventKind, Status};
use crate::host::client::{
    ClientNews, ClientSnapshot, HostRequest, ListKind, Listening, Sending, ServerClient,
};
use crate::js::{Boxed, JsString, Payload, Result, object};
use crate::options::CallOptions;
use crate::session::lifecycle;
use crate::transport::Closing;
use std::any::Any;
use std::rc::Rc;

pub struct DirectClient(pub Client);

impl DirectClient {
    /// `None` for the app's own functions.
    pub fn behind(client: &dyn ServerClient) -> Option<Client> {
        Some((client as &dyn Any).downcast_ref::<Self>()?.0.clone())
    }

    fn call(
        &self,
        method: &str,
        params: Payload,
        options: CallOptions,
    ) -> Boxed<'static, Result<Payload>> {
        let core = &self.0.0.core;
        client::call(core, method.into(), params, options, Handling::Full)
    }
}

impl ServerClient for DirectClient {
    fn capabilities(&self) -> Payload {
        Payload::of(&self.0.facts().map(|facts| facts.capabilities))
    }

    fn instructions(&self) -> Option<JsString> {
        self.0.facts()?.instructions
    }

    fn status(&self) -> Status {
        self.0.status()
    }

    fn list(&self, kind: ListKind) -> Boxed<'_, Result<Payload>> {
        let method = match kind {
            ListKind::Tools => "tools/list",
            ListKind::Resources => "resources/list",
            ListKind::Templates => "resources/templates/list",
            ListKind::Prompts => "prompts/list",
        };
        self.call(method, object! {}, CallOptions::default())
    }

    fn send<'a>(
        &'a self,
        request: HostRequest,
        sending: Sending<'a>,
    ) -> Boxed<'a, Result<Payload>> {
        let (method, params) = match request {
            HostRequest::CallTool(params) => ("tools/call", params),
            HostRequest::ResumeTask(params) => ("tasks/get", params),
            HostRequest::ReadResource(params) => ("resources/read", params),
        };
        let on_progress = sending.on_progress;
        let options = CallOptions {
            timeout_ms: sending.timeout_ms,
            on_progress: Some(Box::new(move |progress| on_progress(progress.clone()))),
            before_resend: Some(sending.before_resend),
            ..CallOptions::default()
        };
        // The client wants a copy of its own.
        Box::pin(async move { self.call(method, Payload::copy_of(&params)?, options).await })
    }

    fn ping(&self) -> Boxed<'_, Result<()>> {
        Box::pin(async {
            let answer = self.call("ping", object! {}, CallOptions::default());
            answer.await.map(drop)
        })
    }

    fn listen(&self, listener: Rc<dyn Fn(ClientNews)>) -> Result<Listening> {
        let on = |kind: EventKind| {
            let listener = listener.clone();
            Listener::add(&self.0.0.context().events, kind as usize, move |event| {
                listener(news_of(event))
            })
        };
        let kinds = [
            EventKind::ToolsChanged,
            EventKind::ResourcesChanged,
            EventKind::PromptsChanged,
            EventKind::ServerChanged,
            EventKind::Status,
            EventKind::Warning,
        ];
        Ok(Box::new(kinds.map(on)))
    }

    fn snapshot(&self) -> Option<ClientSnapshot> {
        ClientSnapshot::read(client::snapshot(&self.0.0.core).ok()?)
    }

    fn close(&self, keep_session: bool) -> Boxed<'_, Result<()>> {
        let closing = match keep_session {
            true => Closing::KeepSession,
            false => Closing::EndSession,
        };
        Box::pin(async move {
            lifecycle::close(&self.0.0.core.session, closing).await;
            Ok(())
        })
    }
}

fn news_of(event: &ClientEvent) -> ClientNews {
    match event {
        ClientEvent::Heard(EventKind::ToolsChanged, _) => ClientNews::ListChanged(ListKind::Tools),
        ClientEvent::Heard(EventKind::ResourcesChanged, _) => {
            ClientNews::ListChanged(ListKind::Resources)
        }
        ClientEvent::Heard(EventKind::PromptsChanged, _) => {
            ClientNews::ListChanged(ListKind::Prompts)
        }
        ClientEvent::Heard(..) => ClientNews::ServerChanged,
        ClientEvent::Status(_) => ClientNews::Status,
        ClientEvent::Warning(error) => ClientNews::Warning(error.clone()),
    }
}
