//! The config files of other MCP hosts. Nothing here runs a command or reads a file or the environment.

mod entry;
mod mcp_remote;
mod settings;
mod syntax;
mod variables;

use crate::js::collections::{equal, is_list, only_if};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, Result, parse_url};
use crate::{array, error, object, text};
use variables::{Dialect, Variables};

/// Claude Code keeps its history in the same file as its servers, so this is generous.
const MAX_LENGTH: f64 = 16.0 * 1024.0 * 1024.0;

/// Why an entry is left out, as a sentence.
type Checked<T = JsValue> = std::result::Result<T, JsValue>;

struct File {
    document: JsValue,
    variables: JsValue,
    servers: JsValue,
    problems: JsValue,
}

pub fn parse(text: &JsValue, options: &JsValue) -> Result {
    if !text.is_string() {
        return Err(error!(
            Usage,
            "parseConfig() takes the text of a file, as a string."
        ));
    }
    let (servers, problems) = (object! {}, array![]);
    let result = object! { "servers" => servers, "problems" => problems };
    let document = if text.length() > MAX_LENGTH {
        Err(object! { "message" => "This text is over 16 MB, too long for a config file." })
    } else {
        syntax::read(text, &problems)
    };
    match document {
        Ok((document, dialect)) => {
            File {
                document,
                variables: options.get("variables"),
                servers,
                problems,
            }
            .read(dialect);
        }
        Err(problem) => problems.push(&problem),
    }
    Ok(result)
}

impl File {
    fn read(&self, dialect: Dialect) {
        let document = &self.document;
        let vs_code = document.get("settings").or(document);
        let mut groups = vec![
            (document.get("mcpServers"), dialect),
            (document.get("mcp_servers"), dialect),
            (document.get("servers"), Dialect::VsCode),
            (vs_code.get("mcp").get("servers"), Dialect::VsCode),
            (vs_code.get("mcp.servers"), Dialect::VsCode),
            (
                document
                    .get("customizations")
                    .get("vscode")
                    .get("mcp")
                    .get("servers"),
                Dialect::VsCode,
            ),
        ];
        let projects = document.get("projects");
        for project in projects.keys() {
            groups.push((projects.get_key(&project).get("mcpServers"), dialect));
        }
        groups.retain(|(group, _)| group.is_present());
        if groups.is_empty() {
            if entry::is_entry(document) {
                groups.push((array![document], dialect));
            } else if document
                .keys()
                .any(|key| entry::is_entry(&document.get_key(&key)))
            {
                groups.push((document.clone(), dialect));
            } else {
                let message = "No servers were found. Expected \"mcpServers\", \"servers\", [mcp_servers.NAME] or a URL.";
                self.problems.push(&object! { "message" => message });
            }
        }
        for (group, dialect) in &groups {
            self.read_group(group, *dialect);
        }
    }

    fn read_group(&self, group: &JsValue, dialect: Dialect) {
        if !group.is_object() {
            self.problems.push(
                &object! { "message" => "The servers must be an object, with one entry for each name." },
            );
        }
        let unit = group
            .keys()
            .find_map(|key| settings::timeout_unit(&group.get_key(&key)));
        for (position, key) in group.keys().enumerate() {
            let raw = group.get_key(&key);
            // "$schema" and "//" are not servers.
            if !raw.is_record() && key.matches(r"^(\$|//|_comment|inputs$)") {
                continue;
            }
            let name = if is_list(group) {
                self.name_for(&raw, position)
            } else {
                key
            };
            let report = |message: &JsValue, missing: JsValue| {
                let message = text!("Server \"{}\" {}", name, message);
                self.problems.push(
                    &object! { "server" => name, "message" => message, "missing" => missing },
                );
            };
            let variables = Variables::new(&self.variables, dialect);
            let notes = array![];
            let config = entry::read(&raw, &variables, unit, &notes);
            let (missing, earlier) = (variables.missing(), self.servers.get_key(&name));
            match config {
                _ if missing.count() > 0 => {
                    report(
                        &text!(
                            "was left out: no value was given for {}.",
                            missing.joined(", ")
                        ),
                        missing,
                    );
                }
                Err(cause) => report(&text!("was left out: {}", cause), JsValue::UNDEFINED),
                Ok(config) if earlier.is_present() => {
                    if !equal(&earlier, &config) {
                        report(
                            &text!("is defined in more than one place. The first is used."),
                            JsValue::UNDEFINED,
                        );
                    }
                }
                Ok(config) => {
                    if self.is_barred(&name) {
                        config.set("disabled", &true);
                    }
                    self.servers.set_key(&name, &config);
                    notes
                        .items()
                        .for_each(|note| report(&note, JsValue::UNDEFINED));
                }
            }
        }
    }

    /// Gemini CLI can switch servers off from outside their entries.
    fn is_barred(&self, name: &JsValue) -> bool {
        let mcp = self.document.get("mcp");
        let allowed = mcp.get("allowed").or(&self.document.get("allowMCPServers"));
        let excluded = mcp
            .get("excluded")
            .or(&self.document.get("excludeMCPServers"));
        allowed.count() > 0 && !allowed.includes(name)
            || is_list(&excluded) && excluded.includes(name)
    }

    /// For an entry that came without a key.
    fn name_for(&self, raw: &JsValue, position: usize) -> JsValue {
        let host = parse_url(&entry::url_of(raw), &JsValue::UNDEFINED)
            .unwrap_or_default()
            .get("hostname");
        let base = only_if(raw.get("name").has_text(), raw.get("name"))
            .or(&host)
            .or(&"server");
        if self.servers.get_key(&base).is_present() {
            text!("{}-{}", base, position + 1)
        } else {
            base
        }
    }
}
