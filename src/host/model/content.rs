//! MCP content as the text and media that a model is shown.

use super::attachment::{EncodedFile, Media, read_utf8};
use super::budget::{DEFAULT_RESULT_LENGTH, TextBudget};
use super::json::listed_names;
use super::media::{MediaAllowance, MediaPlace, Senses, Unfit};
use super::strings::{joined, readable};
use crate::js::{Fields, JsString, JsValue, Payload, Result, array, error, matches, object, text};
use crate::protocol::block::{Block, BlockKind};
use crate::protocol::view::ResourceContentsView;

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
    /// `None` leaves it to the default.
    pub max_length: Option<u32>,
    /// Whether the model has `read_resource`, for what a cut leaves out.
    pub can_read_on: bool,
}

impl ContentOptions {
    pub fn read(options: &Fields) -> Result<Self> {
        let max_length = match options.number("maxResultLength")? {
            None => None,
            Some(length @ 1.0..) => Some(length as u32),
            Some(_) => return Err(error!(Usage, "maxResultLength must be at least 1.")),
        };
        let senses = listed_names(options, "media", ["image", "document", "audio"])?;
        Ok(Self {
            senses: senses.map(|[images, documents, audio]| Senses {
                images,
                documents,
                audio,
            }),
            max_length,
            can_read_on: options.flag("readResource")?.unwrap_or(true),
        })
    }

    pub fn budget(self) -> TextBudget {
        TextBudget::new(self.max_length.unwrap_or(DEFAULT_RESULT_LENGTH))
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

/// The length of [`text_of`].
pub fn text_length(parts: &[Part]) -> u32 {
    let texts = parts.iter().filter(|part| part.media().is_none());
    let with_breaks = texts.fold(0_u32, |sum, part| {
        sum.saturating_add(part.text().length() + 1)
    });
    with_breaks.saturating_sub(1)
}

/// Puts this text first, in place of all the text parts.
pub fn replace_text(parts: &mut Vec<Part>, text: &JsString) {
    parts.retain(|part| part.media().is_some());
    parts.splice(..0, readable(text).map(Part::Text));
}

pub fn push_block(block: &Block, parts: &mut Vec<Part>) {
    let view = block.view();
    match block.kind() {
        BlockKind::Text(text) => push_text(&text, parts),
        BlockKind::File => parts.push(file_part(&EncodedFile::read(view.mime_type(), view.data()))),
        BlockKind::Resource(resource) => push_resource(ResourceContentsView(&resource), parts),
        BlockKind::Link => {
            let about = joined(&array![view.name().text(), view.description().text()], " ").trim();
            push_text(&text!("[Resource link {}] {}", view.uri(), about), parts);
        }
        BlockKind::Other => push_text(&placeholder(&text!("{}", view.kind())), parts),
    }
}

fn push_text(text: &JsValue, parts: &mut Vec<Part>) {
    parts.extend(readable(text).map(Part::Text));
}

pub fn push_resource(resource: ResourceContentsView, parts: &mut Vec<Part>) {
    const TEXT_TYPES: &str = r"^text/|[/+](json|xml|yaml|x-yaml|toml|javascript|sql|x-ndjson)$";
    let heading = text!("[Resource {}]", resource.uri());
    let file = EncodedFile::read(resource.mime_type(), resource.blob());
    let text_bytes = file
        .bytes
        .as_ref()
        .filter(|_| matches(&file.mime_type, TEXT_TYPES));
    let text = resource.text();
    if let Some(text) = text.or_else(|| read_utf8(text_bytes?).ok()) {
        return push_text(&text!("{}\n{}", heading, text), parts);
    }
    push_text(&heading, parts);
    parts.push(file_part(&file));
}

fn file_part(file: &EncodedFile) -> Part {
    file.media()
        .map_or_else(|| Part::Text(placeholder(&file.mime_type)), Part::Media)
}

pub fn placeholder(what: &JsString) -> JsString {
    text!(CANNOT_BE_SHOWN, what)
}
