//! Gemini CLI: lists of allowed and excluded servers, excluded tools, and a sandbox. Each has an older place at the top.

use crate::config::json::{Json, JsonObject, Mismatch, Section};
use crate::config::output::{Checked, Server, ServerLocation};
use crate::glob;
use serde::Deserialize;

#[derive(Default)]
pub struct GeminiPolicy {
    has_sandbox: bool,
    are_all_off: bool,
    /// A server must be in each.
    allowed: Vec<Vec<String>>,
    excluded: Vec<String>,
    excluded_tools: Vec<ToolRule>,
}

enum ToolRule {
    /// The pattern starts with the server's name.
    Qualified(String),
    ForAnyServer(String),
}

impl ToolRule {
    fn of(pattern: String) -> Self {
        match pattern.contains("__") || pattern.starts_with("mcp_") {
            true => Self::Qualified(pattern),
            false => Self::ForAnyServer(pattern),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GeminiSettings<'a> {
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

impl GeminiPolicy {
    pub fn read(root: &JsonObject) -> Result<Self, Mismatch> {
        let settings: GeminiSettings = root.read()?;
        let has_sandbox = settings.has_sandbox();
        let lists = settings.mcp.0;
        let allowed = [lists.allowed, settings.allowed].into_iter();
        let excluded = lists.excluded.iter().chain(&settings.excluded);
        let mut tools = [settings.tools.0.exclude, settings.excluded_tools].concat();
        // A rule with arguments is for Gemini CLI's own shell tool.
        tools.retain(|rule| !rule.contains('('));
        glob::drop_repeats(&mut tools);
        Ok(Self {
            has_sandbox,
            are_all_off: [lists.enabled, settings.admin.0.mcp.0.enabled].contains(&Some(false)),
            allowed: allowed.filter(|list| !list.is_empty()).collect(),
            excluded: excluded.map(|name| name.trim().into()).collect(),
            excluded_tools: tools.into_iter().map(ToolRule::of).collect(),
        })
    }

    pub fn apply(&self, name: &str, server: &mut Server) -> Checked {
        if matches!(server.endpoint, ServerLocation::Local { .. }) && self.has_sandbox {
            return Err(
                "the file's \"sandbox\" says to run it in one, which this host cannot do.".into(),
            );
        }
        let has_name = |list: &Vec<String>| list.iter().any(|other| other == name);
        let is_allowed = self.allowed.iter().all(has_name);
        let is_excluded = self
            .excluded
            .iter()
            .any(|other| other.eq_ignore_ascii_case(name));
        server.disabled |= !is_allowed || is_excluded || self.are_all_off;

        let in_tools = glob::name_in_tools(name);
        let prefixes = [format!("{in_tools}__"), format!("mcp_{in_tools}_")];
        for rule in &self.excluded_tools {
            match rule {
                ToolRule::ForAnyServer(pattern) => server.exclude_tool(pattern),
                ToolRule::Qualified(pattern) => prefixes
                    .iter()
                    .flat_map(|prefix| glob::after_prefix(pattern, prefix))
                    .for_each(|tail| server.exclude_tool(tail)),
            }
        }
        Ok(())
    }
}

impl GeminiSettings<'_> {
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
