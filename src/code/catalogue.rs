//! The tools that a script is shown. Whether a call of one runs is for the host to decide.

use super::typescript::{ToolSignature, script_declarations};
use crate::js::{Fields, JsString, JsValue, Payload, Result, array, error, object};
use crate::protocol::view::view;
use std::collections::BTreeSet;

pub const SERVER_NAME: &str = "code";

const TYPES_PER_QUERY: usize = 5;
/// So many tools after those are given by name only.
const FURTHER_NAMES: usize = 20;

pub struct HostTools(Fields);

view! {
    /// An item of `host.catalogue()`.
    CatalogueItemView {
        model_name: Option<JsString> = "name",
        server: Payload = "server",
        tool: Payload = "tool",
        is_enabled: bool = "enabled",
        is_for_model: bool = "forModel",
    }
}

fn callable(item: CatalogueItemView) -> Option<ToolSignature> {
    let is_callable = item.is_enabled() && item.is_for_model() && !item.server().is(SERVER_NAME);
    Some(ToolSignature {
        name: item.model_name().filter(|_| is_callable)?,
        tool: item.tool(),
    })
}

impl HostTools {
    pub fn of(host: &JsValue) -> Result<Self> {
        let host = Fields::of(host, "host")?;
        match host.callback("catalogue")? {
            Some(_) => Ok(Self(host)),
            None => Err(error!(
                Usage,
                "The first argument must be a host, from createHost()."
            )),
        }
    }

    pub fn names(&self) -> Result<Payload> {
        Ok(self.ranked(None)?.iter().map(|tool| &tool.name).collect())
    }

    /// The types of the tools that the query names, or else of the few that fit it best.
    pub fn declarations(&self, query: &JsString) -> Result<String> {
        let ranked = self.ranked(Some(query))?;
        let query = String::from(query);
        let is_separator =
            |letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && letter != '-';
        let words: BTreeSet<_> = query.split(is_separator).collect();
        let is_named = |tool: &&ToolSignature| words.contains(String::from(&tool.name).as_str());
        if ranked.iter().any(|tool| is_named(&tool)) {
            return Ok(script_declarations(ranked.iter().filter(is_named)));
        }

        let declarations = script_declarations(ranked.iter().take(TYPES_PER_QUERY));
        let further = ranked.iter().skip(TYPES_PER_QUERY).take(FURTHER_NAMES);
        let further: Vec<_> = further.map(|tool| String::from(&tool.name)).collect();
        if further.is_empty() {
            return Ok(declarations);
        }
        let (count, further) = (ranked.len(), further.join(", "));
        Ok(format!(
            "{declarations}// Next closest, of {count} tools: {further}\n"
        ))
    }

    fn ranked(&self, query: Option<&JsString>) -> Result<Vec<ToolSignature>> {
        let options = object! { "query" => query };
        let items = Payload::of(&self.0.invoke("catalogue", array![options])?).items();
        Ok(items
            .filter_map(|item| callable(CatalogueItemView(&item)))
            .collect())
    }
}
