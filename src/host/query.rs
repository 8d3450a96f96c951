//! `query` and `limit`, which narrow a list of tools.

use super::catalogue::ToolEntry;
use super::model::relevance;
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
        let documents: Vec<_> = items.iter().map(|item| entry_of(item).document()).collect();
        let best = relevance::best(&self.text, &documents, self.limit);
        best.into_iter()
            .filter_map(|position| items.get(position).cloned())
            .collect()
    }
}
