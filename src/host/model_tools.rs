//! The tools that a model is offered: all of them, the best for a query, or a way to search them.

use super::call::CallTarget;
use super::catalogue::ToolEntry;
use super::model::declaration::ToolDeclaration;
use super::model::instructions::for_system_prompt;
use super::model::near_miss::near_misses;
use super::model::outcome::text_result;
use super::model::reader;
use super::model::schema::Quirks;
use super::model::search::{self, ToolSearch};
use super::query::{ToolQuery, ranked};
use super::rules::filter::NameList;
use super::servers::Host;
use crate::error::Kind;
use crate::js::{Error, Fields, JsString, JsValue, Payload, Result, error};
use crate::protocol::view::ToolView;

pub struct ToolSelection {
    choice: ToolChoosing,
    has_reader: bool,
}

enum ToolChoosing {
    Search { pinned: Option<NameList> },
    Listed(ToolQuery),
}

impl ToolSelection {
    pub fn read(options: &JsValue) -> Result<Self> {
        let fields = Fields::of(options, "options")?;
        let pinned = read_pinned(&fields)?;
        Ok(Self {
            choice: match fields.flag("search")? {
                Some(true) => ToolChoosing::Search { pinned },
                _ => ToolChoosing::Listed(ToolQuery::read(options)?),
            },
            has_reader: fields.flag("readResource")?.unwrap_or(true),
        })
    }
}

fn read_pinned(options: &Fields) -> Result<Option<NameList>> {
    let Some(list) = options.json("pinned")? else {
        return Ok(None);
    };
    let names: Option<Vec<_>> = list.items().map(|name| name.as_string()).collect();
    match names.filter(|_| list.is_array()) {
        Some(names) => Ok(Some(NameList::new(names))),
        None => Err(error!(
            Usage,
            "pinned must be a list of names, or of patterns with *."
        )),
    }
}

impl Host {
    /// An array with what `write` makes of each tool.
    pub(crate) async fn declare_tools(
        &self,
        selection: ToolSelection,
        quirks: Quirks,
        write: &dyn Fn(&ToolDeclaration) -> Payload,
    ) -> Result<Payload> {
        self.check_open()?;
        let (own, tools) = match selection.choice {
            ToolChoosing::Search { pinned: None } => (Some(search::declarations()), Vec::new()),
            ToolChoosing::Search {
                pinned: Some(pinned),
            } => {
                let mut tools = self.offered_tools().await?;
                tools.retain(|tool| pinned.covers(&tool.model_name));
                (Some(search::declarations()), tools)
            }
            ToolChoosing::Listed(query) => match self.offered_tools().await? {
                // The list is part of the prefix that an API caches, so it is reordered only if it has to be cut.
                tools if query.keeps_all_of(tools.len()) => (None, tools),
                tools => (None, query.select(tools, |tool| tool)),
            },
        };
        let of_servers = tools.iter().map(|tool| declaration(tool, quirks));
        let declared = own.into_iter().flatten().chain(of_servers);
        let list: Payload = declared.map(|tool| write(&tool)).collect();
        if selection.has_reader && list.count() > 0 {
            list.push(&write(&reader::declaration()));
        }
        Ok(list)
    }

    /// For a system prompt.
    pub(crate) async fn instructions(&self) -> Result<JsString> {
        let mut said = Vec::new();
        for server in self.available_servers().await? {
            let words = server.outline.borrow().instructions.clone();
            said.extend(words.map(|words| (server.name.clone(), words)));
        }
        for_system_prompt(said)
    }

    /// Adds the names that a model may have meant, if no tool has the one that it wrote.
    pub(super) async fn with_near_misses(&self, error: Error, target: &CallTarget) -> Error {
        let written = match target {
            CallTarget::Model { name } if error.is(Kind::Usage) => name.as_str(),
            _ => return error,
        };
        let tools = self.offered_tools().await.unwrap_or_default();
        let names = tools
            .iter()
            .map(|tool| (&*tool.model_name, &*tool.own_name));
        let meant = near_misses(written, names);
        if meant.is_empty() || meant.contains(&written) {
            return error;
        }
        error!(
            Usage,
            "{} Did you mean \"{}\"?",
            error.message(),
            meant.join("\" or \"")
        )
    }

    /// The result of a model's call of `search_tools`.
    pub(super) async fn search_tools(&self, search: ToolSearch) -> Result<Payload> {
        let offered = self.offered_tools().await?;
        let tools: Vec<&ToolEntry> = offered.iter().map(AsRef::as_ref).collect();
        let matches: Vec<_> = match tools.iter().find(|tool| tool.model_name == search.query) {
            Some(named) => vec![*named],
            None => ranked(&search.query, &tools)
                .take_while(|placing| placing.is_match)
                .filter_map(|placing| tools.get(placing.position).copied())
                .collect(),
        };
        let answer = if matches.is_empty() {
            search.overview(tools.iter().map(|tool| &tool.model_name))
        } else {
            // These schemas go as text, which no API looks into.
            let declare = |tool: &&ToolEntry| declaration(tool, Quirks::NONE);
            search.answer(&matches, |tool| &tool.model_name, declare)
        };
        Ok(text_result(&answer.stringify()?))
    }
}

fn declaration(tool: &ToolEntry, quirks: Quirks) -> ToolDeclaration {
    let definition = ToolView(&tool.definition);
    let parameters = tool.schemas.portable(&definition.input_schema(), quirks);
    ToolDeclaration::new(&tool.model_name, definition, parameters)
}
