//! What sign-in reads of an MCP server's response.

use super::platform::http;
use super::rules::recovery::Rejection;
use crate::js::{Fields, Result};

impl Rejection {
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
        Ok(Self {
            status: response.number("status")?.unwrap_or_default() as u16,
            challenge: http::challenge(response)?,
            attempt,
            is_interactive,
            sent_proof: sent.value("dpop")?.is_some(),
            sent_token: sent_token.map(String::from),
            nonce,
        })
    }
}

pub fn dpop_nonce(response: &Fields) -> Result<Option<String>> {
    Ok(http::header(response, "dpop-nonce")?.map(String::from))
}
