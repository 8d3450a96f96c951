//! MCP content as the text and media that a model is shown.

use super::attachment::{EncodedFile, Media, read_utf8};
use super::json::{listed_names, one_or_many};
use super::media::{MediaAllowance, MediaPlace, Senses, Unfit};
use super::strings::{joined, readable};
use crate::js::{
    Fields, JsString, JsValue, Payload, Result, array, error, matches, object, same, text,
};

/// A field of `structuredContent` that repeats a text of this length is not written out a second time.
const LONG_TEXT: u32 = 200;
/// The most that OpenAI takes as the output of one call.
const MAX_RESULT_LENGTH: u32 = 10 * 1024 * 1024;
const MAX_COMPARED_DEPTH: f64 = 256.0;
const CANNOT_BE_SHOWN: &str = "[{} content that cannot be shown here]";

pub enum Part {
    /// Never blank.
    Text(JsString),
    Media(Media),
}

impl Part {
    pub fn media(&self) -> Option<&Media> {
        match self {
            Self::Text(_) => None,
            Self::Media(media) => Some(media),
        }
    }

    /// The text, or a placeholder for media.
    pub fn text(&self) -> JsString {
        match self {
            Self::Text(text) => text.clone(),
            Self::Media(media) => placeholder(&media.mime_type),
        }
    }
}

pub fn text_block(text: &JsString) -> Payload {
    object! { "type" => "text", "text" => text }
}

/// The text parts as one.
pub fn text_of(parts: &[Part]) -> JsString {
    let texts = parts.iter().filter(|part| part.media().is_none());
    joined(&texts.map(Part::text).collect(), "\n")
}

pub fn has_media(parts: &[Part]) -> bool {
    parts.iter().any(|part| part.media().is_some())
}

/// How much of a result the app wants its model to get.
#[derive(Clone, Copy)]
pub struct ContentOptions {
    /// `None` leaves it to the API.
    pub senses: Option<Senses>,
    max_result_length: u32,
}

impl ContentOptions {
    pub fn read(options: &Fields) -> Result<Self> {
        let max_result_length = match options.number("maxResultLength")? {
            None => MAX_RESULT_LENGTH,
            Some(length @ 1.0..) => length as u32,
            Some(_) => return Err(error!(Usage, "maxResultLength must be at least 1.")),
        };
        let senses = listed_names(options, "media", ["image", "document", "audio"])?;
        Ok(Self {
            senses: senses.map(|[images, documents, audio]| Senses {
                images,
                documents,
                audio,
            }),
            max_result_length,
        })
    }
}

/// Puts a placeholder in place of each medium that would make the API refuse the request.
pub fn keep_within(parts: &mut [Part], place: MediaPlace, allowance: &mut MediaAllowance) {
    for part in parts {
        let Some(media) = part.media() else { continue };
        let words = match allowance.admit(media.kind, media.base64.length(), place) {
            Ok(()) => continue,
            Err(Unfit::Kind) => CANNOT_BE_SHOWN,
            Err(Unfit::Size) => "[{} content that is too large to be shown here]",
            Err(Unfit::NoRoom) => {
                "[{} content that cannot be shown here: there are too many files already]"
            }
        };
        *part = Part::Text(text!(words, media.mime_type));
    }
}

/// A tool's result as a model is shown it.
pub struct ShownResult {
    /// At least one.
    pub parts: Vec<Part>,
    pub is_error: bool,
}

impl ShownResult {
    pub fn of(result: &Payload, options: ContentOptions) -> Self {
        let mut parts = Vec::new();
        for block in one_or_many(result.get("content")) {
            push_block(&block, &mut parts);
        }
        let structured = result.get("structuredContent");
        // Beside content, `null` is how many servers write a field that is absent. Alone, it is the result.
        if structured.is_present() || (structured.is_null() && parts.is_empty()) {
            push_structured(&structured, &mut parts);
        }
        if parts.is_empty() {
            parts.push(Part::Text(text!("The tool returned no content.")));
        }
        Self {
            parts: shortened(parts, options.max_result_length),
            is_error: result.get("isError").is_true(),
        }
    }

