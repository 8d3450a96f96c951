//! A client of the npm package, which is another wasm module. The host uses it as any app does.

use crate::events::Status;
use crate::host::client::{
    ClientNews, ClientSnapshot, HostRequest, ListKind, Listening, Sending, ServerClient,
};
use crate::host::interop::async_function::async_function;
use crate::js::{
    self, AbortOnDrop, Boxed, Fields, JsString, JsValue, Payload, Result, array, call_on_drop,
    object, wait,
};
use std::any::Any;
use std::rc::Rc;
use wasm_bindgen::JsCast;

/// What `connect()` gives.
pub struct JsClient(pub Fields);

impl JsClient {
    /// The JS object behind a client, if it has one.
    pub fn object_of(client: &dyn ServerClient) -> Option<JsValue> {
        (client as &dyn Any)
            .downcast_ref::<Self>()?
            .0
            .source()
            .cloned()
    }

    fn property(&self, name: &'static str) -> Payload {
        Payload::of(&self.0.value(name).unwrap_or_default())
    }

    async fn call(&self, method: &'static str, args: Payload) -> Result<Payload> {
        Ok(wait(self.0.invoke(method, args)).await?.unchecked_into())
    }

    async fn request(
        &self,
        method: &'static str,
        params: Payload,
        options: Payload,
    ) -> Result<Payload> {
        let mut abort = AbortOnDrop::default();
        options.set("signal", &abort.signal());
        let result = self.call(method, array![params, options]).await;
        abort.finish();
        result
    }
}

impl ServerClient for JsClient {
    fn capabilities(&self) -> Payload {
        self.property("capabilities")
    }

    fn instructions(&self) -> Option<JsString> {
        self.property("instructions").text()
    }

    fn status(&self) -> Status {
        match self.property("status") {
            status if status.is("connected") => Status::Connected,
            status if status.is("reconnecting") => Status::Reconnecting,
            _ => Status::Closed,
        }
    }

    fn list(&self, kind: ListKind) -> Boxed<'_, Result<Payload>> {
        let method = match kind {
            ListKind::Tools => "listTools",
            ListKind::Resources => "listResources",
            ListKind::Templates => "listResourceTemplates",
            ListKind::Prompts => "listPrompts",
        };
        Box::pin(self.request(method, Payload::default(), object! {}))
    }

    fn send<'a>(
        &'a self,
        request: HostRequest,
        sending: Sending<'a>,
    ) -> Boxed<'a, Result<Payload>> {
        let (method, params) = match request {
            HostRequest::CallTool(params) => ("callTool", params),
            HostRequest::ResumeTask(params) => ("resumeTask", params),
            HostRequest::ReadResource(params) => ("readResource", params),
        };
        let (on_progress, before_resend) = (sending.on_progress, sending.before_resend);
        let before_resend = async_function(move |_| {
            let check = before_resend();
            Box::pin(async { check.await.map(|()| JsValue::UNDEFINED) })
        });
        let options = sending.passed_on.merged(&object! {
            "timeout" => sending.timeout_ms,
            "onProgress" => js::closure(move |progress| on_progress(progress.unchecked_into())),
            "beforeResend" => before_resend,
            "tag" => sending.tag,
        });
        Box::pin(self.request(method, params, options))
    }

    fn ping(&self) -> Boxed<'_, Result<()>> {
        Box::pin(async { self.call("ping", array![]).await.map(drop) })
    }

    fn listen(&self, listener: Rc<dyn Fn(ClientNews)>) -> Result<Listening> {
        let on = |name, event: fn(JsValue) -> ClientNews| {
            let listener = listener.clone();
            listen_to(&self.0, name, move |value| listener(event(value)))
        };
        Ok(Box::new([
            on("toolsChanged", |_| ClientNews::ListChanged(ListKind::Tools))?,
            on("resourcesChanged", |_| {
                ClientNews::ListChanged(ListKind::Resources)
            })?,
            on("promptsChanged", |_| {
                ClientNews::ListChanged(ListKind::Prompts)
            })?,
            on("serverChanged", |_| ClientNews::ServerChanged)?,
            on("status", |_| ClientNews::Status)?,
            on("warning", |warning| ClientNews::Warning(warning.into()))?,
        ]))
    }

    fn snapshot(&self) -> Option<ClientSnapshot> {
        ClientSnapshot::read(self.0.invoke("snapshot", array![]).ok()?.unchecked_into())
    }

    fn close(&self, keep_session: bool) -> Boxed<'_, Result<()>> {
        let options = object! { "keepSession" => keep_session };
        Box::pin(async move { self.call("close", array![options]).await.map(drop) })
    }
}

/// Listens through the `on()` of a client or a provider, if it has one.
pub fn listen_to(
    source: &Fields,
    event: &'static str,
    listener: impl Fn(JsValue) + 'static,
) -> Result<Listening> {
    let remove = source.invoke("on", array![event, js::closure(listener)])?;
    Ok(call_on_drop(remove))
}
