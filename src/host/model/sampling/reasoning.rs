//! Carrying a model's reasoning from one round of a server's tool loop to the next.
//!
//! MCP has no block for it, but a server gives back the `_meta` of each call.

use super::server_request::SamplingRequest;
use crate::host::interop::digest::digest;
use crate::host::model::api::{ModelApi, ToolChoice};
use crate::host::model::json::non_empty;
use crate::js::{Payload, Result, array, object, same};

const SIGNATURE_KEY: &str = "mcp-wasm-client/thoughtSignature";
const REASONING_KEY: &str = "mcp-wasm-client/reasoning";
const PREFIX_KEY: &str = "mcp-wasm-client/reasoningPrefix";

/// What rides in a call's `_meta`.
#[derive(Default)]
pub struct CallMeta {
    pub signature: Payload,
    /// That of the whole turn, on its first call.
    pub reasoning: Option<Payload>,
    /// The [`Prefix`] after which that reasoning was written.
    pub prefix: Payload,
}

impl CallMeta {
    pub fn read(meta: &Payload) -> Self {
        Self {
            signature: Payload::of(&meta.get(SIGNATURE_KEY).text()),
            reasoning: meta.get(REASONING_KEY).present(),
            prefix: meta.get(PREFIX_KEY),
        }
    }

    pub fn write(&self) -> Option<Payload> {
        non_empty(object! {
            SIGNATURE_KEY => self.signature,
            REASONING_KEY => self.reasoning,
            PREFIX_KEY => self.prefix,
        })
    }
}

/// A digest of all that comes before a turn, for an API that binds reasoning to it. A server is free to change
/// its prompt or its tools between rounds, and the reasoning is then left out.
pub struct Prefix(Option<String>);

impl Prefix {
    pub fn before_messages(api: &dyn ModelApi, request: &SamplingRequest) -> Result<Self> {
        if !api.profile().binds_reasoning || request.tools.is_empty() {
            return Ok(Self(None));
        }
        // This one may be written into the system prompt.
        let demands_call = request.tool_choice == Some(ToolChoice::Required);
        let head = array![request.system, request.tools.listed, demands_call];
        Ok(Self(Some(digest(&head)?)))
    }

    pub fn add(&mut self, message: &Payload) -> Result<()> {
        if let Some(earlier) = &self.0 {
            self.0 = Some(digest(&array![earlier, message])?);
        }
        Ok(())
    }

    pub fn to_json(&self) -> Payload {
        Payload::of(&self.0)
    }

    pub fn is_that_of(&self, meta: &CallMeta) -> bool {
        same(&self.to_json(), &meta.prefix)
    }
}
