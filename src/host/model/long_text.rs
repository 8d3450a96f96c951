//! A text that is too long to be shown whole: its two ends, a page of it, or the passages that have some words.
//!
//! Offsets and lengths are in UTF-16 units, as JS counts them. The text stays in JS.

use super::strings::joined;
use crate::host::interop::digest::digest_of_text;
use crate::js::{JsString, Payload, array, regexp, text};
use wasm_bindgen::prelude::*;

/// How the URI of a result that was cut begins.
pub const RESULT_SCHEME: &str = "result:";
/// So much is shown on each side of what was found.
const CONTEXT_LENGTH: u32 = 200;
const MAX_PASSAGES: u32 = 40;
const URI_DIGITS: usize = 16;

#[wasm_bindgen]
extern "C" {
    /// js-sys would take the text and the pattern through wasm memory.
    #[wasm_bindgen(js_name = RegExp)]
    type Finder;
    #[wasm_bindgen(constructor, js_class = RegExp)]
    fn new(source: &JsString, flags: &str) -> Finder;
    #[wasm_bindgen(method, setter, js_name = lastIndex)]
    fn set_last_index(this: &Finder, index: u32);
    #[wasm_bindgen(method)]
    fn exec(this: &Finder, text: &JsString) -> Payload;
}

pub struct LongText(pub JsString);

impl LongText {
    /// The same for the same text, so that a conversation that is written out again still hits an API's cache.
    pub fn uri(&self) -> String {
        let digest = digest_of_text(&self.0);
        RESULT_SCHEME
            .chars()
            .chain(digest.chars().take(URI_DIGITS))
            .collect()
    }

    /// The start and the end, around a note that ends in `advice`.
    pub fn ends(&self, limit: u32, advice: &JsString) -> JsString {
        let length = self.0.length();
        let note = |from: u32, to: u32| {
            text!(
                "\n[Characters {} to {} of {} are left out.{}]\n",
                from,
                to,
                length,
                advice
            )
        };
        let room = room_beside(&note(length, length), limit).min(length);
        let head_end = self.boundary_before(room.div_ceil(2));
        let tail_start = self.boundary_after(length - room / 2);
        let (head, tail) = (self.0.slice(0, head_end), self.0.slice(tail_start, length));
        joined(&array![head, note(head_end, tail_start), tail], "")
    }

    pub fn page(&self, offset: u32, limit: u32) -> JsString {
        let length = self.0.length();
        if offset >= length {
            return text!("[There are only {} characters.]", length);
        }
        let start = self.boundary_before(offset);
        let note = |end: u32| {
            text!(
                "\n[Characters {} to {} of {}. Go on with offset {}.]",
                start,
                end,
                length,
                end
            )
        };
        let room = room_beside(&note(length), limit).max(2);
        let end = self.boundary_before(start.saturating_add(room).min(length));
        let note = match end < length {
            true => note(end),
            false => text!("\n[Characters {} to {}, which is the end.]", start, end),
        };
        joined(&array![self.0.slice(start, end), note], "")
    }

    /// The passages from `offset` on that contain `wanted`, in capitals or not.
    pub fn passages(&self, wanted: &JsString, offset: u32, limit: u32) -> JsString {
        let length = self.0.length();
        let more = |next: u32| text!("[There are more. Find again with offset {}.]", next);
        let mut room = room_beside(&more(length), limit);
        let context = CONTEXT_LENGTH.min(room.saturating_sub(wanted.length()) / 4);
        let escaped = wanted.replace_by_pattern(&regexp(r"[$()*+.?[\\\]^{|}]", "g"), r"\$&");
        let pattern = Finder::new(&escaped, "gi");
        let passages = array![];
        let (mut search_from, mut shown_to) = (offset, 0);
        while let Some(found) = self.position_of(&pattern, search_from) {
            let start =
                self.boundary_before(found.saturating_sub(context).max(shown_to.min(found)));
            shown_to = self.boundary_after((found + wanted.length() + context).min(length));
            let passage = text!("[offset {}]\n{}\n", start, self.0.slice(start, shown_to));
            let is_full = passages.count() == MAX_PASSAGES || passage.length() > room;
            if is_full && passages.count() > 0 {
                passages.push(&more(found));
                break;
            }
            room = room.saturating_sub(passage.length());
            passages.push(&passage);
            // A match that the end of this passage cuts through has not been shown yet.
            search_from = shown_to + 1 - wanted.length();
        }
        if passages.count() == 0 {
            return text!(
                "[Not found in characters {} to {}.]",
                offset.min(length),
                length
            );
        }
        joined(&passages, "")
    }

    fn position_of(&self, pattern: &Finder, from: u32) -> Option<u32> {
        pattern.set_last_index(from);
        let found = pattern.exec(&self.0);
        found.get("index").number().map(|index| index as u32)
    }

    /// Half of a surrogate pair makes an API refuse the whole request.
    fn splits_pair(&self, offset: u32) -> bool {
        (f64::from(0xDC00)..=f64::from(0xDFFF)).contains(&self.0.char_code_at(offset))
    }

    fn boundary_before(&self, offset: u32) -> u32 {
        offset.saturating_sub(self.splits_pair(offset).into())
    }

    fn boundary_after(&self, offset: u32) -> u32 {
        offset + u32::from(self.splits_pair(offset))
    }
}

/// A limit that would not even hold the note is for the text alone.
fn room_beside(note: &JsString, limit: u32) -> u32 {
    limit.checked_sub(note.length()).unwrap_or(limit)
}
