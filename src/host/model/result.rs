//! A tool's result as a model is shown it: each fact once, and no longer than it may be.

use super::content::{
    Part, has_media, placeholder, push_block, replace_text, text_length, text_of,
};
use super::long_text::LongText;
use super::repeats::Repeats;
use crate::js::{JsString, Payload, matches, text};
use crate::protocol::audience::ResultForModel;
use crate::protocol::view::ToolResultView;

/// The most characters that a host keeps of the results that it has cut.
pub const MAX_KEPT_LENGTH: u32 = 20_000_000;
/// What a format may add to the text of a result, to mark an error or to say where its files are.
const ERROR_MARK_LENGTH: u32 = 7;
const MEDIA_NOTE_LENGTH: u32 = 160;

pub struct ShownResult {
    /// At least one.
    pub parts: Vec<Part>,
    pub is_error: bool,
}

/// The whole text of a result that was cut, and the URI that the model was given for it.
pub struct CutText {
    pub uri: String,
    pub text: JsString,
}

impl ShownResult {
    pub fn of(result: &Payload) -> Self {
        let result = ToolResultView(result);
        let ResultForModel {
            blocks,
            structured,
            has_withheld,
        } = ResultForModel::of(result);
        let mut parts = Vec::new();
        for block in &blocks {
            push_block(block, &mut parts);
        }
        // Beside content, `null` is how many servers write a field that is absent. Alone, it is the result.
        if structured.is_present() || (structured.is_null() && parts.is_empty()) {
            let remainder = Repeats::of(&blocks).remainder(&structured);
            parts.extend(remainder.as_ref().map(json_part));
        }
        if parts.is_empty() {
            parts.push(Part::Text(match has_withheld {
                true => text!("The tool returned content for the user only."),
                false => text!("The tool returned no content."),
            }));
        }
        Self {
            parts,
            is_error: result.is_error(),
        }
    }

    /// The most characters that it takes in any format.
    pub fn length(&self) -> u32 {
        text_length(&self.parts).saturating_add(self.added_length())
    }

    /// Keeps the start and the end. Gives the whole text if the model has been told that it can read on.
    pub fn cut_to(&mut self, limit: u32, can_read_on: bool) -> Option<CutText> {
        if self.length() <= limit {
            return None;
        }
        let whole = LongText(text_of(&self.parts));
        let uri = (can_read_on && whole.0.length() <= MAX_KEPT_LENGTH).then(|| whole.uri());
        let advice = match &uri {
            Some(uri) => text!(" Call read_resource with uri {} and offset or find.", uri),
            None => text!(" The tool ran. To see them, ask it for less."),
        };
        let room = limit.checked_sub(self.added_length()).unwrap_or(limit);
        replace_text(&mut self.parts, &whole.ends(room, &advice));
        uri.map(|uri| CutText { uri, text: whole.0 })
    }

    fn added_length(&self) -> u32 {
        u32::from(self.is_error) * ERROR_MARK_LENGTH
            + u32::from(has_media(&self.parts)) * MEDIA_NOTE_LENGTH
    }

    /// What to put before the parts, where an API has no field for an error.
    fn error_mark(&self) -> Option<Part> {
        let is_marked = self
            .parts
            .first()
            .is_some_and(|part| matches(&part.text(), r"^Error\b"));
        (self.is_error && !is_marked).then(|| Part::Text(text!("Error:")))
    }

    /// An array of what `write` makes of each part, after the mark of an error.
    pub fn marked_parts(&self, write: fn(&Part) -> Payload) -> Payload {
        let mark = self.error_mark();
        mark.iter().chain(&self.parts).map(write).collect()
    }

    /// The text alone, after the mark of an error.
    pub fn marked_text(&self) -> JsString {
        let text = text_of(&self.parts);
        match self.error_mark() {
            Some(mark) => text!("{} {}", mark.text(), text),
            None => text,
        }
    }
}

fn json_part(value: &Payload) -> Part {
    let json = value.stringify();
    Part::Text(json.unwrap_or_else(|_| placeholder(&text!("Structured"))))
}
