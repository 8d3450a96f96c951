//! opencode: its rules have patterns for `server_tool`, and the last one that matches decides.

use crate::config::glob;
use crate::config::json::{Json, JsonObject, Members, Mismatch, Section};
use crate::config::output::{Checked, Server};
use serde::Deserialize;

/// The rules of the file, of its default agent and of `experimental`. Each only narrows the others.
#[derive(Default)]
pub struct Opencode<'a>(Vec<Rules<'a>>);

/// Version 1 writes `tools`, `permission` and `agent`. Version 2 writes `permissions`, `policies` and `agents`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rules<'a> {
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

impl<'a> Opencode<'a> {
    pub fn read(root: &JsonObject<'a>) -> Result<Self, Mismatch> {
        let file: Rules = root.read()?;
        let agent = file.default_agent.as_deref().unwrap_or("build");
        let parts = [
            file.agent.get(agent),
            file.agents.get(agent),
            file.experimental.as_ref(),
        ];
        let mut all = Vec::new();
        for part in parts.into_iter().flatten() {
            all.push(part.object()?.read()?);
        }
        all.push(file);
        Ok(Self(all))
    }

    pub fn apply(&self, name: &str, server: &mut Server) -> Checked {
        for rules in &self.0 {
            rules.apply_permissions(name, server)?;
            rules.apply_policies(name, server);
        }
        Ok(())
    }
}

impl Rules<'_> {
    fn apply_permissions(&self, name: &str, server: &mut Server) -> Checked {
        let mut filter = Filter::default();
        for (pattern, is_on) in &self.tools.0.0 {
            filter.add_rule(name, pattern, *is_on);
        }
        match self.permission {
            Some(table) if table.is_object() => {
                let rules: Members<Json> = table
                    .read()
                    .map_err(|mismatch| mismatch.under("permission"))?;
                for (pattern, action) in &rules.0 {
                    filter.add_rule(name, pattern, !denies(*action));
                }
            }
            Some(action) if denies(action) => filter.add_rule(name, "*", false),
            _ => {}
        }
        for rule in &self.permissions {
            if covers_calls(&rule.resource) {
                filter.add_rule(name, &rule.action, rule.effect != "deny");
            }
        }
        filter.apply(server);
        Ok(())
    }

    fn apply_policies(&self, name: &str, server: &mut Server) {
        let (mut filter, mut is_off) = (Filter::default(), false);
        for policy in &self.policies {
            let is_denied = policy.effect == "deny";
            let (tool, resource) = policy
                .resource
                .split_once(':')
                .unwrap_or((&policy.resource, "*"));
            match policy.action.as_str() {
                "mcp.use" if matches_server(&policy.resource, name) => is_off = is_denied,
                "tool.use" | "permission" if covers_calls(resource) => {
                    filter.add_rule(name, tool, !is_denied)
                }
                _ => {}
            }
        }
        server.disabled |= is_off;
        filter.apply(server);
    }
}

/// A rule for some paths or commands is about opencode's own tools.
fn covers_calls(resource: &str) -> bool {
    resource.bytes().all(|byte| byte == b'*')
}

/// Unlike `glob::matches`, this knows `?`. The space marks the end of the name.
fn matches_server(pattern: &str, name: &str) -> bool {
    let is_rest_empty = |rest: &&str| rest.trim_start_matches('*') == " ";
    glob::after_prefix(&format!("{pattern} "), name)
        .iter()
        .any(is_rest_empty)
}

/// An action may be an object, with an action for each pattern of arguments. Any "deny" there counts for the tool.
fn denies(action: Json) -> bool {
    action.source().contains("\"deny\"")
}

/// Where two lists cannot say the same as the rules, they allow less.
#[derive(Default)]
struct Filter {
    only: Option<Vec<String>>,
    except: Vec<String>,
}

impl Filter {
    fn add_rule(&mut self, server: &str, pattern: &str, is_allowed: bool) {
        // Its manual also switches a whole server by its bare name.
        let pattern = if pattern == server { "*" } else { pattern };
        let prefix = format!("{}_", glob::name_in_tools(server));
        for tail in glob::after_prefix(pattern, &prefix) {
            self.add(tail, is_allowed);
        }
    }

    fn apply(self, server: &mut Server) {
        if let Some(only) = self.only {
            server.limit_tools_to(only);
        }
        for pattern in &self.except {
            server.exclude_tool(pattern);
        }
    }

    fn add(&mut self, pattern: &str, is_allowed: bool) {
        match (pattern, is_allowed) {
            ("*", true) => *self = Self::default(),
            ("*", false) => {
                *self = Self {
                    only: Some(Vec::new()),
                    except: Vec::new(),
                }
            }
            (_, true) => {
                self.except.retain(|other| !glob::matches(pattern, other));
                self.only
                    .iter_mut()
                    .for_each(|only| only.push(pattern.into()));
            }
            (_, false) => self.except.push(pattern.replace('?', "*")),
        }
    }
}
