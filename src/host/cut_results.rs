//! The whole text of results that were cut, for `read_resource`.

use super::model::result::{CutText, MAX_KEPT_LENGTH};
use crate::js::JsString;
use std::cell::RefCell;
use std::collections::VecDeque;

/// A shorter text counts as this long, which bounds their number.
const LEAST_WEIGHT: u32 = 10_000;

/// The oldest go first.
#[derive(Default)]
pub struct CutResults(RefCell<VecDeque<CutText>>);

impl CutResults {
    pub fn keep(&self, cut: CutText) {
        let weight = |kept: &CutText| kept.text.length().max(LEAST_WEIGHT);
        let mut all = self.0.borrow_mut();
        all.retain(|kept| kept.uri != cut.uri);
        all.push_back(cut);
        let mut total: u32 = all.iter().map(weight).sum();
        while total > MAX_KEPT_LENGTH
            && let Some(oldest) = all.pop_front()
        {
            total -= weight(&oldest);
        }
    }

    pub fn get(&self, uri: &str) -> Option<JsString> {
        let all = self.0.borrow();
        let found = all.iter().find(|kept| kept.uri == uri);
        found.map(|kept| kept.text.clone())
    }
}
