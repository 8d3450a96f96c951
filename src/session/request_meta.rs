//! What each era adds to a request: `_meta`, and the headers that mirror the body.

use crate::callbacks::Declaration;
use crate::js::http::Headers;
use crate::js::{self, JsString, Payload, Result, error, object, text};
use crate::protocol::view::{CapabilitiesView, TASKS_EXTENSION};
use crate::protocol::{Request, method};
use crate::rpc::{Call, Calls, Link};
use crate::version::Version;
use crate::wire::header;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// Servers and proxies refuse far shorter headers; this only keeps a huge value out of wasm memory.
const LONGEST_HEADER: u32 = 65_536;

#[wasm_bindgen]
extern "C" {
    /// It throws only for a character that is not a byte.
    fn btoa(bytes: &str) -> JsString;
}

#[derive(Default)]
pub struct RequestMeta {
    /// The `_meta` of every request; absent in the eras that need none.
    common: RefCell<Payload>,
    pub log_level: RefCell<Option<JsString>>,
}

impl RequestMeta {
    /// Works out once what every request on this link carries.
    pub fn refresh(&self, calls: &Calls, link: &Link) {
        let common = link
            .is_stateless()
            .then(|| self.stateless_meta(calls, link));
        self.common.replace(common.unwrap_or_default());
    }

    /// The request as it goes out on this link.
    pub fn apply(&self, link: &Link, call: &Call, request: &Request) -> Result<Request> {
        // Without its own token, the call would run as whoever opened the connection.
        if !link.wiring.carries_headers() && call.sender().has_own_token() {
            return Err(error!(
                Usage,
                "Only HTTP can carry a call's own Authorization header."
            ));
        }
        // Long tools send progress only when given a token, and progress holds off the timeout.
        let token = (request.method.cancellable && call.id != 0).then_some(call.id);
        let mut ready = match token.is_some() || link.is_stateless() {
            true => request.with_meta(&self.common.borrow(), token),
            false => request.clone(),
        };
        ready.headers = match link.is_stateless_http() {
            true => mirrored_headers(link, request)?,
            false => Headers::default(),
        };
        Ok(ready)
    }

    /// `server/discover`, before the link has a revision.
    pub fn discover(&self, calls: &Calls, link: &Link) -> Result<Request> {
        let params = object! { "_meta" => self.stateless_meta(calls, link) };
        let mut request = Request::new(&method::DISCOVER, params);
        request.headers = mirrored_headers(link, &request)?;
        Ok(request)
    }

    fn stateless_meta(&self, calls: &Calls, link: &Link) -> Payload {
        let capabilities = calls.responder.capabilities(Declaration::Stateless);
        if link.facts().is_some_and(|facts| facts.has_tasks) {
            let tasks = object! { TASKS_EXTENSION => object! {} };
            capabilities.set(
                "extensions",
                &tasks.merged(&CapabilitiesView(&capabilities).extensions()),
            );
        }
        object! {
            "io.modelcontextprotocol/protocolVersion" => Version::July2026.name(),
            "io.modelcontextprotocol/clientInfo" => calls.context.options.client_info,
            "io.modelcontextprotocol/clientCapabilities" => capabilities,
            "io.modelcontextprotocol/logLevel" => *self.log_level.borrow(),
        }
    }
}

fn mirrored_headers(link: &Link, request: &Request) -> Result<Headers> {
    let mut headers = Headers::default();
    // A transport of the app's writes these itself.
    if link.wiring.is_connectionless() {
        let subject = request
            .method
            .subject
            .and_then(|field| request.params.get(field).text());
        headers = headers
            .with("mcp-protocol-version", &Version::July2026.name())
            .with("mcp-method", &header_value(request.name.clone())?)
            .with("mcp-name", &subject.map(header_value).transpose()?);
    }
    for name in request.headers.names() {
        if let Some(value) = request.headers.get(&name) {
            headers = headers.with_named(&name, &header_value(value)?);
        }
    }
    Ok(headers)
}

fn header_value(value: JsString) -> Result<JsString> {
    if value.length() > LONGEST_HEADER {
        let template = "A name, URI or argument of over {} characters cannot be sent as a header.";
        return Err(error!(Limit, template, LONGEST_HEADER));
    }
    let bytes = js::JsValue::as_string(&value)
        .unwrap_or_default()
        .into_bytes();
    if header::is_plain_value(&bytes) {
        return Ok(value);
    }
    Ok(text!("=?base64?{}?=", btoa(&header::byte_string(&bytes))))
}
