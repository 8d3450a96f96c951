//! JSON-RPC envelopes, and what the client knows about each method.

mod envelope;
pub mod method;

pub use envelope::{Incoming, numeric_id, read_text, rpc_error};
pub use method::{Method, Topic};

use crate::js::{self, JsValue, Json, ToJs};
use crate::version::Version;

/// JSON-RPC error codes.
pub mod code {
    pub const USER_REJECTED: i32 = -1;
    pub const HEADER_MISMATCH: i32 = -32020;
    pub const MISSING_CAPABILITY: i32 = -32021;
    pub const UNSUPPORTED_VERSION: i32 = -32022;
    pub const URL_ELICITATION_REQUIRED: i32 = -32042;
    pub const METHOD_NOT_FOUND: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL: i32 = -32603;
}

/// A request that has no id yet.
#[derive(Clone)]
pub struct Request {
    pub method: &'static Method,
    /// Differs from `method.name` for a method that the client does not know.
    pub name: JsValue,
    pub params: JsValue,
    /// HTTP headers that go with it, or `undefined`.
    pub headers: JsValue,
}

impl Request {
    pub fn new(method: &'static Method, params: JsValue) -> Self {
        Self {
            method,
            name: method.name.to_js(),
            params,
            headers: JsValue::UNDEFINED,
        }
    }

    pub fn envelope(&self, id: u32) -> JsValue {
        js::request_envelope(id.into(), &self.name, &self.params)
    }
}

pub fn version_named(name: &JsValue) -> Option<Version> {
    Version::ALL
        .into_iter()
        .find(|version| name.is(version.name()))
}
