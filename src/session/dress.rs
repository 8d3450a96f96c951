//! What each era adds to a request: `_meta`, and the headers that mirror the body.

use super::Session;
use crate::js::{self, JsValue, Json, Result, ToJs};
use crate::protocol::Request;
use crate::rpc::{Call, Link};
use crate::version::Version;
use crate::wire::header;
use crate::{array, error, object, text};

const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";

/// Servers and proxies refuse far shorter headers; this only keeps a huge value out of wasm memory.
const LONGEST_HEADER: f64 = 65_536.0;

impl Session {
    pub(super) fn dress(&self, link: &Link, call: &Call, request: &Request) -> Result<Request> {
        let mut dressed = Request {
            headers: JsValue::UNDEFINED,
            ..request.clone()
        };
        let wants_progress = request.method.cancellable && call.id != 0;
        if wants_progress || link.is_stateless() {
            // The app's own `_meta` may set a log level for this request.
            let meta = self
                .meta
                .borrow()
                .clone()
                .merged(&request.params.get("_meta"));
            if wants_progress {
                // Long tools send progress only when given a token, and progress holds off the timeout.
                meta.set("progressToken", &call.id);
            }
            dressed.params = request.params.merged(&JsValue::UNDEFINED);
            dressed.params.set("_meta", &meta);
        }
        if link.is_stateless_http() {
            dressed.headers = mirrored_headers(request)?;
        }
        Ok(dressed)
    }

    /// Works out once what every request on this link carries.
    pub(super) fn refresh_meta(&self, link: &Link) {
        self.meta.replace(if link.is_stateless() {
            self.stateless_meta(link)
        } else {
            JsValue::UNDEFINED
        });
    }

    /// `server/discover`, before the link has a revision.
    pub(super) fn probe_request(&self, link: &Link) -> Result<Request> {
        let meta = self.stateless_meta(link);
        let mut request = Request::new(
            &crate::protocol::method::DISCOVER,
            object! { "_meta" => meta },
        );
        request.headers = mirrored_headers(&request)?;
        Ok(request)
    }

    fn stateless_meta(&self, link: &Link) -> JsValue {
        let capabilities = self.app.capabilities(false);
        if link
            .server
            .get("capabilities")
            .get("extensions")
            .has(TASKS_EXTENSION)
        {
            let tasks = object! { TASKS_EXTENSION => object! {} };
            capabilities.set("extensions", &tasks.merged(&capabilities.get("extensions")));
        }
        let log_level = self.log_level.borrow().clone();
        object! {
            "io.modelcontextprotocol/protocolVersion" => Version::July2026.name(),
            "io.modelcontextprotocol/clientInfo" => self.app.client_info(),
            "io.modelcontextprotocol/clientCapabilities" => capabilities,
            "io.modelcontextprotocol/logLevel" => log_level,
        }
    }
}

fn mirrored_headers(request: &Request) -> Result {
    let headers = object! { "mcp-protocol-version" => Version::July2026.name(), "mcp-method" => header_value(&request.name)? };
    if let Some(subject) = request.method.subject {
        headers.set("mcp-name", &header_value(&request.params.get(subject))?);
    }
    for name in request.headers.keys() {
        headers.set_key(&name, &header_value(&request.headers.get_key(&name))?);
    }
    Ok(headers)
}

fn header_value(value: &JsValue) -> Result {
    let value = if value.is_string() {
        value.clone()
    } else {
        text!("{}", value)
    };
    if value.get("length").number() > Some(LONGEST_HEADER) {
        return Err(error!(
            Limit,
            "A name, URI or argument of over {} characters cannot be sent as a header.",
            LONGEST_HEADER
        ));
    }
    let bytes = value.as_string().unwrap_or_default().into_bytes();
    if header::is_plain_value(&bytes) {
        return Ok(value);
    }
    Ok(text!(
        "=?base64?{}?=",
        js::global("btoa").call(array![header::byte_string(&bytes).to_js()])?
    ))
}
