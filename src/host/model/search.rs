//! Two tools that stand for any number: one finds tools, and the other calls what was found.
//!
//! Their definitions say nothing of what is connected, so an API can cache them for a whole conversation.
//! Their names have no `__`, so no server's tool can have one of them.

use super::arguments::Arguments;
use super::declaration::ToolDeclaration;
use super::relevance::MAX_TEXT;
use super::stop::StopReason;
use crate::js::{Payload, Result, array, error, object, text};
use std::ops::Range;

pub const SEARCH_TOOL: &str = "search_tools";
pub const CALL_TOOL: &str = "call_tool";
const DEFINITIONS_PER_PAGE: usize = 5;
/// So many matches after a page are given by name only.
const FURTHER_NAMES: usize = 20;
const NAMES_PER_PAGE: usize = 200;

pub fn declarations() -> [ToolDeclaration; 2] {
    let search = ToolDeclaration {
        name: text!(SEARCH_TOOL),
        description: Some(text!(
            "Find tools for a task. Many more tools are available than are listed here, so search before you \
             conclude that something cannot be done. Gives the name, description and parameters of the best \
             matches. Run one with call_tool."
        )),
        parameters: search_schema(),
    };
    let call = ToolDeclaration {
        name: text!(CALL_TOOL),
        description: Some(text!("Run a tool that search_tools found.")),
        parameters: call_schema(),
    };
    [search, call]
}

fn search_schema() -> Payload {
    let query = object! {
        "type" => "string",
        "description" => "Keywords for what the tool should do, such as \"create issue\", or a tool's exact \
                          name. Words are matched, not meanings. An empty query lists the names of all tools.",
    };
    let page =
        object! { "type" => "integer", "description" => "For further results: 2, 3 and so on." };
    let properties = object! { "query" => query, "page" => page };
    object! { "type" => "object", "properties" => properties, "required" => array!["query"] }
}

fn call_schema() -> Payload {
    let name = object! { "type" => "string", "description" => "The tool's exact name." };
    let arguments = object! {
        "type" => "object",
        "description" => "The arguments, as that tool's parameters describe them.",
        "properties" => object! {},
        "additionalProperties" => true,
    };
    let properties = object! { "name" => name, "arguments" => arguments };
    object! { "type" => "object", "properties" => properties, "required" => array!["name", "arguments"] }
}

/// The name and the written arguments of the tool that a call of `call_tool` is for.
pub fn inner_call(written: &Payload) -> Result<(Payload, Payload)> {
    // The inner call is the one that is refused if the turn was cut off, so that it is audited under its name.
    let outer = Arguments::from_model(written.clone(), &StopReason::NotGiven).into_parsed()?;
    // To pass over another key would run the tool without what the model meant to give it.
    let has_other_keys = outer
        .keys()
        .any(|key| !Payload::from(key).is_any(&["name", "arguments"]));
    let name = outer.get("name");
    if has_other_keys || !name.is_string() {
        return Err(error!(
            Validation,
            "call_tool takes only \"name\", a string, and \"arguments\", an object with all of that tool's arguments."
        ));
    }
    Ok((name, outer.get("arguments")))
}

/// What a call of `search_tools` asks for.
pub struct ToolSearch {
    pub query: String,
    /// From 1.
    page: usize,
}

impl ToolSearch {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        let arguments = arguments.for_schema(&search_schema())?;
        let Some(query) = arguments.get("query").or("").text() else {
            return Err(error!(Validation, "query must be a string."));
        };
        Ok(Self {
            query: query.slice(0, MAX_TEXT).trim().into(),
            page: arguments
                .get("page")
                .number()
                .map_or(1, |page| (page as usize).max(1)),
        })
    }

    /// What the model is told of these matches, of which the best is first.
    pub fn answer<T>(
        &self,
        matches: &[T],
        name_of: fn(&T) -> &String,
        declare: fn(&T) -> ToolDeclaration,
    ) -> Payload {
        let shown = page_of(matches.len(), self.page, DEFINITIONS_PER_PAGE);
        let further = matches.iter().skip(shown.end).take(FURTHER_NAMES);
        let tools = matches.iter().take(shown.end).skip(shown.start);
        object! {
            "tools" => tools.map(|tool| declare(tool).to_json()).collect::<Payload>(),
            "furtherMatches" => further.map(name_of).collect::<Payload>(),
            "totalMatches" => matches.len(),
        }
    }

    /// A model's words may be none of a tool's, as with "times" and `multiply`, but it knows the name on sight.
    pub fn overview<'a>(&self, names: impl ExactSizeIterator<Item = &'a String>) -> Payload {
        let shown = page_of(names.len(), self.page, NAMES_PER_PAGE);
        let note = if names.len() == 0 {
            "No tools are available at the moment."
        } else if self.query.is_empty() {
            "Search for a tool's name to get its parameters."
        } else {
            "No tool has those words. Search for one of these names to get its parameters."
        };
        object! {
            "note" => note,
            "nextPage" => (shown.end < names.len()).then(|| self.page + 1),
            "names" => names.take(shown.end).skip(shown.start).collect::<Payload>(),
        }
    }
}

fn page_of(total: usize, page: usize, size: usize) -> Range<usize> {
    let start = (page - 1).saturating_mul(size).min(total);
    start..total.min(start + size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_cover_a_list_and_end_with_it() {
        let pages = [1, 2, 3, 4, usize::MAX].map(|page| page_of(12, page, 5));
        assert_eq!(pages, [0..5, 5..10, 10..12, 12..12, 12..12]);
    }
}
