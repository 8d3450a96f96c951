//! A request that has no id yet.

use super::method::Method;
use crate::js::http::Headers;
use crate::js::{self, JsString, Payload};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/protocol/envelope.js")]
extern "C" {
    #[wasm_bindgen(js_name = requestEnvelope)]
    fn request_envelope(id: f64, method: &JsString, params: &Payload) -> Payload;
    #[wasm_bindgen(js_name = withMeta)]
    fn with_meta(params: &Payload, ours: &Payload, progress_token: f64) -> Payload;
}

#[derive(Clone)]
pub struct Request {
    pub method: &'static Method,
    /// Differs from `method.name` for a method that the client does not know.
    pub name: JsString,
    /// Always the client's own copy.
    pub params: Payload,
    /// The HTTP headers that mirror the body.
    pub headers: Headers,
}

impl Request {
    pub fn new(method: &'static Method, params: Payload) -> Self {
        Self {
            method,
            name: js::literal(method.name).clone(),
            params,
            headers: Headers::default(),
        }
    }

    pub fn with_params(&self, params: Payload) -> Self {
        Self {
            method: self.method,
            name: self.name.clone(),
            params,
            headers: self.headers.clone(),
        }
    }

    /// The app's own `_meta` wins over `ours`: it may set a log level for one request.
    pub fn with_meta(&self, ours: &Payload, progress_token: Option<u32>) -> Self {
        let token = progress_token.unwrap_or(0).into();
        self.with_params(with_meta(&self.params, ours, token))
    }

    pub fn envelope(&self, id: u32) -> Payload {
        request_envelope(id.into(), &self.name, &self.params)
    }
}
