//! Claude Code: lists of allowed and denied servers, and denied tools.

use super::url_pattern::UrlParts;
use crate::config::entry::Entry;
use crate::config::glob;
use crate::config::json::Section;
use crate::config::output::ServerLocation;
use crate::config::variables::Variables;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClaudeCode {
    /// An empty list allows none.
    allowed_mcp_servers: Option<Vec<ServerRule>>,
    denied_mcp_servers: Vec<ServerRule>,
    permissions: Section<Permissions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Permissions {
    deny: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ServerRule {
    server_name: Option<String>,
    server_command: Option<Vec<String>>,
    server_url: Option<String>,
}

impl ServerRule {
    fn has_name(&self, name: &str) -> bool {
        self.server_name.as_deref() == Some(name)
    }

    fn has_address(&self, entry: &Entry) -> bool {
        let has_url = match (&self.server_url, &entry.server.endpoint) {
            (Some(pattern), ServerLocation::Remote { url, .. }) => {
                UrlParts::of(pattern).matches(&UrlParts::of(url))
            }
            _ => false,
        };
        has_url
            || self
                .server_command
                .as_ref()
                .is_some_and(|words| !words.is_empty() && *words == entry.command_line)
    }

    fn is_for_kind_of(&self, entry: &Entry) -> bool {
        match entry.command_line.is_empty() {
            true => self.server_url.is_some(),
            false => self.server_command.is_some(),
        }
    }
}

impl ClaudeCode {
    /// A rule and a server match by what their placeholders stand for.
    pub fn fill_in(&mut self, variables: &mut Variables) {
        let allowed = self.allowed_mcp_servers.iter_mut().flatten();
        for rule in allowed.chain(&mut self.denied_mcp_servers) {
            let words = rule.server_command.iter_mut().flatten();
            words
                .chain(&mut rule.server_url)
                .for_each(|text| variables.expand_if_known(text));
        }
    }

    pub fn apply(&self, name: &str, entry: &mut Entry) {
        entry.server.disabled |= !self.admits(name, entry);

        let whole_server = format!("mcp__{}", glob::name_in_tools(name));
        let prefix = format!("{whole_server}__");
        for rule in &self.permissions.0.deny {
            // A rule for some arguments cannot be followed, so it counts for the whole tool.
            let rule = rule.split('(').next().unwrap_or(rule);
            let tails = if rule == whole_server {
                vec!["*"]
            } else {
                glob::after_prefix(rule, &prefix)
            };
            tails
                .into_iter()
                .for_each(|tail| entry.server.exclude_tool(tail));
        }
    }

    fn admits(&self, name: &str, entry: &Entry) -> bool {
        if self
            .denied_mcp_servers
            .iter()
            .any(|rule| rule.has_name(name) || rule.has_address(entry))
        {
            return false;
        }
        let Some(allowed) = &self.allowed_mcp_servers else {
            return true;
        };
        // A name is enough only while the list has no address for that kind of server.
        match allowed.iter().any(|rule| rule.is_for_kind_of(entry)) {
            true => allowed.iter().any(|rule| rule.has_address(entry)),
            false => allowed.iter().any(|rule| rule.has_name(name)),
        }
    }
}
