//! What the client tells its provider about a request to the MCP server, and about the response.

use super::platform::http;
use super::rules::recovery::Rejection;
use crate::js::http::Fetch;
use crate::js::{Fields, JsString, JsValue, Payload, Result};
use js_sys::Object;
use wasm_bindgen::JsCast;
use web_sys::AbortSignal;

/// The client's `AuthRequest` or `AuthChallenge`. What most requests do not need is read on demand.
pub struct ServerRequest {
    fields: Fields,
    pub server: Payload,
    pub fetch: Fetch,
}

impl ServerRequest {
    pub fn read(request: &JsValue) -> Result<Self> {
        let fields = Fields::of(request, "request")?;
        Ok(Self {
            server: Payload::of(&fields.value("serverUrl")?),
            fetch: Fetch::custom(fields.value("fetch")?.unwrap_or_default()),
            fields,
        })
    }

    /// The client's own object, which it shows again with the response.
    pub fn identity(&self) -> Option<&Object> {
        self.fields.source().map(JsCast::unchecked_ref)
    }

    pub fn method(&self) -> Result<String> {
        Ok(self.fields.string("method")?.unwrap_or_default())
    }

    pub fn url(&self) -> Result<String> {
        Ok(self.fields.string("url")?.unwrap_or_default())
    }

    pub fn signal(&self) -> Result<Option<AbortSignal>> {
        self.fields.signal()
    }

    /// How the server refused it, and the DPoP nonce that came with that.
    pub fn rejection(&self) -> Result<(Rejection, Option<JsString>)> {
        let response = self.fields.nested("response")?;
        let nonce = dpop_nonce(&response)?;
        let sent = self.fields.nested("sent")?;
        let authorization = sent.string("authorization")?.unwrap_or_default();
        let sent_token = authorization.split_ascii_whitespace().nth(1);
        let rejection = Rejection {
            status: response.number("status")?.unwrap_or_default() as u16,
            challenge: http::challenge(&response)?,
            attempt: self.fields.number("attempt")?.unwrap_or(1.0) as u32,
            is_interactive: self.fields.flag("interactive")?.unwrap_or_default(),
            sent_proof: sent.value("dpop")?.is_some(),
            sent_token: sent_token.map(String::from),
            has_nonce: nonce.is_some(),
        };
        Ok((rejection, nonce))
    }
}

pub fn is_success(response: &Fields) -> Result<bool> {
    Ok(response.flag("ok")? == Some(true))
}

pub fn dpop_nonce(response: &Fields) -> Result<Option<JsString>> {
    http::header(response, "dpop-nonce")
}
