//! Where each app keeps its servers. Nothing else becomes one: a status line and a formatter have a `command` too.

use super::app::App;
use super::entry::Outline;
use super::json::{Json, JsonObject, Mismatch};
use super::recognition::{
    Likeness, has_opencode_type, is_goose_server, is_opencode_server, is_remark, is_setting,
    kind_of, likeness, outline_of,
};
use super::syntax::Syntax;
use serde::Deserialize;
use std::collections::BTreeSet;

/// An entry of a list has no key.
type KeyedEntries<'a> = Vec<(Option<String>, Json<'a>)>;

/// Entries that stand together in a file.
pub struct EntryGroup<'a> {
    pub app: App,
    pub entries: KeyedEntries<'a>,
    /// Whether they belong to one project of Claude Code.
    pub is_of_project: bool,
    /// The names that Claude Code has switched off beside them.
    pub switched_off: Vec<String>,
}

impl<'a> EntryGroup<'a> {
    pub fn new(app: App, entries: KeyedEntries<'a>) -> Self {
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
    /// Names that a project switches off without having such a server of its own.
    pub off_in_a_project: BTreeSet<String>,
    /// VS Code's lists of `inputs`.
    pub inputs: Vec<Json<'a>>,
    pub repeated_names: Vec<Json<'a>>,
    /// What is wrong with a place where servers belong.
    pub faults: Vec<Mismatch>,
    entry_count: usize,
}

const MAX_ENTRIES: usize = 10_000;
const MAX_REPEATS: usize = 20;

/// These documents have `servers` with a `url`, for another purpose.
#[derive(Deserialize)]
struct ApiDescription<'a> {
    #[serde(borrow, alias = "asyncapi", alias = "openrpc")]
    openapi: Option<Json<'a>>,
}

/// At the top of a file, or in one of Claude Code's projects.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SwitchedOff {
    disabled_mcp_servers: Vec<String>,
    disabled_mcpjson_servers: Vec<String>,
}

fn switched_off_in(holder: &JsonObject) -> Result<Vec<String>, Mismatch> {
    let lists: SwitchedOff = holder.read()?;
    Ok([lists.disabled_mcp_servers, lists.disabled_mcpjson_servers].concat())
}

impl<'a> Locations<'a> {
    /// `root` has the members of `document`, and is empty if that is a list.
    pub fn find(
        document: Json<'a>,
        root: &JsonObject<'a>,
        syntax: Syntax,
    ) -> Result<Self, Mismatch> {
        let api: ApiDescription = root.read()?;
        let older_continue = root.section("experimental")?;
        let vs_code_workspace = root.section("settings")?;
        let dev_container = root.section("customizations")?.section("vscode")?;
        let switched_off = switched_off_in(root)?;
        let servers = root.get("mcpServers");
        let app = match syntax {
            Syntax::Toml => App::Codex,
            Syntax::Yaml if document.is_list() || servers.is_some_and(Json::is_list) => {
                App::Continue
            }
            Syntax::Yaml if servers.is_some() => App::LibreChat,
            _ => App::Unknown,
        };

        let mut found = Self::default();
        found.note_repeats(root);
        if let Some(group) = found.add(root, "mcpServers", app) {
            group.switched_off = switched_off;
        }
        found.add(root, "mcp_servers", app);
        found.add(root, "context_servers", App::Zed);
        found.add(
            &older_continue,
            "modelContextProtocolServers",
            App::Continue,
        );
        if api.openapi.is_none() {
            found.add_vs_code_file(root);
        }
        for settings in [root, &vs_code_workspace, &dev_container] {
            found.add(settings, "mcp.servers", App::VsCode);
            found.inputs.extend(settings.get("mcp.inputs"));
            if let Some(group) = found.add_vs_code_file(&settings.section("mcp")?)
                && group
                    .entries
                    .iter()
                    .any(|(_, entry)| has_opencode_type(*entry))
            {
                group.app = App::Opencode;
            }
        }
        found.add_matching(root, "mcp", App::Opencode, is_opencode_server);
        found.add_matching(root, "extensions", App::Goose, is_goose_server);
        for (_, project) in root.section("projects")?.members {
            found.add_project(&project.section()?)?;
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

    /// Returns the new group, if there is one under `key`.
    fn add(
        &mut self,
        holder: &JsonObject<'a>,
        key: &'static str,
        app: App,
    ) -> Option<&mut EntryGroup<'a>> {
        let entries = self.entries_or_fault(holder.get(key)?, key)?;
        self.push(app, entries);
        self.groups.last_mut()
    }

    /// For a key under which other things stand beside servers, or instead of them.
    fn add_matching(
        &mut self,
        holder: &JsonObject<'a>,
        key: &'static str,
        app: App,
        is_server: fn(&Outline) -> bool,
    ) {
        let is_group = |value: &Json| value.is_object() || value.is_list();
        let Some(group) = holder.get(key).filter(is_group) else {
            return;
        };
        let mut entries = self.entries_or_fault(group, key).unwrap_or_default();
        entries.retain(|(_, entry)| outline_of(*entry).is_some_and(|outline| is_server(&outline)));
        if !entries.is_empty() {
            self.push(app, entries);
        }
    }

    fn entries_or_fault(&mut self, group: Json<'a>, key: &'static str) -> Option<KeyedEntries<'a>> {
        let entries = self.entries_of(group);
        if let Err(mismatch) = &entries {
            self.faults.push(mismatch.under(key));
        }
        entries.ok()
    }

