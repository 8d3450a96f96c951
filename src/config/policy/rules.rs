//! The rules of all apps together.

use super::claude_code::ClaudeCode;
use super::gemini::GeminiPolicy;
use super::opencode::Opencode;
use super::url_pattern::UrlParts;
use super::zed::Zed;
use crate::config::app::App;
use crate::config::entry::Entry;
use crate::config::glob;
use crate::config::json::{JsonObject, Mismatch, Section};
use crate::config::locations::{EntryGroup, Locations};
use crate::config::output::{Checked, ServerLocation};
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Policy<'a> {
    claude_code: ClaudeCode,
    gemini: GeminiPolicy,
    opencode: Opencode<'a>,
    zed: Zed<'a>,
    others: OtherApps,
    off_in_a_project: BTreeSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OtherApps {
    #[serde(rename = "chat.mcp.access")]
    vs_code_access: String,
    #[serde(rename = "chat.mcp.enabled")]
    vs_code_enabled: Option<bool>,
    #[serde(rename = "mcpSettings")]
    libre_chat: Section<LibreChatSettings>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LibreChatSettings {
    allowed_domains: Vec<String>,
}

impl<'a> Policy<'a> {
    pub fn read(root: &JsonObject<'a>, locations: &Locations) -> Result<Self, Mismatch> {
        let is_from = |app| locations.groups.iter().any(|group| group.app == app);
        Ok(Self {
            claude_code: root.read()?,
            gemini: root.read()?,
            // These two use words as plain as `tools` and `agent`.
            opencode: if is_from(App::Opencode) {
                root.read()?
            } else {
                Opencode::default()
            },
            zed: if is_from(App::Zed) {
                root.read()?
            } else {
                Zed::default()
            },
            others: root.read()?,
            off_in_a_project: locations.off_in_a_project.clone(),
        })
    }

    pub fn apply(&self, name: &str, group: &EntryGroup, entry: &mut Entry) -> Checked {
        let had_no_tools = entry
            .server
            .include_tools
            .as_ref()
            .is_some_and(Vec::is_empty);
        self.claude_code.apply(name, entry);
        entry.server.disabled |= group.switched_off.iter().any(|other| other == name);
        if !group.is_of_project && self.off_in_a_project.contains(name) && !entry.server.disabled {
            entry.server.disabled = true;
            entry
                .notes
                .push("is switched off, as it is in one of the file's projects.".into());
        }
        match group.app {
            App::Unknown => self.gemini.apply(name, &mut entry.server),
            App::Opencode => self.opencode.apply(name, &mut entry.server)?,
            App::Zed => self.zed.apply(name, &mut entry.server),
            App::VsCode => entry.server.disabled |= self.others.vs_code_bars_servers(),
            App::LibreChat => self.others.libre_chat.0.check(&entry.server.endpoint)?,
            App::Codex | App::Continue | App::Goose => {}
        }
        if !had_no_tools
            && entry
                .server
                .include_tools
                .as_ref()
                .is_some_and(Vec::is_empty)
        {
            entry
                .notes
                .push("has all its tools switched off by the file's other settings.".into());
        }
        Ok(())
    }
}

impl OtherApps {
    fn vs_code_bars_servers(&self) -> bool {
        self.vs_code_enabled == Some(false)
            || matches!(self.vs_code_access.as_str(), "none" | "registry")
    }
}

impl LibreChatSettings {
    fn check(&self, endpoint: &ServerLocation) -> Checked {
        let ServerLocation::Remote { url, .. } = endpoint else {
            return Ok(());
        };
        let url = UrlParts::of(url);
        let allows = |domain: &String| {
            let domain = UrlParts::of(domain);
            let is_parent = domain.host.strip_prefix("*.") == Some(url.host.as_str());
            domain.agrees_on_scheme_and_port(&url)
                && (is_parent || glob::matches(&domain.host, &url.host))
        };
        match self.allowed_domains.is_empty() || self.allowed_domains.iter().any(allows) {
            true => Ok(()),
            false => Err("its host is not among the file's \"allowedDomains\".".into()),
        }
    }
}
