//! Claude Code: lists of allowed and denied servers, and denied tools.

use super::url_pattern::UrlParts;
use crate::config::entry::Entry;
use crate::config::json::Section;
use crate::config::output::ServerLocation;
use crate::config::variables::Variables;
use crate::glob;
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
    /// `server_url`, once its placeholders are filled in.
    #[serde(skip)]
    url_pattern: Option<UrlParts>,
}

impl ServerRule {
    fn has_name(&self, name: &str) -> bool {
        self.server_name.as_deref() == Some(name)
    }

    /// `url` is the entry's.
    fn has_address(&self, entry: &Entry, url: Option<&UrlParts>) -> bool {
        let urls = self.url_pattern.as_ref().zip(url);
        let has_url = urls.is_some_and(|(pattern, url)| pattern.matches(url));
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
    /// Takes each rule apart, once for all servers. A rule and a server match by what their placeholders stand for.
    pub fn prepare(&mut self, variables: &mut Variables) {
        let allowed = self.allowed_mcp_servers.iter_mut().flatten();
        for rule in allowed.chain(&mut self.denied_mcp_servers) {
            let words = rule.server_command.iter_mut().flatten();
            words
                .chain(&mut rule.server_url)
                .for_each(|text| variables.expand_if_known(text));
            rule.url_pattern = rule.server_url.as_deref().map(UrlParts::of);
        }
        for rule in &mut self.permissions.0.deny {
            // A rule for some arguments cannot be followed, so it counts for the whole tool.
            rule.truncate(rule.find('(').unwrap_or(rule.len()));
        }
        glob::drop_repeats(&mut self.permissions.0.deny);
    }

    pub fn apply(&self, name: &str, entry: &mut Entry) {
        entry.server.disabled |= !self.admits(name, entry);

        let whole_server = format!("mcp__{}", glob::name_in_tools(name));
        let prefix = format!("{whole_server}__");
        for rule in &self.permissions.0.deny {
            let tails = if *rule == whole_server {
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
        let url = match &entry.server.endpoint {
            ServerLocation::Remote { url, .. } => Some(UrlParts::of(url)),
            ServerLocation::Local { .. } => None,
        };
        let has_address = |rule: &ServerRule| rule.has_address(entry, url.as_ref());
        if self
            .denied_mcp_servers
            .iter()
            .any(|rule| rule.has_name(name) || has_address(rule))
        {
            return false;
        }
        let Some(allowed) = &self.allowed_mcp_servers else {
            return true;
        };
        // A name is enough only while the list has no address for that kind of server.
        match allowed.iter().any(|rule| rule.is_for_kind_of(entry)) {
            true => allowed.iter().any(has_address),
            false => allowed.iter().any(|rule| rule.has_name(name)),
        }
    }
}
