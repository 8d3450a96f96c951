//! opencode: `tools` and `permission` have patterns for `server_tool`, and the last one that matches decides.

use crate::config::glob;
use crate::config::json::{Json, Members, Section};
use crate::config::output::{Checked, Server};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Opencode<'a> {
    tools: Section<Members<bool>>,
    /// One action for all tools, or an action for each pattern.
    #[serde(borrow)]
    permission: Option<Json<'a>>,
}

impl Opencode<'_> {
    pub fn apply(&self, name: &str, server: &mut Server) -> Checked {
        let prefix = format!("{}_", glob::name_in_tools(name));
        let mut filter = Filter::default();
        let mut add = |pattern: &str, is_allowed| {
            // Its manual also switches a whole server by its bare name.
            let pattern = if pattern == name { "*" } else { pattern };
            for tail in glob::after_prefix(pattern, &prefix) {
                filter.add(tail, is_allowed);
            }
        };
        for (pattern, is_on) in &self.tools.0.0 {
            add(pattern, *is_on);
        }
        match self.permission {
            Some(table) if table.is_object() => {
                let rules: Members<Json> = table
                    .read()
                    .map_err(|mismatch| mismatch.under("permission"))?;
                rules
                    .0
                    .iter()
                    .for_each(|(pattern, action)| add(pattern, !denies(*action)));
            }
            Some(action) if denies(action) => add("*", false),
            _ => {}
        }
        if let Some(only) = filter.only {
            server.limit_tools_to(only);
        }
        filter
            .except
            .iter()
            .for_each(|pattern| server.exclude_tool(pattern));
        Ok(())
    }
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
