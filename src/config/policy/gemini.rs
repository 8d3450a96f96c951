//! Gemini CLI: lists of allowed and excluded servers, excluded tools, and a sandbox. Each has an older place at the top.

use crate::config::glob;
use crate::config::json::{Json, Section};
use crate::config::output::{Checked, Server, ServerLocation};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GeminiPolicy<'a> {
    mcp: Section<ServerLists>,
    #[serde(rename = "allowMCPServers")]
    allowed: Vec<String>,
    #[serde(rename = "excludeMCPServers")]
    excluded: Vec<String>,
    #[serde(borrow)]
    tools: Section<ToolSettings<'a>>,
    sandbox: Option<Json<'a>>,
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
struct ToolSettings<'a> {
    exclude: Vec<String>,
    #[serde(borrow)]
    sandbox: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Admin {
    mcp: Section<ServerLists>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sandbox {
    enabled: bool,
}

impl GeminiPolicy<'_> {
    pub fn apply(&self, name: &str, server: &mut Server) -> Checked {
        if matches!(server.endpoint, ServerLocation::Local { .. }) && self.has_sandbox() {
            return Err(
                "the file's \"sandbox\" says to run it in one, which this host cannot do.".into(),
            );
        }
        let lists = &self.mcp.0;
        let has = |list: &[String]| list.iter().any(|other| other == name);
        let allows = |list: &[String]| list.is_empty() || has(list);
        let is_allowed = allows(&lists.allowed) && allows(&self.allowed);
        let mut excluded = lists.excluded.iter().chain(&self.excluded);
        let is_excluded = excluded.any(|other| other.trim().eq_ignore_ascii_case(name));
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
        Ok(())
    }

    /// Gemini CLI runs itself in it, with the programs that it starts.
    fn has_sandbox(&self) -> bool {
        // An object at the top is Claude Code's, which confines only its own shell.
        let older = self.sandbox.filter(|setting| !setting.is_object());
        let Some(setting) = self.tools.0.sandbox.or(older) else {
            return false;
        };
        match setting.read() {
            Ok(Sandbox { enabled }) => enabled,
            Err(_) => setting.is_set(),
        }
    }
}