    /// What to put before the parts, where an API has no field for an error.
    pub fn error_mark(&self) -> Option<Part> {
        let is_marked = self
            .parts
            .first()
            .is_some_and(|part| matches(&part.text(), r"^Error\b"));
        (self.is_error && !is_marked).then(|| Part::Text(text!("Error:")))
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

/// Keeps the start of the text, and says how much is missing.
fn shortened(parts: Vec<Part>, max_length: u32) -> Vec<Part> {
    let mut kept = Vec::new();
    let (mut room, mut left_out) = (max_length, 0.0);
    for part in parts {
        match part {
            Part::Text(text) if text.length() > room => {
                left_out += f64::from(text.length() - room);
                push_text(&text.slice(0, room), &mut kept);
                room = 0;
            }
            Part::Text(text) => {
                room -= text.length();
                kept.push(Part::Text(text));
            }
            media => kept.push(media),
        }
    }
    if left_out > 0.0 {
        let note = text!(
            "[The tool ran. {} more characters of its result were left out.]",
            left_out
        );
        kept.push(Part::Text(note));
    }
    kept
}

pub fn push_block(block: &Payload, parts: &mut Vec<Part>) {
    let kind = block.get("type");
    if block.is_string() {
        push_text(block, parts);
    } else if kind.is("text") {
        push_text(&block.get("text"), parts);
    } else if kind.is_any(&["image", "audio"]) {
        parts.push(file_part(&EncodedFile::read(block, block.get("data"))));
    } else if let Some(resource) = block.get("resource").record() {
        push_resource(&resource, parts);
    } else if kind.is("resource_link") {
        let about = array![block.get("name").text(), block.get("description").text()];
        let link = text!(
            "[Resource link {}] {}",
            block.get("uri"),
            joined(&about, " ").trim()
        );
        push_text(&link, parts);
    } else {
        push_text(&placeholder(&text!("{}", kind)), parts);
    }
}

fn push_text(text: &JsValue, parts: &mut Vec<Part>) {
    parts.extend(readable(text).map(Part::Text));
}

fn push_resource(resource: &Payload, parts: &mut Vec<Part>) {
    const TEXT_TYPES: &str = r"^text/|[/+](json|xml|yaml|x-yaml|toml|javascript|sql|x-ndjson)$";
    let heading = text!("[Resource {}]", resource.get("uri"));
    let file = EncodedFile::read(resource, resource.get("blob"));
    let text_bytes = file
        .bytes
        .as_ref()
        .filter(|_| matches(&file.mime_type, TEXT_TYPES));
    let text = resource.get("text").text();
    if let Some(text) = text.or_else(|| read_utf8(text_bytes?).ok()) {
        return push_text(&text!("{}\n{}", heading, text), parts);
    }
    push_text(&heading, parts);
    parts.push(file_part(&file));
}

fn push_structured(structured: &Payload, parts: &mut Vec<Part>) {
    let texts = parts.iter().filter(|part| part.media().is_none());
    let texts: Vec<_> = texts.map(Part::text).collect();
    if texts.iter().any(|text| is_written_as(structured, text)) {
        return;
    }
    let json = without_repeats(structured, &texts).stringify();
    parts.push(Part::Text(
        json.unwrap_or_else(|_| placeholder(&text!("Structured"))),
    ));
}

fn is_written_as(value: &Payload, text: &JsString) -> bool {
    let is_comparable = || Payload::weigh(value, MAX_COMPARED_DEPTH).is_ok();
    same(value, text)
        || Payload::parse(text).is_ok_and(|parsed| is_comparable() && value.equals(&parsed))
}

/// Many servers wrap their text in an object, as `{ content: text }`, which would double a file that was read.
fn without_repeats(structured: &Payload, texts: &[JsString]) -> Payload {
    match texts {
        [text] if text.length() >= LONG_TEXT && structured.is_record() => {
            let shortened = structured.shallow_copy();
            for key in structured
                .keys()
                .filter(|key| same(&structured.get_key(key), text))
            {
                shortened.set_key(&key, &text!("[the text above]"));
            }
            shortened
        }
        _ => structured.clone(),
    }
}

fn file_part(file: &EncodedFile) -> Part {
    file.media()
        .map_or_else(|| Part::Text(placeholder(&file.mime_type)), Part::Media)
}

fn placeholder(what: &JsString) -> JsString {
    text!(CANNOT_BE_SHOWN, what)
}
