//! Where each app keeps its servers. Nothing else becomes one: a status line and a formatter have a `command` too.

use super::app::App;
use super::entry::Outline;
use super::json::{Json, JsonObject, Mismatch, Section};
use super::recognition::{
    has_opencode_type, is_broken_server, is_goose_server, is_opencode_server, is_remark,
    is_setting, looks_like_server, outline_of,
};
use super::syntax::Syntax;
use serde::Deserialize;

/// Entries that stand together in a file.
pub struct EntryGroup<'a> {
    pub app: App,
    /// An entry of a list has no key.
    pub entries: Vec<(Option<String>, Json<'a>)>,
    /// Whether they belong to one project of Claude Code.
    pub is_of_project: bool,
    /// The names that Claude Code has switched off beside them.
    pub switched_off: Vec<String>,
}

impl<'a> EntryGroup<'a> {
    pub fn new(app: App, entries: Vec<(Option<String>, Json<'a>)>) -> Self {
        Self {
            app,
            entries,
            is_of_project: false,
            switched_off: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct Locations<'a> {
    pub groups: Vec<EntryGroup<'a>>,
    /// Names that a project switches off without having such a server of its own, in order.
    pub off_in_a_project: Vec<String>,
    /// VS Code's lists of `inputs`.
    pub inputs: Vec<Json<'a>>,
    pub repeated_names: Vec<Json<'a>>,
    /// What is wrong with a place where servers belong.
    pub faults: Vec<Mismatch>,
    entry_count: usize,
}

const MAX_ENTRIES: usize = 10_000;
const MAX_REPEATS: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Root<'a> {
    #[serde(borrow, rename = "mcp_servers")]
    codex: Option<Json<'a>>,
    #[serde(rename = "context_servers")]
    zed: Option<Json<'a>>,
    #[serde(rename = "extensions")]
    goose: Option<Json<'a>>,
    #[serde(rename = "mcp")]
    opencode: Option<Json<'a>>,
    #[serde(rename = "projects")]
    claude_code: Option<Json<'a>>,
    experimental: Section<OlderContinue<'a>>,
    /// A workspace of VS Code.
    settings: Section<VsCodeSettings<'a>>,
    /// A dev container.
    customizations: Section<Customizations<'a>>,
    /// These documents have `servers` with a `url`, for another purpose.
    #[serde(alias = "asyncapi", alias = "openrpc")]
    openapi: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OlderContinue<'a> {
    #[serde(borrow, rename = "modelContextProtocolServers")]
    servers: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Customizations<'a> {
    #[serde(borrow)]
    vscode: Section<VsCodeSettings<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VsCodeSettings<'a> {
    #[serde(borrow)]
    mcp: Section<VsCodeFile<'a>>,
    #[serde(rename = "mcp.servers")]
    servers: Option<Json<'a>>,
    #[serde(rename = "mcp.inputs")]
    inputs: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VsCodeFile<'a> {
    #[serde(borrow)]
    servers: Option<Json<'a>>,
    inputs: Option<Json<'a>>,
}

/// The top of a file, or one of Claude Code's projects.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ConfigLevel<'a> {
    #[serde(borrow)]
    mcp_servers: Option<Json<'a>>,
    disabled_mcp_servers: Vec<String>,
    disabled_mcpjson_servers: Vec<String>,
}

impl ConfigLevel<'_> {
    fn switched_off(self) -> Vec<String> {
        [self.disabled_mcp_servers, self.disabled_mcpjson_servers].concat()
    }
}

impl<'a> Locations<'a> {
    /// `object` has the members of `document`, and is empty if that is a list.
    pub fn find(
        document: Json<'a>,
        object: &JsonObject<'a>,
        syntax: Syntax,
    ) -> Result<Self, Mismatch> {
        let mut found = Self::default();
        found.note_repeats(object);
        let root: Root = object.read()?;
        let scope: ConfigLevel = object.read()?;
        let app = match syntax {
            Syntax::Toml => App::Codex,
            Syntax::Yaml if document.is_list() || scope.mcp_servers.is_some_and(Json::is_list) => {
                App::Continue
            }
            Syntax::Yaml if scope.mcp_servers.is_some() => App::LibreChat,
            _ => App::Unknown,
        };
        found.add("mcpServers", scope.mcp_servers, app);
        if let Some(group) = found.groups.first_mut() {
            group.switched_off = scope.switched_off();
        }
        found.add("mcp_servers", root.codex, app);
        found.add("context_servers", root.zed, App::Zed);
        found.add(
            "modelContextProtocolServers",
            root.experimental.0.servers,
            App::Continue,
        );
        if root.openapi.is_none() {
            found.add_vs_code_file(object.read()?);
        }
        for settings in [
            object.read()?,
            root.settings.0,
            root.customizations.0.vscode.0,
        ] {
            found.add("mcp.servers", settings.servers, App::VsCode);
            found.inputs.extend(settings.inputs);
            found.add_mcp_section(settings.mcp.0);
        }
        found.add_matching("mcp", root.opencode, App::Opencode, is_opencode_server);
        found.add_matching("extensions", root.goose, App::Goose, is_goose_server);
        if let Some(projects) = root.claude_code.filter(|projects| projects.is_object()) {
            found.add_projects(projects)?;
        }
        if found.groups.is_empty() && found.faults.is_empty() {
            found.add_rootless(document, app);
        }
        Ok(found)
    }

