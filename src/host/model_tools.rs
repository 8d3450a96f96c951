//! The tools that a model is offered: all of them, the best for a query, or a way to search them.

use super::catalogue::ToolEntry;
use super::model::declaration::{ToolDeclaration, ToolDefinition};
use super::model::outcome::text_result;
use super::model::schema::Quirks;
use super::model::search::{self, ToolSearch};
use super::query::ToolQuery;
use super::rank;
use super::servers::Host;
use crate::js::{Fields, JsValue, Payload, Result};

pub enum ToolSelection {
    Search,
    Listed(ToolQuery),
}

impl ToolSelection {
    pub fn read(options: &JsValue) -> Result<Self> {
        match Fields::of(options, "options")?.flag("search")? {
            Some(true) => Ok(Self::Search),
            _ => ToolQuery::read(options).map(Self::Listed),
        }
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
        let ToolSelection::Listed(query) = selection else {
            self.check_open()?;
            return Ok(search::declarations().iter().map(write).collect());
        };
        let mut tools = self.offered_tools().await?;
        // The list is part of the prefix that an API caches, so it is reordered only if it has to be cut.
        if !query.keeps_all_of(tools.len()) {
            tools = query.select(tools, |tool| tool);
        }
        Ok(tools
            .iter()
            .map(|tool| write(&declaration(tool, quirks)))
            .collect())
    }

    /// The result of a model's call of `search_tools`.
    pub(super) async fn search_tools(&self, search: ToolSearch) -> Result<Payload> {
        let tools = self.offered_tools().await?;
        let names: Vec<_> = tools.iter().map(|tool| &tool.model_name).collect();
        let matches = match names.iter().position(|name| **name == search.query) {
            Some(named) => vec![named],
            None => {
                let documents: Vec<_> = tools.iter().map(|tool| tool.document()).collect();
                let ranked = rank::ranked(&search.query, &documents);
                ranked
                    .take_while(|it| it.is_match)
                    .map(|it| it.position)
                    .collect()
            }
        };
        // These schemas go as text, which no API looks into.
        let declare = |position: usize| declaration(&tools[position], Quirks::NONE);
        Ok(text_result(&search.answer(&names, &matches, &declare)?))
    }
}

fn declaration(tool: &ToolEntry, quirks: Quirks) -> ToolDeclaration {
    let definition = ToolDefinition::read(&tool.definition);
    let parameters = tool.schemas.portable(&definition.input_schema, quirks);
    ToolDeclaration::new(&tool.model_name, &definition, parameters)
}
