//! The rules of all apps together.

use super::claude_code::ClaudeCode;
use super::gemini::GeminiPolicy;
use super::opencode::Opencode;
use super::url_pattern::UrlParts;
use super::zed::Zed;
use crate::config::app::App;
use crate::config::entry::Entry;
use crate::config::json::{JsonObject, Mismatch, Section};
use crate::config::locations::{EntryGroup, Locations};
use crate::config::output::{Checked, Note, Server, ServerLocation};
use crate::config::platform::Platform;
use crate::config::variables::Variables;
use crate::glob;
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Policy<'a> {
    claude_code: ClaudeCode,
    gemini: GeminiPolicy,
    opencode: Opencode,
    zed: Zed<'a>,
    vs_code_bars_servers: bool,
    /// LibreChat's. An empty list allows all.
    allowed_domains: Vec<UrlParts>,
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
    pub fn read(
        root: &JsonObject<'a>,
        locations: &Locations,
        platform: &Platform,
    ) -> Result<Self, Mismatch> {
        // These two use words as plain as `tools` and `agent`, which count only in their own files.
        let nothing = JsonObject::default();
        let root_if_from = |app| match locations.groups.iter().any(|group| group.app == app) {
            true => root,
            false => &nothing,
        };
        let opencode = Opencode::read(root_if_from(App::Opencode))?;
        let zed = root_if_from(App::Zed).read()?;
        let mut claude_code: ClaudeCode = root.read()?;
        claude_code.prepare(&mut Variables::for_rules(platform.variable));
        let gemini = GeminiPolicy::read(root)?;
        let others: OtherApps = root.read()?;
        let domains = others.libre_chat.0.allowed_domains.iter();
        Ok(Self {
            claude_code,
            gemini,
            opencode,
            zed,
            allowed_domains: domains.map(|domain| UrlParts::of(domain)).collect(),
            vs_code_bars_servers: others.vs_code_enabled == Some(false)
                || matches!(others.vs_code_access.as_str(), "none" | "registry"),
            off_in_a_project: locations.off_in_a_project.clone(),
        })
    }

    pub fn apply(&self, name: &str, group: &EntryGroup, mut entry: Entry) -> Checked<Entry> {
        let has_no_tools =
            |server: &Server| server.include_tools.as_ref().is_some_and(Vec::is_empty);
        let had_no_tools = has_no_tools(&entry.server);
        self.claude_code.apply(name, &mut entry);
        let Entry { server, notes, .. } = &mut entry;
        server.disabled |= group.switched_off.iter().any(|other| other == name);
        if self.off_in_a_project.contains(name) && !group.is_of_project && !server.disabled {
            server.disabled = true;
            notes.push(Note::new(
                "is switched off, as it is in one of the file's projects.",
            ));
        }
        match group.app {
            App::Unknown => self.gemini.apply(name, server)?,
            App::Opencode => self.opencode.apply(name, server),
            App::Zed => self.zed.apply(name, server),
            App::VsCode => server.disabled |= self.vs_code_bars_servers,
            App::LibreChat => check_domain(&self.allowed_domains, &server.endpoint)?,
            App::Codex | App::Continue | App::Goose => {}
        }
        if has_no_tools(server) && !had_no_tools {
            notes.push(Note::new(
                "has all its tools switched off by the file's other settings.",
            ));
        }
        glob::drop_repeats(&mut server.exclude_tools);
        Ok(entry)
    }
}

fn check_domain(allowed: &[UrlParts], endpoint: &ServerLocation) -> Checked {
    let ServerLocation::Remote { url, .. } = endpoint else {
        return Ok(());
    };
    let url = UrlParts::of(url);
    let allows = |domain: &UrlParts| {
        let is_parent = domain.host.strip_prefix("*.") == Some(url.host.as_str());
        (is_parent || glob::matches(&domain.host, &url.host))
            && domain.agrees_on_scheme_and_port(&url)
    };
    match allowed.is_empty() || allowed.iter().any(allows) {
        true => Ok(()),
        false => Err("its host is not among the file's \"allowedDomains\".".into()),
    }
}