    fn push(&mut self, app: App, mut entries: KeyedEntries<'a>) {
        let room = MAX_ENTRIES.saturating_sub(self.entry_count);
        self.entry_count += entries.len();
        entries.truncate(room);
        entries.shrink_to_fit();
        for (_, entry) in &entries {
            self.note_repeats(&entry.object().unwrap_or_default());
        }
        self.groups.push(EntryGroup::new(app, entries));
    }

    fn entries_of(&mut self, group: Json<'a>) -> Result<KeyedEntries<'a>, Mismatch> {
        if group.is_list() {
            let items = group.items()?.into_iter();
            return Ok(items.map(|item| (None, item)).collect());
        }
        let object = group.object()?;
        self.note_repeats(&object);
        let entries = object
            .members
            .into_iter()
            .filter(|(key, value)| !is_remark(key, *value));
        Ok(entries.map(|(key, value)| (Some(key), value)).collect())
    }

    fn add_vs_code_file(&mut self, file: &JsonObject<'a>) -> Option<&mut EntryGroup<'a>> {
        self.inputs.extend(file.get("inputs"));
        // In opencode's `mcp`, it would be a server that is called "servers".
        if kind_of(file.get("servers")?).is_some() {
            return None;
        }
        self.add(file, "servers", App::VsCode)
    }

    /// One of Claude Code's.
    fn add_project(&mut self, project: &JsonObject<'a>) -> Result<(), Mismatch> {
        let mut others = switched_off_in(project)?;
        if let Some(group) = self.add(project, "mcpServers", App::Unknown) {
            let keys = || group.entries.iter().flat_map(|(key, _)| key);
            let is_own = |name: &String| keys().any(|key| key == name);
            (group.switched_off, others) = others.into_iter().partition(is_own);
            group.is_of_project = true;
        }
        self.off_in_a_project.extend(others);
        if self.off_in_a_project.len() > MAX_ENTRIES {
            return Err(Mismatch::new("names over 10,000 servers").under("projects"));
        }
        Ok(())
    }

    /// One entry, or several, with no key above them to say what they are. All of them must look the part.
    fn add_rootless(&mut self, document: Json<'a>, app: App) {
        // They will be noted again.
        self.repeated_names.clear();
        if likeness(document) == Likeness::Server {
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
            !is_setting && likeness(*entry) != Likeness::Other
        };
        let is_server = |(_, entry): &(_, Json)| likeness(*entry) == Likeness::Server;
        if entries.iter().any(is_server) && entries.iter().all(belongs) {
            self.push(app, entries);
        }
    }
}
