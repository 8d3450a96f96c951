//! Errors as the `McpError`s that an app catches.

use crate::js::{Error, Payload, ToJs, literal, object};
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/error.js")]
extern "C" {
    #[wasm_bindgen(js_name = newError)]
    fn new_error(kind: &JsString, message: &JsString, details: &Payload) -> JsValue;
}

impl ToJs for Error {
    #[inline(never)]
    fn to_js(&self) -> JsValue {
        if let Some(thrown) = self.thrown() {
            return thrown.clone();
        }
        let site = self.site();
        let details = object! {
            "code" => self.code(),
            "status" => self.status(),
            "data" => self.data(),
            "cause" => self.cause(),
            "method" => site.method,
            "tool" => site.tool,
            "server" => site.server,
            "mayHaveRun" => self.may_have_run(),
        };
        new_error(literal(self.kind().name()), self.message(), &details)
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.to_js()
    }
}
