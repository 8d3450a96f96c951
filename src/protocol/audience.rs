//! What a model, or a script of its, may read of a tool's result.
//!
//! Only a block can say that it is for the user alone, and `structuredContent` often says the same again.

use super::block::{Block, includes, spelling, spellings_of};
use super::view::{ResourceContentsView, ToolResultView};
use crate::js::{JsString, JsValue, Payload, matches, regexp, text};
use js_sys::{Map, Set};
use wasm_bindgen::JsCast;

const WITHHELD_MARK: &str = "[for the user only]";
const MAX_DEPTH: f64 = 256.0;
/// "3" and "open" are in "3 tickets are open" by chance, and rows that have them must still arrive.
const COMMONPLACE: &str = "^(?:.{0,3}|[a-z]{1,12})$";

pub struct ResultForModel {
    pub blocks: Vec<Block>,
    /// With a mark in place of what it repeats of the other blocks.
    pub structured: Payload,
    pub has_withheld: bool,
}

impl ResultForModel {
    pub fn of(result: ToolResultView) -> Self {
        let (withheld, blocks): (Vec<_>, Vec<_>) =
            Block::all_in(result.content()).partition(Block::is_for_user_only);
        let mut structured = result.structured_content();
        if !withheld.is_empty() && structured.is_present() {
            let audiences = Audiences {
                user: ContentFacts::of(&withheld),
                model: ContentFacts::of(&blocks),
            };
            let allowed =
                is_walkable(&structured).then(|| audiences.allowed(&structured, &text!("")));
            structured = allowed.flatten().unwrap_or_else(mark);
        }
        Self {
            blocks,
            structured,
            has_withheld: !withheld.is_empty(),
        }
    }
}

struct Audiences {
    user: ContentFacts,
    model: ContentFacts,
}

impl Audiences {
    /// `None` if all of it is the user's. The items of a list have the list's key.
    fn allowed(&self, value: &Payload, key: &JsString) -> Option<Payload> {
        let members = members_of(value, key);
        if members.is_empty() {
            return (!self.is_users(value, key)).then(|| value.clone());
        }
        let allowed = members
            .iter()
            .map(|(key, member)| self.allowed(member, key));
        let allowed: Vec<_> = allowed.collect();
        allowed.iter().flatten().next()?;
        let marked = allowed
            .into_iter()
            .map(|member| member.unwrap_or_else(mark));
        if value.is_array() {
            return Some(marked.collect());
        }
        let copy = Payload::object();
        for ((key, _), member) in members.iter().zip(marked) {
            copy.set_key(key, &member);
        }
        Some(copy)
    }

    fn is_users(&self, leaf: &Payload, key: &JsString) -> bool {
        let Some(leaf) = spelling(leaf) else {
            return true;
        };
        if self.model.has(&leaf, key) {
            return false;
        }
        self.user.has(&leaf, key) || !matches(&leaf, COMMONPLACE) && self.overlaps_users_text(&leaf)
    }

    /// Whether it is made of the user's words, or has one of the user's texts inside.
    fn overlaps_users_text(&self, leaf: &JsString) -> bool {
        let unshown = words_of(leaf).filter(|word| !self.model.texts_by_word.has(word));
        let sources = unshown.map(|word| self.user.texts_by_word.get(&word).dyn_into().ok());
        let sources: Vec<Option<JsString>> = sources.collect();
        let tried = Map::new();
        let is_inside = |text: &JsString| {
            let is_new = !tried.has(text);
            tried.set(text, &JsValue::TRUE);
            is_new && !matches(text, COMMONPLACE) && includes(leaf, text)
        };
        !sources.is_empty() && sources.iter().all(Option::is_some)
            || sources.iter().flatten().any(is_inside)
    }
}

/// What some blocks say. It is indexed, so that the cost is linear.
struct ContentFacts {
    /// Each string, and each other leaf of a block's JSON with its key.
    leaves: Set,
    /// From a word to the shortest text that has it.
    texts_by_word: Map,
}

impl ContentFacts {
    fn of(blocks: &[Block]) -> Self {
        let facts = Self {
            leaves: Set::default(),
            texts_by_word: Map::new(),
        };
        for block in blocks {
            let (view, resource) = (block.view(), block.view().resource());
            let uri = view.uri().or(ResourceContentsView(&resource).uri());
            let about = [uri, view.name(), view.description()].map(Payload::text);
            for text in about.into_iter().chain([block.text()]).flatten() {
                facts.add_text(&text);
            }
            if let Some(body) = block.body() {
                facts.leaves.add(&body);
            }
            if let Some(json) = block.json().filter(is_walkable) {
                facts.add_json(&json, &text!(""));
            }
        }
        facts
    }

    fn add_text(&self, text: &JsString) {
        self.leaves.add(text);
        for word in words_of(text) {
            let known = self.texts_by_word.get(&word).dyn_into::<JsString>();
            if !known.is_ok_and(|known| known.length() <= text.length()) {
                self.texts_by_word.set(&word, text);
            }
        }
    }

    fn add_json(&self, value: &Payload, key: &JsString) {
        let members = members_of(value, key);
        if !members.is_empty() {
            return members.iter().for_each(|(key, it)| self.add_json(it, key));
        }
        for leaf in spellings_of(value) {
            match value.is_string() || key.length() == 0 {
                true => self.add_text(&leaf),
                false => _ = self.leaves.add(&with_key(&leaf, key)),
            }
        }
    }

    fn has(&self, leaf: &JsString, key: &JsString) -> bool {
        self.leaves.has(leaf) || self.leaves.has(&with_key(leaf, key))
    }
}

fn with_key(leaf: &JsString, key: &JsString) -> JsString {
    text!("{}: {}", key, leaf)
}

fn members_of(value: &Payload, key: &JsString) -> Vec<(JsString, Payload)> {
    match value.is_record() {
        true => value.keys().zip(value.values()).collect(),
        false => value.items().map(|item| (key.clone(), item)).collect(),
    }
}

fn words_of(text: &JsString) -> impl Iterator<Item = Payload> + use<> {
    let words = text.match_(&regexp(r"\p{L}+|\p{N}+", "gu"));
    Payload::of(&JsValue::from(words)).items()
}

fn is_walkable(value: &Payload) -> bool {
    Payload::weigh(value, MAX_DEPTH).is_ok()
}

fn mark() -> Payload {
    Payload::of(&WITHHELD_MARK)
}
