//! The exports of the host module.

use crate::host::{Host, ListKind};
use crate::js::{Result, promise};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct HostHandle(Rc<Host>);

/// A promise of `$body`, which has the host as `$host`.
macro_rules! later {
    ($handle:ident, |$host:ident| $body:expr) => {{
        let $host = $handle.0.clone();
        promise(Box::pin(async move { $body }))
    }};
}

#[wasm_bindgen]
impl HostHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, library: JsValue) -> Result<Self> {
        Host::new(options, library).map(Self)
    }

    pub fn started(&self) -> JsValue {
        later!(self, |host| host.started().await)
    }

    pub fn settled(&self) -> JsValue {
        later!(self, |host| host.settled().await)
    }

    pub fn tools(&self, format: JsValue, options: JsValue) -> JsValue {
        later!(self, |host| host.tools(&format, &options).await)
    }

    #[wasm_bindgen(js_name = runToolCalls)]
    pub fn run_tool_calls(&self, format: JsValue, turn: JsValue, options: JsValue) -> JsValue {
        later!(self, |host| host
            .run_tool_calls(&format, &turn, &options)
            .await)
    }

    #[wasm_bindgen(js_name = callTool)]
    pub fn call_tool(&self, call: JsValue, options: JsValue) -> JsValue {
        later!(self, |host| host.call_tool(&call, &options).await)
    }

    pub fn catalogue(&self, options: &JsValue) -> Result {
        self.0.catalogue(options)
    }

    #[wasm_bindgen(js_name = setToolEnabled)]
    pub fn set_tool_enabled(
        &self,
        server: &JsValue,
        tool: &JsValue,
        enabled: &JsValue,
    ) -> Result<()> {
        self.0.set_tool_enabled(server, tool, enabled.is_truthy())
    }

    #[wasm_bindgen(js_name = forgetApproval)]
    pub fn forget_approval(&self, server: &JsValue, tool: &JsValue) -> Result<()> {
        self.0.forget_approval(server, tool)
    }

    pub fn resources(&self) -> JsValue {
        self.gather(ListKind::Resources)
    }

    #[wasm_bindgen(js_name = resourceTemplates)]
    pub fn resource_templates(&self) -> JsValue {
        self.gather(ListKind::Templates)
    }

    pub fn prompts(&self) -> JsValue {
        self.gather(ListKind::Prompts)
    }

    fn gather(&self, kind: ListKind) -> JsValue {
        later!(self, |host| host.gather(kind).await)
    }

    pub fn servers(&self) -> JsValue {
        self.0.servers()
    }

    #[wasm_bindgen(js_name = addServer)]
    pub fn add_server(&self, name: &JsValue, config: &JsValue) -> JsValue {
        self.0.outcome_of(self.0.add_server(name, config))
    }

    #[wasm_bindgen(js_name = removeServer)]
    pub fn remove_server(&self, name: &JsValue) -> JsValue {
        self.0.remove_server(name)
    }

    #[wasm_bindgen(js_name = setServerEnabled)]
    pub fn set_server_enabled(&self, name: &JsValue, enabled: &JsValue) -> JsValue {
        self.0
            .outcome_of(self.0.set_server_enabled(name, enabled.is_truthy()))
    }

    pub fn reconnect(&self, name: &JsValue) -> JsValue {
        self.0.outcome_of(self.0.reconnect(name))
    }

    pub fn client(&self, server: &JsValue) -> JsValue {
        self.0.client(server)
    }

    pub fn on(&self, event: &JsValue, listener: &JsValue) -> Result {
        self.0.on(event, listener)
    }

    pub fn close(&self) -> JsValue {
        later!(self, |host| host.close().await)
    }
}
