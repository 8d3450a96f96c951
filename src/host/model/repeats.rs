//! What `structuredContent` adds to a result's content.
//!
//! Most servers repeat the content there: as it is, wrapped in one key, as a list with an item for each block
//! or line, or with a file's base64 inside. Each piece of the content is indexed once, so the cost is linear.

use super::strings::joined;
use crate::js::{JsString, JsValue, Payload, same};
use crate::protocol::block::{Block, includes, spelling, spellings_of};
use js_sys::Map;

/// A shorter value that also stands in the content may do so by chance, and a mark would save nothing.
const LONG_VALUE: u32 = 40;
/// A mark for a shorter part, such as one address of many, would not say which is meant, unless it is most of the text.
const LONG_PART: u32 = 200;
/// A string is looked for inside a text that is at most so many times as long, which keeps the cost linear.
const SEARCHED_LENGTHS: u32 = 256;
/// Lists and objects are compared down to this depth, and strings at any.
const COMPARED_DEPTH: u32 = 3;
const MAX_DEPTH: f64 = 256.0;
const SHOWN_MARK: &str = "[as above]";

/// The content of one result, by each way in which `structuredContent` may write a block of it.
pub struct Repeats {
    /// The spellings of each block.
    blocks: Vec<Vec<JsString>>,
    /// From a spelling to the first block that has it.
    places: Map,
    /// The text of all blocks.
    text: JsString,
}

impl Repeats {
    pub fn of(blocks: &[Block]) -> Self {
        let mut repeats = Self {
            blocks: Vec::new(),
            places: Map::new(),
            text: joined(&blocks.iter().filter_map(Block::text).collect(), "\n"),
        };
        blocks.iter().for_each(|block| repeats.add(block));
        repeats
    }

    /// `None` if it only repeats the content. Otherwise the value, with a mark in place of each repeated part.
    pub fn remainder(&self, structured: &Payload) -> Option<Payload> {
        if self.blocks.is_empty() || Payload::weigh(structured, MAX_DEPTH).is_err() {
            return Some(structured.clone());
        }
        if self.has(structured) || sole_member(structured).is_some_and(|inner| self.has(&inner)) {
            return None;
        }
        Some(self.with_marks(structured, 0))
    }

    fn add(&mut self, block: &Block) {
        let (body, parsed) = (block.body(), block.json());
        let whole = [spelling(&block.0), body].into_iter().flatten();
        let spellings: Vec<_> = whole.chain(parsed.iter().flat_map(spellings_of)).collect();
        // The text may be an object to which `structuredContent` adds a field.
        let members = parsed.and_then(Payload::record).unwrap_or_default();
        let members = members.values().flat_map(|member| spellings_of(&member));
        let long_members = members.filter(|member| member.length() >= LONG_VALUE);
        let place = JsValue::from(self.blocks.len() as u32);
        for spelling in spellings.iter().cloned().chain(long_members) {
            if !self.places.has(&spelling) {
                self.places.set(&spelling, &place);
            }
        }
        self.blocks.push(spellings);
    }

    /// Whether a block says this value, a run of blocks says its items in their order, or it is a part of the text.
    fn has(&self, value: &Payload) -> bool {
        let place = self.place_of(value).or_else(|| self.start_of_run(value));
        let place = place.or_else(|| self.place_of(&as_lines(value)?));
        place.is_some() || value.clone().text().is_some_and(|it| self.has_part(&it))
    }

    fn has_part(&self, part: &JsString) -> bool {
        let length = self.text.length();
        let least = (length / 2).clamp(LONG_VALUE, LONG_PART);
        part.length() >= least.max(length / SEARCHED_LENGTHS) && includes(&self.text, part)
    }

    fn place_of(&self, value: &Payload) -> Option<usize> {
        let place = self.places.get(&*spelling(value)?).as_f64()?;
        Some(place as usize)
    }

    fn start_of_run(&self, list: &Payload) -> Option<usize> {
        let start = self.place_of(&list.items().next()?)?;
        let run = self.blocks.get(start..)?.get(..list.count() as usize)?;
        let says = |(block, item): (&Vec<JsString>, Payload)| {
            spelling(&item).is_some_and(|item| block.iter().any(|own| same(own, &item)))
        };
        run.iter().zip(list.items()).all(says).then_some(start)
    }

    fn is_worth_a_mark(&self, value: &Payload, depth: u32) -> bool {
        let is_nested = value.is_array() || value.is_record();
        (!is_nested || depth <= COMPARED_DEPTH)
            && Payload::weigh(value, MAX_DEPTH).is_ok_and(|it| it >= LONG_VALUE.into())
            && self.has(value)
    }

    fn with_marks(&self, value: &Payload, depth: u32) -> Payload {
        let marked = |member: Payload| match self.is_worth_a_mark(&member, depth + 1) {
            true => Payload::of(&SHOWN_MARK),
            false => self.with_marks(&member, depth + 1),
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

/// A list as a text with a line for each item.
fn as_lines(list: &Payload) -> Option<Payload> {
    let line = |item: Payload| item.clone().text().or_else(|| item.stringify().ok());
    (list.count() > 1).then(|| joined(&list.items().map(line).collect(), "\n").into())
}

fn sole_member(value: &Payload) -> Option<Payload> {
    let mut members = value.clone().record()?.values();
    members.next().filter(|_| members.len() == 0)
}
