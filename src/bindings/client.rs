//! The client, as `pkg-template/client.ts` sees it.

use crate::client::{Client, Handling};
use crate::js::{self, Boxed, JsValue, Json, Result, ToJs};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Connection(Rc<Client>);

/// Resolves to a [`Connection`].
#[wasm_bindgen]
pub fn connect(server: JsValue, options: JsValue) -> JsValue {
    js::promise(Box::pin(async {
        Ok(Connection(Client::connect(server, options).await?).into())
    }))
}

#[wasm_bindgen]
impl Connection {
    pub fn server(&self) -> JsValue {
        self.0.session.server()
    }

    pub fn status(&self) -> JsValue {
        self.0.session.status().name().to_js()
    }

    pub fn call(&self, method: JsValue, params: JsValue, options: JsValue) -> JsValue {
        promise(self.0.call(method, &params, &options, Handling::Full))
    }

    pub fn request(&self, request: JsValue, options: JsValue) -> JsValue {
        promise(self.0.call(
            request.get("method"),
            &request.get("params"),
            &options,
            Handling::Raw,
        ))
    }

    #[wasm_bindgen(js_name = setRoots)]
    pub fn set_roots(&self, roots: JsValue) -> JsValue {
        promise(self.0.set_roots(&roots))
    }

    pub fn on(&self, event: JsValue, listener: JsValue) -> std::result::Result<JsValue, JsValue> {
        Ok(self.0.session.app.listen(&event, &listener)?)
    }

    pub fn close(&self) -> JsValue {
        let closed = self.0.session.close();
        js::promise(Box::pin(async {
            closed.await;
            Ok(JsValue::UNDEFINED)
        }))
    }
}

/// A call that is refused at the start rejects like any other.
fn promise(call: Result<Boxed<'static, Result>>) -> JsValue {
    js::promise(call.unwrap_or_else(|error| Box::pin(std::future::ready(Err(error)))))
}
