//! `query` and `limit`, which narrow a list of tools.

use super::catalogue::ToolEntry;
use super::model::relevance;
use super::names::is_name_byte;
use super::rank::{self, Placing};
use crate::js::{Fields, JsValue, Result, error};

pub struct ToolQuery {
    text: String,
    limit: usize,
}

impl ToolQuery {
    pub fn read(options: &JsValue) -> Result<Self> {
        let options = Fields::of(options, "options")?;
        let text = options
            .text("query")?
            .map(|text| text.slice(0, relevance::MAX_TEXT).into());
        let limit = match options.number("limit")? {
            None => usize::MAX,
            Some(limit @ 0.0..) => limit as usize,
            Some(_) => {
                return Err(error!(
                    Usage,
                    "limit must be a number that is not negative."
                ));
            }
        };
        Ok(Self {
            text: text.unwrap_or_default(),
            limit,
        })
    }

    pub fn keeps_all_of(&self, count: usize) -> bool {
        self.limit >= count
    }

    /// The best first, or as they stand if there is no text.
    pub fn select<T: Clone>(&self, mut items: Vec<T>, entry_of: fn(&T) -> &ToolEntry) -> Vec<T> {
        if self.text.trim_ascii().is_empty() {
            items.truncate(self.limit);
            return items;
        }
        let entries: Vec<_> = items.iter().map(entry_of).collect();
        let best = ranked(&self.text, &entries).take(self.limit);
        best.filter_map(|placing| items.get(placing.position).cloned())
            .collect()
    }
}

/// Every tool, best first, beginning with those that the query names. The query has been cut to its limit.
pub fn ranked(query: &str, tools: &[&ToolEntry]) -> impl Iterator<Item = Placing> + use<> {
    let named = named_in(query, tools);
    let first = named.clone().into_iter().map(|position| Placing {
        position,
        is_match: true,
    });
    let documents: Vec<_> = tools.iter().map(|tool| tool.document()).collect();
    let rest = rank::ranked(query, &documents);
    first.chain(rest.filter(move |placing| !named.contains(&placing.position)))
}

/// The positions of the tools whose names are in the query, in its order.
fn named_in(query: &str, tools: &[&ToolEntry]) -> Vec<usize> {
    let is_gap = |letter: char| letter != '.' && !u8::try_from(letter).is_ok_and(is_name_byte);
    // A tool may be called "search", but the word does not mean that tool.
    let is_compound = |word: &&str| {
        let is_joint = |letter: char| "_-.".contains(letter) || letter.is_ascii_uppercase();
        word.chars().skip(1).any(is_joint)
    };
    let words = query.split(is_gap).map(|word| word.trim_matches('.'));
    let mut named = Vec::new();
    for word in words.filter(is_compound) {
        for (position, tool) in tools.iter().enumerate() {
            if (tool.model_name == word || tool.own_name == word) && !named.contains(&position) {
                named.push(position);
            }
        }
    }
    named
}
