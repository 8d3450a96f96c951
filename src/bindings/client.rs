//! The client, as `pkg-template/client.ts` sees it.

use super::client_options::{copy_object, noting_unknown_option, read_call_options, read_context};
use super::client_source::read_source;
use super::listeners::{JsEvent, listen};
use crate::client::{self, Core, Handling};
use crate::events::ClientEvent;
use crate::js::to_promise::promise;
use crate::js::{self, Boxed, Error, Fields, Payload, Result, ToJs, copy_json};
use crate::session::lifecycle;
use crate::transport::Closing;
use js_sys::Function;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Connection(Rc<Core>);

/// Resolves to a [`Connection`].
#[wasm_bindgen]
pub fn connect(server: JsValue, options: JsValue) -> JsValue {
    promise(async move {
        let given = Fields::of(&options, "options")?;
        let context = read_context(&given)?;
        for (event, listener) in given.nested("on")?.entries()? {
            listen(&context.events, &event.into(), listener)?;
        }
        let source = read_source(&context, &server)?;
        // One that cannot be read is in an unknown format, and is ignored like any other.
        let resume = given.json("resume").ok().flatten().unwrap_or_default();
        let core = client::connect(context, source, given.signal()?, resume).await;
        let core = core.map_err(|error| noting_unknown_option(error, &given))?;
        Ok(Connection(core))
    })
}

#[wasm_bindgen]
impl Connection {
    pub fn server(&self) -> JsValue {
        self.0.session.facts().map(|facts| facts.to_json()).to_js()
    }

    pub fn status(&self) -> JsValue {
        self.0.session.status().name().to_js()
    }

    /// Arguments are copied before this returns.
    pub fn call(
        &self,
        method: Payload,
        params: JsValue,
        options: JsValue,
        is_raw: bool,
    ) -> JsValue {
        let handling = if is_raw {
            Handling::Raw
        } else {
            Handling::Full
        };
        let start = || {
            let method = method.text().unwrap_or_else(|| js::literal("").clone());
            let params = copy_object(&params, "params")?;
            let options = read_call_options(&self.0.session.context, &options)?;
            Ok(client::call(&self.0, method, params, options, handling))
        };
        promise_of(start())
    }

    #[wasm_bindgen(js_name = setRoots)]
    pub fn set_roots(&self, roots: JsValue) -> JsValue {
        promise_of(copy_json(&roots, "roots").and_then(|roots| client::set_roots(&self.0, roots)))
    }

    pub fn snapshot(&self) -> Result<JsValue> {
        Ok(client::snapshot(&self.0)?.into())
    }

    pub fn on(&self, event: Payload, listener: JsValue) -> Result<Function> {
        listen(&self.0.session.context.events, &event, listener)
    }

    pub fn close(&self, keeps_session: bool) -> JsValue {
        let closing = if keeps_session {
            Closing::KeepSession
        } else {
            Closing::EndSession
        };
        let closed = lifecycle::close(&self.0.session, closing);
        promise(async {
            closed.await;
            Ok(JsValue::UNDEFINED)
        })
    }
}

/// A call that is refused at the start rejects like any other.
fn promise_of(call: Result<Boxed<'static, Result<Payload>>>) -> JsValue {
    promise(async { call?.await })
}

impl ToJs for ClientEvent {
    fn to_js(&self) -> JsValue {
        match self {
            Self::Heard(_, params) => params.to_js(),
            Self::Status(status) => status.name().to_js(),
            Self::Warning(error) => error.to_js(),
        }
    }
}

impl JsEvent for ClientEvent {
    fn warning(error: Error) -> Self {
        Self::Warning(error)
    }
}
