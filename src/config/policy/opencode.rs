//! opencode: its rules have patterns for `server_tool`, and the last one that matches decides.

use crate::config::json::{Json, JsonObject, Members, Mismatch, Section};
use crate::config::output::Server;
use crate::glob;
use serde::Deserialize;

/// The rules of the file, of its default agent and of `experimental`. Each only narrows the others.
#[derive(Default)]
pub struct Opencode(Vec<Rules>);

#[derive(Default)]
struct Rules {
    permissions: Vec<Rule>,
    tool_policies: Vec<Rule>,
    /// Each pattern ends with a space, which marks the end of a name.
    server_policies: Vec<Rule>,
}

/// A pattern, and whether what it matches is allowed.
type Rule = (String, bool);

/// Version 1 writes `tools`, `permission` and `agent`. Version 2 writes `permissions`, `policies` and `agents`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OpencodeSettings<'a> {
    tools: Section<Members<bool>>,
    /// One action for all tools, or an action for each pattern.
    #[serde(borrow)]
    permission: Option<Json<'a>>,
    permissions: Vec<Statement>,
    policies: Vec<Statement>,
    default_agent: Option<String>,
    agent: Members<Json<'a>>,
    agents: Members<Json<'a>>,
    experimental: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Statement {
    action: String,
    resource: String,
    effect: String,
}

impl Opencode {
    pub fn read(root: &JsonObject) -> Result<Self, Mismatch> {
        let file: OpencodeSettings = root.read()?;
        let agent = file.default_agent.as_deref().unwrap_or("build");
        let parts = [
            file.agent.get(agent),
            file.agents.get(agent),
            file.experimental.as_ref(),
        ];
        let mut all = Vec::new();
        for part in parts.into_iter().flatten() {
            all.push(Rules::of(&part.object()?.read()?)?);
        }
        all.push(Rules::of(&file)?);
        Ok(Self(all))
    }

    pub fn apply(&self, name: &str, server: &mut Server) {
        for rules in &self.0 {
            filter_tools(&rules.permissions, name, server);
            filter_tools(&rules.tool_policies, name, server);
            let mut policies = rules.server_policies.iter();
            let deciding = policies.rfind(|(pattern, _)| matches_server(pattern, name));
            server.disabled |= deciding.is_some_and(|(_, is_allowed)| !is_allowed);
        }
    }
}

impl Rules {
    fn of(settings: &OpencodeSettings) -> Result<Self, Mismatch> {
        let mut rules = Self {
            permissions: settings.permissions()?,
            ..Self::default()
        };
        for statement in &settings.policies {
            let (resource, is_allowed) = (&statement.resource, statement.effect != "deny");
            let (tool, target) = resource.split_once(':').unwrap_or((resource, "*"));
            match statement.action.as_str() {
                "mcp.use" => rules
                    .server_policies
                    .push((format!("{resource} "), is_allowed)),
                "tool.use" | "permission" if covers_calls(target) => {
                    rules.tool_policies.push((tool.into(), is_allowed));
                }
                _ => {}
            }
        }
        Ok(rules)
    }
}

impl OpencodeSettings<'_> {
    fn permissions(&self) -> Result<Vec<Rule>, Mismatch> {
        let Section(Members(tools)) = &self.tools;
        let mut rules = tools.clone();
        match self.permission {
            Some(table) if table.is_object() => {
                let actions: Members<Json> = table.read_under("permission")?;
                for (pattern, action) in actions.0 {
                    rules.push((pattern, !denies(action)));
                }
            }
            Some(action) if denies(action) => rules.push(("*".into(), false)),
            _ => {}
        }
        for statement in &self.permissions {
            if covers_calls(&statement.resource) {
                rules.push((statement.action.clone(), statement.effect != "deny"));
            }
        }
        Ok(rules)
    }
}

/// A rule for some paths or commands is about opencode's own tools.
fn covers_calls(resource: &str) -> bool {
    resource.bytes().all(|byte| byte == b'*')
}

/// Unlike `glob::matches`, this knows `?`.
fn matches_server(pattern: &str, name: &str) -> bool {
    let is_rest_empty = |rest: &&str| rest.trim_start_matches('*') == " ";
    glob::after_prefix(pattern, name).iter().any(is_rest_empty)
}

/// An action may be an object, with an action for each pattern of arguments. Any "deny" there counts for the tool.
fn denies(action: Json) -> bool {
    action.source().contains("\"deny\"")
}

/// Where two lists cannot say the same as the rules, they allow less.
fn filter_tools(rules: &[Rule], name: &str, server: &mut Server) {
    let mut only: Option<Vec<String>> = None;
    let mut except: Vec<String> = Vec::new();
    let prefix = format!("{}_", glob::name_in_tools(name));
    for (pattern, is_allowed) in rules {
        // Its manual also switches a whole server by its bare name.
        let pattern = if pattern == name { "*" } else { pattern };
        for tail in glob::after_prefix(pattern, &prefix) {
            if tail == "*" {
                only = (!is_allowed).then(Vec::new);
                except.clear();
            } else if *is_allowed {
                except.retain(|other| !glob::matches(tail, other));
                only.iter_mut().for_each(|only| only.push(tail.into()));
            } else {
                except.push(tail.replace('?', "*"));
            }
        }
    }
    if let Some(only) = only {
        server.limit_tools_to(only);
    }
    for pattern in &except {
        server.exclude_tool(pattern);
    }
}
