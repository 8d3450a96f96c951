//! Whether a server is on, and which of its tools are. Approval and trust are never read from a file.

use crate::config::json::{Json, Members, Section};
use crate::config::output::{Checked, Server};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EntrySettings<'a> {
    disabled: bool,
    enabled: Option<bool>,
    #[serde(rename = "isActive", alias = "active")]
    is_active: Option<bool>,
    /// LibreChat: `false` connects only when the server is needed.
    startup: Option<bool>,

    /// Copilot CLI has a list of names here, and Codex a table with settings for each tool.
    #[serde(borrow)]
    tools: Option<Json<'a>>,
    #[serde(rename = "includeTools")]
    include_tools: Option<Vec<String>>,
    enabled_tools: Option<Vec<String>>,
    /// Not an alias, since a file that several apps share may have both spellings.
    #[serde(rename = "enabledTools")]
    enabled_tools_in_camel_case: Option<Vec<String>>,
    #[serde(alias = "allowedTools")]
    allowed_tools: Option<Vec<String>>,
    /// Goose: an empty list means all.
    available_tools: Vec<String>,

    #[serde(rename = "excludeTools")]
    exclude_tools: Vec<String>,
    disabled_tools: Vec<String>,
    #[serde(rename = "disabledTools")]
    disabled_tools_in_camel_case: Vec<String>,
    #[serde(alias = "blockedTools")]
    blocked_tools: Vec<String>,

    /// Anthropic's API.
    tool_configuration: Section<Switch>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Switch {
    enabled: Option<bool>,
    allowed_tools: Option<Vec<String>>,
}

impl EntrySettings<'_> {
    pub fn apply(self, server: &mut Server) -> Checked {
        let configuration = self.tool_configuration.0;
        let switches = [self.enabled, self.is_active, configuration.enabled];
        server.disabled = self.disabled || switches.contains(&Some(false));
        server.lazy = self.startup == Some(false);

        let mut listed = None;
        match self.tools {
            Some(table) if table.is_object() => exclude_switched_off(table, server)?,
            Some(list) => listed = Some(list.read_under("tools")?),
            None => {}
        }
        let available = (!self.available_tools.is_empty()).then_some(self.available_tools);
        let limits = [
            listed,
            self.include_tools,
            self.enabled_tools,
            self.enabled_tools_in_camel_case,
            self.allowed_tools,
            configuration.allowed_tools,
            available,
        ];
        for list in limits.iter().flatten() {
            // Gemini CLI allows `name(arguments)` here, and ignores the arguments.
            let bare = names(list).map(|name| name.split('(').next().unwrap_or(name).into());
            server.limit_tools_to(bare.collect());
        }
        for list in [
            self.exclude_tools,
            self.disabled_tools,
            self.disabled_tools_in_camel_case,
            self.blocked_tools,
        ] {
            names(&list).for_each(|name| server.exclude_tool(name));
        }
        Ok(())
    }
}

fn exclude_switched_off(table: Json, server: &mut Server) -> Checked {
    let tools: Members<Json> = table.read_under("tools")?;
    for (name, setting) in tools.0 {
        let Section(Switch { enabled, .. }) = setting.read()?;
        if enabled.or(setting.flag()) == Some(false) {
            server.exclude_tool(&name);
        }
    }
    Ok(())
}

/// One string may hold several names, between commas.
fn names(list: &[String]) -> impl Iterator<Item = &str> {
    let names = list.iter().flat_map(|item| item.split(','));
    names.map(str::trim).filter(|name| !name.is_empty())
}
