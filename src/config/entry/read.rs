//! Puts the parts of an entry together.

use super::address::{LocalFields, Outline, RemoteFields};
use super::settings::EntrySettings;
use super::timeouts::{self, Unit};
use super::{home, mcp_remote, unsupported};
use crate::config::app::App;
use crate::config::json::{Json, JsonObject, Members, Mismatch, Section};
use crate::config::output::{Checked, Note, Server};
use crate::config::variables::{Input, OwnEnv, Variables};
use serde::Deserialize;

pub struct Entry {
    pub server: Server,
    /// The command and its arguments, even if they became a URL. A file's rules may name them.
    pub command_line: Vec<String>,
    pub notes: Vec<Note>,
}

impl From<Server> for Entry {
    fn from(server: Server) -> Self {
        Self {
            server,
            command_line: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// The members of an entry. Those of `transport: {...}`, and of Zed's `command: { path, ... }`, count as its own.
pub fn flatten(entry: Json) -> Result<JsonObject, Mismatch> {
    let mut object = entry.object()?;
    for key in ["transport", "command"] {
        let nested = object
            .members
            .iter()
            .position(|(name, value)| name == key && value.is_object());
        let Some(position) = nested else { continue };
        let mut inner = object.members.remove(position).1.object()?.members;
        if let Some((name, _)) = inner
            .iter_mut()
            .find(|(name, _)| key == "command" && name == "path")
        {
            *name = key.into();
        }
        if inner.len() > 100 {
            return Err(Mismatch::new("has over 100 settings").under(key));
        }
        object
            .members
            .retain(|(name, _)| inner.iter().all(|(other, _)| other != name));
        object.members.append(&mut inner);
    }
    Ok(object)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Extras<'a> {
    /// Continue: the name of a block on its hub.
    #[serde(borrow)]
    uses: Option<Json<'a>>,
    /// LibreChat.
    custom_user_vars: Section<Members<Section<UserVariable<'a>>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserVariable<'a> {
    #[serde(borrow)]
    title: Option<Json<'a>>,
    description: Option<Json<'a>>,
}

/// `unit` is that of `timeout`, if the file shows it.
pub fn read(entry: &JsonObject, variables: &mut Variables, unit: Option<Unit>) -> Checked<Entry> {
    let outline: Outline = entry.read()?;
    let extras: Extras = entry.read()?;
    for (name, Section(variable)) in extras.custom_user_vars.0.0 {
        let input = Input::new(&name, variable.title.or(variable.description), true);
        variables.entry_inputs.push(input);
    }
    let mut notes = Vec::new();
    unsupported::check(entry, &mut notes)?;

    let mut result = match (outline.command(), outline.url()) {
        (Some(command), _) if outline.is_local() => local(entry, command, variables)?,
        (_, Some(url)) => remote(entry, url, variables)?,
        _ if extras.uses.is_some() => {
            return Err("\"uses\" names a block on Continue's hub, which is not fetched.".into());
        }
        _ if variables.app == App::Zed => {
            return Err("it has no \"url\" or \"command\": a Zed extension provides it.".into());
        }
        _ => return Err("it needs a \"url\" or a \"command\".".into()),
    };
    entry.read::<EntrySettings>()?.apply(&mut result.server)?;
    timeouts::apply(entry, unit, &mut result.server, &mut result.notes);
    result.notes.append(&mut notes);
    Ok(result)
}

fn remote(entry: &JsonObject, url: Json, variables: &mut Variables) -> Checked<Entry> {
    let url: String = url.read_under("url")?;
    // Goose fills in the URL and the headers from the entry's own variables.
    let env = match variables.app {
        App::Goose => entry.read::<LocalFields>()?.env(variables)?,
        _ => Default::default(),
    };
    let endpoint =
        entry
            .read::<RemoteFields>()?
            .endpoint(&url, variables, OwnEnv::Applied(&env))?;
    Ok(Server::new(endpoint).into())
}

fn local(entry: &JsonObject, command: Json, variables: &mut Variables) -> Checked<Entry> {
    let fields: LocalFields = entry.read()?;
    let env = fields.env(variables)?;
    let mut command_line = fields.command_line(command)?;
    let mut notes = Vec::new();
    let server = match mcp_remote::arguments(&command_line) {
        Some(arguments) => {
            notes.extend(mcp_remote::sign_in_note(arguments));
            mcp_remote::unwrap(arguments, &env, variables)?
        }
        None => {
            let mut location = fields.endpoint(&command_line, env, variables)?;
            notes.extend(home::expand(&mut location, variables)?);
            Server::new(location)
        }
    };
    let mut of_rules = Variables::for_rules(variables.supplied);
    command_line
        .iter_mut()
        .for_each(|word| of_rules.expand_if_known(word));
    Ok(Entry {
        server,
        command_line,
        notes,
    })
}
