//! The bounds on what a server can make a client do. `Limits` in the package's types describes each.

use crate::error;
use crate::js::{JsValue, Json, Result};

pub const DEFAULT_MESSAGE_BYTES: f64 = 64.0 * MIB;
const MIB: f64 = 1024.0 * 1024.0;

pub struct Limits {
    pub message_bytes: f64,
    pub depth: f64,
    pub pages: f64,
    pub input_rounds: f64,
    pub total_time_ms: f64,
    pub server_requests: f64,
    pub cache_bytes: f64,
    pub streams_per_origin: f64,
}

impl Limits {
    pub(super) fn read(given: &JsValue) -> Result<Self> {
        let unread = given.merged(&JsValue::UNDEFINED);
        let limit = |name: &'static str, default: f64| {
            let value = unread
                .get(name)
                .or(&default)
                .number()
                .filter(|value| *value >= 0.0);
            if value.is_some() {
                unread.remove(name);
            }
            value.unwrap_or(default)
        };
        let limits = Self {
            message_bytes: limit("maxMessageBytes", DEFAULT_MESSAGE_BYTES),
            depth: limit("maxDepth", 512.0),
            pages: limit("maxPages", 2000.0),
            input_rounds: limit("maxInputRounds", 50.0),
            total_time_ms: limit("maxTotalTimeMs", 24.0 * 3_600_000.0),
            server_requests: limit("maxServerRequests", 256.0),
            cache_bytes: limit("maxCacheBytes", 32.0 * MIB),
            streams_per_origin: limit("maxStreamsPerOrigin", 3.0),
        };
        match unread.keys().next() {
            Some(name) => Err(error!(
                Usage,
                "limits.{} must be a known limit, set to 0 or more.", name
            )),
            None => Ok(limits),
        }
    }
}
