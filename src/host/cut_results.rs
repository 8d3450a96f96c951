//! What `read_resource` needs of earlier results: the whole text of those that were cut, and their links.

use super::model::result::{CutText, MAX_KEPT_LENGTH};
use super::scope::Scope;
use crate::js::{JsString, same};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// A shorter text counts as this long, which bounds their number.
const LEAST_WEIGHT: u32 = 10_000;
const MAX_LINKS: usize = 2000;

/// Who was given a result.
#[derive(Clone, PartialEq)]
pub enum Recipient {
    AtServer(Rc<Scope>),
    /// The app's `user`, for what the host has answered by itself.
    AtHost(Option<String>),
}

/// The oldest go first.
#[derive(Default)]
pub struct CutResults {
    texts: RefCell<VecDeque<(Recipient, CutText)>>,
    links: RefCell<VecDeque<(Rc<Scope>, JsString)>>,
}

impl CutResults {
    pub fn keep(&self, recipient: Recipient, cut: CutText) {
        let weight = |(_, kept): &(_, CutText)| kept.text.length().max(LEAST_WEIGHT);
        let mut all = self.texts.borrow_mut();
        all.retain(|(owner, kept)| kept.uri != cut.uri || *owner != recipient);
        all.push_back((recipient, cut));
        let mut total: u32 = all.iter().map(weight).sum();
        while total > MAX_KEPT_LENGTH
            && let Some(oldest) = all.pop_front()
        {
            total -= weight(&oldest);
        }
    }

    /// A text has one URI, whoever was given it.
    pub fn copies_of(&self, uri: &str) -> Vec<(Recipient, JsString)> {
        let all = self.texts.borrow();
        let copies = all.iter().filter(|(_, kept)| kept.uri == uri);
        let copies = copies.map(|(owner, kept)| (owner.clone(), kept.text.clone()));
        copies.collect()
    }

    pub fn note_link(&self, scope: &Rc<Scope>, uri: JsString) {
        let mut links = self.links.borrow_mut();
        if links.len() == MAX_LINKS {
            links.pop_front();
        }
        links.push_back((scope.clone(), uri));
    }

    pub fn has_link(&self, scope: &Scope, uri: &JsString) -> bool {
        let links = self.links.borrow();
        links
            .iter()
            .any(|(of, own)| **of == *scope && same(own, uri))
    }
}
