//! The options of a client, other than its hooks.

use super::limits::Limits;
use crate::js::http::Cookies;
use crate::js::{self, Payload, Result, error, object};
use crate::protocol::view::RootView;
use crate::version::Version;

pub struct ClientOptions {
    pub client_info: Payload,
    /// The one revision to speak. `None` negotiates.
    pub pinned: Option<Version>,
    pub timeout_ms: f64,
    /// How long a standing connection may be silent before it is probed.
    pub keep_alive_ms: f64,
    pub limits: Limits,
    pub cookies: Option<Cookies>,
    /// The extensions to declare, or absent.
    pub extensions: Payload,
    pub sampling_tools: bool,
    /// The roots to start with. `None` does not declare the capability.
    pub roots: Option<Payload>,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            client_info: object! { "name" => "mcp-wasm-client", "version" => env!("CARGO_PKG_VERSION") },
            pinned: None,
            timeout_ms: 60_000.0,
            keep_alive_ms: 30_000.0,
            limits: Limits::default(),
            cookies: None,
            extensions: Payload::default(),
            sampling_tools: false,
            roots: None,
        }
    }
}

pub fn checked_roots(roots: Payload) -> Result<Payload> {
    let is_file = |root: Payload| js::matches(&RootView(&root).uri(), "^file://");
    if roots.is_array() && roots.items().all(is_file) {
        Ok(roots)
    } else {
        Err(error!(
            Usage,
            "roots must be an array of { uri }, each starting with file://."
        ))
    }
}
