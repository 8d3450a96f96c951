//! What a server says of itself.

use super::incoming::is_empty_json;
use super::view::{CapabilitiesView, HandshakeView};
use crate::js::{JsString, Payload, object};
use crate::version::Version;

#[derive(Clone)]
pub struct ServerFacts {
    pub version: Version,
    /// Absent unless it is an object.
    pub info: Payload,
    pub capabilities: Payload,
    pub instructions: Option<JsString>,
    /// Whether a tool call can become a task: on request before 2026-07-28, and at the server's choice since.
    pub has_tasks: bool,
}

impl ServerFacts {
    /// Reads the result of `initialize` or of `server/discover`.
    pub fn read(version: Version, result: &Payload) -> Self {
        let result = HandshakeView(result);
        let info = result
            .server_info_in_meta()
            .or(result.server_info())
            .record();
        let capabilities = result
            .capabilities()
            .record()
            .unwrap_or_else(Payload::object);
        for name in capabilities.keys() {
            if is_empty_json(&capabilities.get_key(&name)) {
                capabilities.set_key(&name, &Payload::object());
            }
        }
        let tasks = match version.is_stateless() {
            true => CapabilitiesView(&capabilities).tasks_extension(),
            false => CapabilitiesView(&capabilities).tool_call_tasks(),
        };
        Self {
            version,
            info: info.unwrap_or_default(),
            capabilities,
            instructions: result.instructions(),
            has_tasks: tasks.is_present(),
        }
    }

    /// As the result of `initialize` has them.
    pub fn to_json(&self) -> Payload {
        object! {
            "protocolVersion" => self.version.name(),
            "serverInfo" => self.info,
            "capabilities" => self.capabilities,
            "instructions" => self.instructions,
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.version == other.version
            && self.info.equals(&other.info)
            && self.capabilities.equals(&other.capabilities)
            && self.instructions == other.instructions
    }
}

pub fn version_named(name: &Payload) -> Option<Version> {
    Version::ALL
        .into_iter()
        .find(|version| name.is(version.name()))
}

/// The newest of a server's revisions that this client speaks.
pub fn best_version(names: &Payload) -> Option<Version> {
    names.items().filter_map(|name| version_named(&name)).max()
}