    pub fn has_too_many(&self) -> bool {
        self.entry_count > MAX_ENTRIES
    }

    fn note_repeats(&mut self, object: &JsonObject<'a>) {
        let room = MAX_REPEATS - self.repeated_names.len();
        self.repeated_names
            .extend(object.repeated_names.iter().take(room));
    }

    fn add(&mut self, key: &'static str, entries: Option<Json<'a>>, app: App) {
        let Some(entries) = entries else { return };
        match self.entries_of(entries) {
            Ok(entries) => self.push(app, entries),
            Err(mismatch) => self.faults.push(mismatch.under(key)),
        }
    }

    /// For a key under which other things stand beside servers, or instead of them.
    fn add_matching(
        &mut self,
        key: &'static str,
        value: Option<Json<'a>>,
        app: App,
        is_server: fn(&Outline) -> bool,
    ) {
        let Some(value) = value.filter(|value| value.is_object() || value.is_list()) else {
            return;
        };
        match self.entries_of(value) {
            Ok(mut entries) => {
                entries.retain(|(_, entry)| {
                    outline_of(*entry).is_some_and(|outline| is_server(&outline))
                });
                if !entries.is_empty() {
                    self.push(app, entries);
                }
            }
            Err(mismatch) => self.faults.push(mismatch.under(key)),
        }
    }

    fn push(&mut self, app: App, mut entries: Vec<(Option<String>, Json<'a>)>) {
        let room = MAX_ENTRIES.saturating_sub(self.entry_count);
        self.entry_count += entries.len();
        entries.truncate(room);
        entries.shrink_to_fit();
        for (_, entry) in &entries {
            self.note_repeats(&entry.object().unwrap_or_default());
        }
        self.groups.push(EntryGroup::new(app, entries));
    }

    fn entries_of(&mut self, group: Json<'a>) -> Result<Vec<(Option<String>, Json<'a>)>, Mismatch> {
        if group.is_list() {
            return Ok(group
                .items()?
                .into_iter()
                .map(|item| (None, item))
                .collect());
        }
        let object = group.object()?;
        self.note_repeats(&object);
        let entries = object
            .members
            .into_iter()
            .filter(|(key, value)| !is_remark(key, *value));
        Ok(entries.map(|(key, value)| (Some(key), value)).collect())
    }

    fn add_vs_code_file(&mut self, file: VsCodeFile<'a>) {
        self.inputs.extend(file.inputs);
        // In opencode's `mcp`, it would be a server that is called "servers".
        let is_one_server =
            |servers: &Json| outline_of(*servers).is_some_and(|outline| outline.kind().is_some());
        self.add(
            "servers",
            file.servers.filter(|servers| !is_one_server(servers)),
            App::VsCode,
        );
    }

    fn add_mcp_section(&mut self, section: VsCodeFile<'a>) {
        let groups_before = self.groups.len();
        self.add_vs_code_file(section);
        if let Some(group) = self.groups.get_mut(groups_before)
            && group
                .entries
                .iter()
                .any(|(_, entry)| has_opencode_type(*entry))
        {
            group.app = App::Opencode;
        }
    }

    fn add_projects(&mut self, projects: Json<'a>) -> Result<(), Mismatch> {
        let projects = projects
            .object()
            .map_err(|mismatch| mismatch.under("projects"))?;
        for (_, project) in projects.members {
            let Section::<ConfigLevel>(project) = project.read()?;
            let groups_before = self.groups.len();
            self.add("mcpServers", project.mcp_servers, App::Unknown);
            let own = self.groups.get_mut(groups_before);
            let mut others = project.switched_off();
            if let Some(group) = own {
                let is_own = |name: &String| {
                    group
                        .entries
                        .iter()
                        .any(|(key, _)| key.as_ref() == Some(name))
                };
                (group.switched_off, others) = others.into_iter().partition(is_own);
                group.is_of_project = true;
            }
            for name in others {
                if let Err(place) = self.off_in_a_project.binary_search(&name) {
                    self.off_in_a_project.insert(place, name);
                }
            }
            if self.off_in_a_project.len() > MAX_ENTRIES {
                return Err(Mismatch::new("names over 10,000 servers").under("projects"));
            }
        }
        Ok(())
    }

    /// One entry, or several, with no key above them to say what they are. All of them must look the part.
    fn add_rootless(&mut self, document: Json<'a>, app: App) {
        // They will be noted again.
        self.repeated_names.clear();
        if looks_like_server(document) {
            return self.push(app, vec![(None, document)]);
        }
        // No app has servers in top-level tables of TOML, and many tools have a `command` in one.
        if app == App::Codex {
            return;
        }
        let Ok(entries) = self.entries_of(document) else {
            return;
        };
        let belongs = |(key, entry): &(Option<String>, Json)| {
            let is_setting = key.as_ref().is_some_and(|key| is_setting(key, *entry));
            !is_setting && (looks_like_server(*entry) || is_broken_server(*entry))
        };
        let has_server = entries.iter().any(|(_, entry)| looks_like_server(*entry));
        if has_server && entries.iter().all(belongs) {
            self.push(app, entries);
        }
    }
}
