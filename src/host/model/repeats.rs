//! What `structuredContent` adds to a result's content.
//!
//! Most servers repeat the content there: as it is, wrapped in one key, as a list with an item for each block
//! or line, or with a file's base64 inside. Each piece of the content is indexed once, so the cost is linear.

use super::block::Block;
use super::strings::joined;
use crate::js::{JsString, JsValue, Payload, captures, regexp, same};
use js_sys::Map;

/// A shorter value that also stands in the content may do so by chance, and a mark would save nothing.
const LONG_VALUE: u32 = 40;
/// Lists and objects are compared down to this depth, and strings at any.
const COMPARED_DEPTH: u32 = 3;
const MAX_DEPTH: f64 = 256.0;
const JSON_WITHIN: &str =
    r#"^\s*(?:"|(?:-?\d[\d.e+-]*|true|false|null)\s*$)|^[^\[{]{0,200}([\[{][^]*[\]}])"#;
const SHOWN_MARK: &str = "[as above]";
const WITHHELD_MARK: &str = "[for the user only]";

/// The content of one result, by each way in which `structuredContent` may write a block of it.
pub struct Repeats {
    blocks: Vec<IndexedBlock>,
    /// From a spelling to the first block that has it.
    places: Map,
    has_withheld: bool,
}

struct IndexedBlock {
    spellings: Vec<JsString>,
    is_withheld: bool,
}

impl Repeats {
    pub fn of(blocks: impl Iterator<Item = Block>) -> Self {
        let mut repeats = Self {
            blocks: Vec::new(),
            places: Map::new(),
            has_withheld: false,
        };
        blocks.for_each(|block| repeats.add(&block));
        repeats
    }

    /// `None` if it only repeats the content. Otherwise the value, with a mark in place of each repeated part.
    pub fn remainder(&self, structured: &Payload) -> Option<Payload> {
        if self.blocks.is_empty() || Payload::weigh(structured, MAX_DEPTH).is_err() {
            return Some(structured.clone());
        }
        let is_repeat = |value: &Payload| self.source_of(value).is_some();
        if is_repeat(structured) || sole_member(structured).is_some_and(|inner| is_repeat(&inner)) {
            return None;
        }
        Some(self.with_marks(structured, 0))
    }

    fn add(&mut self, block: &Block) {
        let (body, is_withheld) = (block.body(), block.is_for_user_only());
        let parsed = body.as_ref().and_then(parsed_json);
        let whole = [spelling(&block.0), parsed.as_ref().and_then(spelling)];
        let spellings: Vec<_> = whole.into_iter().chain([body]).flatten().collect();
        // The text may be an object to which `structuredContent` adds a field.
        let members = parsed.and_then(Payload::record).unwrap_or_default();
        let members = members.values().filter_map(|member| spelling(&member));
        let long_members = members.filter(|member| member.length() >= LONG_VALUE);
        let place = JsValue::from(self.blocks.len() as u32);
        for spelling in spellings.iter().cloned().chain(long_members) {
            if !self.places.has(&spelling) {
                self.places.set(&spelling, &place);
            }
        }
        self.has_withheld |= is_withheld;
        self.blocks.push(IndexedBlock {
            spellings,
            is_withheld,
        });
    }

    /// The block that says this value, or the first of a run of blocks that say its items in their order.
    fn source_of(&self, value: &Payload) -> Option<&IndexedBlock> {
        let place = self.place_of(value).or_else(|| self.start_of_run(value));
        let place = place.or_else(|| self.place_of(&as_lines(value)?))?;
        self.blocks.get(place)
    }

    fn place_of(&self, value: &Payload) -> Option<usize> {
        let place = self.places.get(&*spelling(value)?).as_f64()?;
        Some(place as usize)
    }

    fn start_of_run(&self, list: &Payload) -> Option<usize> {
        let start = self.place_of(&list.items().next()?)?;
        let run = self.blocks.get(start..)?.get(..list.count() as usize)?;
        let says = |(block, item): (&IndexedBlock, Payload)| {
            spelling(&item).is_some_and(|item| block.spellings.iter().any(|own| same(own, &item)))
        };
        run.iter().zip(list.items()).all(says).then_some(start)
    }

    fn mark_for(&self, value: &Payload, depth: u32) -> Option<&'static str> {
        let is_nested = value.is_array() || value.is_record();
        let is_long = || Payload::weigh(value, MAX_DEPTH).is_ok_and(|it| it >= LONG_VALUE.into());
        if is_nested && depth > COMPARED_DEPTH || !self.has_withheld && !is_long() {
            return None;
        }
        match self.source_of(value)?.is_withheld {
            true => Some(WITHHELD_MARK),
            false => is_long().then_some(SHOWN_MARK),
        }
    }

    fn with_marks(&self, value: &Payload, depth: u32) -> Payload {
        let marked = |member: Payload| match self.mark_for(&member, depth + 1) {
            Some(mark) => Payload::of(&mark),
            None => self.with_marks(&member, depth + 1),
        };
        if value.is_array() {
            return value.items().map(marked).collect();
        }
        if !value.is_record() {
            return value.clone();
        }
        let copy = Payload::object();
        for key in value.keys() {
            copy.set_key(&key, &marked(value.get_key(&key)));
        }
        copy
    }
}

/// A string stands for itself, less the start of a `data:` URL. Any other value is its JSON.
fn spelling(value: &Payload) -> Option<JsString> {
    match value.clone().text() {
        Some(text) => Some(text.replace_by_pattern(&regexp("^data:[^,]{0,256};base64,", ""), "")),
        None => value.canonical_json(true).ok(),
    }
}

/// A list as a text with a line for each item.
fn as_lines(list: &Payload) -> Option<Payload> {
    let line = |item: Payload| item.clone().text().or_else(|| item.stringify().ok());
    (list.count() > 1).then(|| joined(&list.items().map(line).collect(), "\n").into())
}

/// The JSON that a text is, or has after a few words or in a fence.
fn parsed_json(text: &JsString) -> Option<Payload> {
    // An exception for each of many lines of prose would cost more than all the rest.
    let json = captures(text, JSON_WITHIN)?;
    Payload::parse(&json.at(1).or(text).text()?).ok()
}

fn sole_member(value: &Payload) -> Option<Payload> {
    let mut members = value.clone().record()?.values();
    members.next().filter(|_| members.len() == 0)
}
