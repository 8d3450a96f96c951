//! Gemini CLI: lists of allowed and excluded servers, and excluded tools. Each has an older place at the top.

use crate::config::glob;
use crate::config::json::Section;
use crate::config::output::Server;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GeminiPolicy {
    mcp: Section<ServerLists>,
    #[serde(rename = "allowMCPServers")]
    allowed: Vec<String>,
    #[serde(rename = "excludeMCPServers")]
    excluded: Vec<String>,
    tools: Section<ToolLists>,
    #[serde(rename = "excludeTools")]
    excluded_tools: Vec<String>,
    admin: Section<Admin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ServerLists {
    /// An empty list allows all.
    allowed: Vec<String>,
    excluded: Vec<String>,
    enabled: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolLists {
    exclude: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Admin {
    mcp: Section<ServerLists>,
}

impl GeminiPolicy {
    pub fn apply(&self, name: &str, server: &mut Server) {
        let lists = &self.mcp.0;
        let has = |list: &[String]| list.iter().any(|other| other == name);
        let allows = |list: &[String]| list.is_empty() || has(list);
        let is_allowed = allows(&lists.allowed) && allows(&self.allowed);
        let is_excluded = has(&lists.excluded) || has(&self.excluded);
        let are_all_off = [lists.enabled, self.admin.0.mcp.0.enabled].contains(&Some(false));
        server.disabled |= !is_allowed || is_excluded || are_all_off;

        let in_tools = glob::name_in_tools(name);
        let prefixes = [format!("{in_tools}__"), format!("mcp_{in_tools}_")];
        // A rule with arguments is for Gemini CLI's own shell tool.
        let rules = self.tools.0.exclude.iter().chain(&self.excluded_tools);
        for rule in rules.filter(|rule| !rule.contains('(')) {
            let is_qualified = rule.contains("__") || rule.starts_with("mcp_");
            let tails = prefixes
                .iter()
                .flat_map(|prefix| glob::after_prefix(rule, prefix));
            match is_qualified {
                true => tails.for_each(|tail| server.exclude_tool(tail)),
                false => server.exclude_tool(rule),
            }
        }
    }
}
