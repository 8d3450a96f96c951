//! The client, which is another wasm module. The host uses it as any app does.

use crate::js::{self, AbortOnDrop, Callback, JsString, Payload, array, literal, object, wait};
use js_sys::Function;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `{ connect, validate }`.
    #[derive(Clone)]
    pub type ClientLibrary;
    #[wasm_bindgen(method, catch, js_name = connect)]
    fn start_connecting(
        this: &ClientLibrary,
        target: &JsValue,
        options: &Payload,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = validate)]
    fn start_validating(
        this: &ClientLibrary,
        schema: &Payload,
        value: &Payload,
    ) -> Result<JsValue, JsValue>;

    /// What `connect()` gives.
    #[derive(Clone)]
    pub type JsClient;
    #[wasm_bindgen(method, catch, getter, js_name = capabilities)]
    fn read_capabilities(this: &JsClient) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, getter, js_name = status)]
    fn read_status(this: &JsClient) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listTools)]
    fn list_tools(this: &JsClient, params: &JsValue, options: &Payload)
    -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listResources)]
    fn list_resources(
        this: &JsClient,
        params: &JsValue,
        options: &Payload,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listResourceTemplates)]
    fn list_templates(
        this: &JsClient,
        params: &JsValue,
        options: &Payload,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listPrompts)]
    fn list_prompts(
        this: &JsClient,
        params: &JsValue,
        options: &Payload,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = callTool)]
    fn start_call(this: &JsClient, params: &Payload, options: &Payload)
    -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = ping)]
    fn start_ping(this: &JsClient) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = on)]
    fn add_listener(
        this: &JsClient,
        event: &JsString,
        listener: &Function,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = snapshot)]
    fn take_snapshot(this: &JsClient) -> Result<Payload, JsValue>;
    #[wasm_bindgen(method, catch, js_name = close)]
    fn start_closing(this: &JsClient, options: &Payload) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Tools,
    Resources,
    Templates,
    Prompts,
}

impl ListKind {
    pub const ALL: [Self; 4] = [Self::Tools, Self::Resources, Self::Templates, Self::Prompts];

    /// The key of `capabilities` that declares the list.
    pub fn capability(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Resources | Self::Templates => "resources",
            Self::Prompts => "prompts",
        }
    }

    /// The key of a result that holds the items.
    fn field(self) -> &'static str {
        match self {
            Self::Templates => "resourceTemplates",
            _ => self.capability(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct ListCapability {
    pub announces_changes: bool,
}

#[derive(Default)]
pub struct ServerListing {
    pub items: Payload,
    pub ttl_ms: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClientStatus {
    Connected,
    Reconnecting,
    Closed,
}

async fn payload_of(returned: Result<JsValue, JsValue>) -> js::Result<Payload> {
    Ok(wait(returned.map_err(Into::into)).await?.unchecked_into())
}

impl ClientLibrary {
    pub async fn connect(&self, target: &JsValue, options: &Payload) -> js::Result<JsClient> {
        Ok(payload_of(self.start_connecting(target, options))
            .await?
            .unchecked_into())
    }

    /// A list of `{ path, message }`, which is empty for a valid value.
    pub async fn validate(&self, schema: &Payload, value: &Payload) -> js::Result<Payload> {
        payload_of(self.start_validating(schema, value)).await
    }
}

impl JsClient {
    /// `None` for a list that the server has not declared.
    pub fn declared(&self, kind: ListKind) -> js::Result<Option<ListCapability>> {
        let capabilities: Payload = self.read_capabilities()?.unchecked_into();
        let capability = capabilities.get(kind.capability()).present();
        Ok(capability.map(|capability| ListCapability {
            announces_changes: capability.get("listChanged").is_true(),
        }))
    }

    pub fn status(&self) -> js::Result<ClientStatus> {
        let status: Payload = self.read_status()?.unchecked_into();
        Ok(if status.is("connected") {
            ClientStatus::Connected
        } else if status.is("closed") {
            ClientStatus::Closed
        } else {
            ClientStatus::Reconnecting
        })
    }

    /// Dropping the future aborts the request.
    pub async fn list(&self, kind: ListKind) -> js::Result<ServerListing> {
        let start = match kind {
            ListKind::Tools => Self::list_tools,
            ListKind::Resources => Self::list_resources,
            ListKind::Templates => Self::list_templates,
            ListKind::Prompts => Self::list_prompts,
        };
        let mut abort = AbortOnDrop::default();
        let options = object! { "signal" => abort.signal() };
        let result = payload_of(start(self, &JsValue::UNDEFINED, &options)).await;
        abort.finish();
        let result = result?;
        Ok(ServerListing {
            items: result.get(kind.field()),
            ttl_ms: result.get("ttlMs").number().unwrap_or(0.0),
        })
    }

    pub async fn call_tool(&self, params: &Payload, options: &Payload) -> js::Result<Payload> {
        payload_of(self.start_call(params, options)).await
    }

    pub async fn ping(&self) -> js::Result<()> {
        payload_of(self.start_ping()).await.map(drop)
    }

    pub fn on(
        &self,
        event: &'static str,
        listener: impl Fn(JsValue) + 'static,
    ) -> js::Result<Listening> {
        Ok(Listening::new(
            self.add_listener(literal(event), &js::closure(listener))?,
        ))
    }

    /// `None` for a client that another cannot carry on from.
    pub fn snapshot(&self) -> Option<ClientSnapshot> {
        ClientSnapshot::read(self.take_snapshot().ok()?)
    }

    pub async fn close(&self, keep_session: bool) -> js::Result<()> {
        let options = object! { "keepSession" => keep_session };
        payload_of(self.start_closing(&options)).await.map(drop)
    }
}

/// What `connect()` takes as `resume`.
pub struct ClientSnapshot {
    pub json: Payload,
    pub has_session: bool,
}

impl ClientSnapshot {
    /// `None` for anything that a client cannot carry on from.
    pub fn read(json: Payload) -> Option<Self> {
        json.get("resumable").is_true().then(|| Self {
            has_session: json.has("sessionId"),
            json,
        })
    }
}

/// Dropping it removes the listener.
pub struct Listening(Option<Callback>);

impl Listening {
    /// `remove` is what an `on()` returned.
    pub fn new(remove: JsValue) -> Self {
        Self(Callback::new(remove))
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        // A listener that cannot be removed stays, and finds that nobody waits for it.
        _ = self.0.as_ref().map(|remove| remove.call(array![]));
    }
}
