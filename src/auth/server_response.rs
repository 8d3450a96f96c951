//! What sign-in reads of an MCP server's response.

use super::platform::http;
use super::rules::recovery::Rejection;
use crate::js::{Fields, JsString, Result};

/// How the server refused a request, and the DPoP nonce that came with that.
pub struct ServerRefusal {
    pub(super) rejection: Rejection,
    pub(super) nonce: Option<JsString>,
}

impl ServerRefusal {
    /// `sent` has the headers that the provider gave.
    pub fn read(
        response: &Fields,
        sent: &Fields,
        attempt: u32,
        is_interactive: bool,
    ) -> Result<Self> {
        let nonce = dpop_nonce(response)?;
        let authorization = sent.string("authorization")?.unwrap_or_default();
        let sent_token = authorization.split_ascii_whitespace().nth(1);
        let rejection = Rejection {
            status: response.number("status")?.unwrap_or_default() as u16,
            challenge: http::challenge(response)?,
            attempt,
            is_interactive,
            sent_proof: sent.value("dpop")?.is_some(),
            sent_token: sent_token.map(String::from),
            has_nonce: nonce.is_some(),
        };
        Ok(Self { rejection, nonce })
    }
}

pub fn dpop_nonce(response: &Fields) -> Result<Option<JsString>> {
    http::header(response, "dpop-nonce")
}
