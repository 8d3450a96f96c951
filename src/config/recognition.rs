//! Telling a server from any other setting that has a command or a URL.

use super::entry::{self, Outline};
use super::json::Json;
use super::registry::Listing;

pub fn outline_of(entry: Json) -> Option<Outline> {
    entry::flatten(entry).ok()?.read().ok()
}

pub fn kind_of(entry: Json) -> Option<String> {
    outline_of(entry)?.kind()
}

/// `$schema` and `//` are not servers.
pub fn is_remark(key: &str, value: Json) -> bool {
    let is_odd_name = key == "inputs"
        || ["$", "//", "_comment"]
            .iter()
            .any(|start| key.starts_with(start));
    is_odd_name && !value.is_object()
}

/// An entry with only `enabled` switches a server that is defined elsewhere.
pub fn is_opencode_server(outline: &Outline) -> bool {
    outline.has_address() || outline.kind().is_some_and(|kind| is_transport(&kind))
}

/// opencode 2 keeps its servers under `mcp.servers`, as VS Code does, which has other names for the types.
pub fn has_opencode_type(entry: Json) -> bool {
    matches!(kind_of(entry).as_deref(), Some("local" | "remote"))
}

/// Goose's other extensions are built into it.
pub fn is_goose_server(outline: &Outline) -> bool {
    matches!(
        outline.kind().as_deref(),
        Some("stdio" | "sse" | "streamable_http")
    )
}

fn is_transport(kind: &str) -> bool {
    let kind = kind.to_ascii_lowercase().replace(['-', '_'], "");
    [
        "stdio",
        "local",
        "remote",
        "http",
        "sse",
        "streamablehttp",
        "ws",
        "websocket",
        "mcp",
        "url",
    ]
    .contains(&kind.as_str())
}

/// A server may have a setting's name, if its `type` says that it is one.
pub fn is_setting(key: &str, entry: Json) -> bool {
    is_name_of_setting(key) && !kind_of(entry).is_some_and(|kind| is_transport(&kind))
}

/// Settings that hold a command or a URL, in the files that also hold servers.
fn is_name_of_setting(key: &str) -> bool {
    let key = key.to_ascii_lowercase().replace(['-', '_'], "");
    let names = [
        "bugs",
        "build",
        "editor",
        "external",
        "filesuggestion",
        "hooks",
        "lsp",
        "notify",
        "repository",
        "statusline",
    ];
    names.contains(&key.as_str())
        || key.ends_with("formatter")
        || key.ends_with("linter")
        || key.ends_with("statusline")
}

/// Key bindings, tasks and language servers have `command` and `args` too.
const KEYS_OF_OTHER_PROGRAMS: [&str; 7] = [
    "key",
    "label",
    "extensionToLanguage",
    "fileExtensions",
    "filetypes",
    "languages",
    "rootPatterns",
];
const KEYS_OF_SERVERS: [&str; 8] = [
    "bearer_token_env_var",
    "http_headers",
    "args",
    "env",
    "headers",
    "httpUrl",
    "serverUrl",
    "autoApprove",
];
const KEYS_OF_ANYTHING: [&str; 17] = [
    "alwaysAllow",
    "auth",
    "command",
    "cwd",
    "description",
    "disabled",
    "disabledTools",
    "enabled",
    "excludeTools",
    "includeTools",
    "name",
    "oauth",
    "timeout",
    "tools",
    "transport",
    "trust",
    "url",
];

#[derive(PartialEq)]
pub enum Likeness {
    Server,
    /// One with a misspelt `command` is reported, and does not cost its neighbours.
    BrokenServer,
    Other,
}

pub fn likeness(entry: Json) -> Likeness {
    let object = entry::flatten(entry).unwrap_or_default();
    let outline: Outline = object.read().unwrap_or_default();
    let has_server_key = object.has_any(&KEYS_OF_SERVERS);
    let has_fitting_keys = match outline.kind() {
        Some(kind) => is_transport(&kind),
        None if !outline.has_address() => has_server_key,
        None if object.has_any(&KEYS_OF_OTHER_PROGRAMS) => false,
        None => has_server_key || object.keys().all(|key| KEYS_OF_ANYTHING.contains(&key)),
    };
    match has_fitting_keys {
        _ if Listing::of(&object).is_some() => Likeness::Server,
        true if outline.has_address() => Likeness::Server,
        true => Likeness::BrokenServer,
        false => Likeness::Other,
    }
}
