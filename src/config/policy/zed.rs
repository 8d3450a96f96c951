//! Zed: the tools of the agent's default profile, denied tools, and settings for all servers.

use crate::config::entry::{Unit, milliseconds};
use crate::config::json::{Json, Members, Section};
use crate::config::output::Server;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Zed<'a> {
    disable_ai: bool,
    #[serde(borrow)]
    context_server_timeout: Option<Json<'a>>,
    agent: Section<Agent>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Agent {
    default_profile: Option<String>,
    profiles: Members<Profile>,
    tool_permissions: Section<ToolPermissions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    enable_all_context_servers: Option<bool>,
    context_servers: Members<Switches>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Switches {
    enabled: Option<bool>,
    tools: Members<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolPermissions {
    default: String,
    /// A server's tool is `mcp:server:tool`.
    tools: Members<ToolPermission>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolPermission {
    default: String,
}

/// The one profile that has all servers' tools unless it says otherwise.
const WRITE_PROFILE: &str = "write";

impl Zed<'_> {
    pub fn apply(&self, name: &str, server: &mut Server) {
        server.disabled |= self.disable_ai;
        let timeout_of_all = self
            .context_server_timeout
            .and_then(|seconds| milliseconds(seconds, Unit::Seconds));
        server.timeout = server.timeout.or(timeout_of_all);

        let agent = &self.agent.0;
        let profile_name = agent.default_profile.as_deref().unwrap_or(WRITE_PROFILE);
        if let Some(profile) = agent.profiles.get(profile_name) {
            let enables_all = profile
                .enable_all_context_servers
                .unwrap_or(profile_name == WRITE_PROFILE);
            apply_profile(profile.context_servers.get(name), enables_all, server);
        }
        agent.tool_permissions.0.apply(name, server);
    }
}

impl ToolPermissions {
    fn apply(&self, name: &str, server: &mut Server) {
        let prefix = format!("mcp:{name}:");
        let mut permitted = Vec::new();
        for (key, permission) in &self.tools.0 {
            match (key.strip_prefix(&prefix), permission.default.as_str()) {
                (None, _) | (_, "") => {}
                (Some(tool), "deny") => server.exclude_tool(tool),
                (Some(tool), _) => permitted.push(tool.into()),
            }
        }
        if self.default == "deny" {
            server.limit_tools_to(permitted);
        }
    }
}

fn apply_profile(switches: Option<&Switches>, enables_all: bool, server: &mut Server) {
    let tools = switches.iter().flat_map(|switches| &switches.tools.0);
    match switches.and_then(|switches| switches.enabled) {
        Some(true) => {}
        Some(false) => server.limit_tools_to(Vec::new()),
        None if enables_all => tools
            .filter(|(_, is_on)| !is_on)
            .for_each(|(tool, _)| server.exclude_tool(tool)),
        None => server.limit_tools_to(
            tools
                .filter(|(_, is_on)| *is_on)
                .map(|(tool, _)| tool.clone())
                .collect(),
        ),
    }
}
