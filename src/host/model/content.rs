//! MCP content as text and media. The strings stay in JS, however large.

use super::Answer;
use crate::js::collections::as_list;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, stringify};
use crate::{array, object, text};

/// The image types of OpenAI and Anthropic.
pub const COMMON_IMAGES: &str = "^image/(png|jpeg|gif|webp)$";
/// So many values of `structuredContent` are looked for in the text.
const VALUES_COMPARED: u32 = 64;

pub enum Part {
    /// Never blank.
    Text(JsValue),
    Media(Media),
}

pub struct Media {
    pub mime_type: JsValue,
    /// Base64.
    pub data: JsValue,
}

impl Media {
    pub fn data_url(&self) -> JsValue {
        text!("data:{};base64,{}", self.mime_type, self.data)
    }
}

impl Part {
    /// This part if it is media of a type that matches.
    pub fn media(&self, types: &'static str) -> Option<&Media> {
        match self {
            Self::Media(media) if media.mime_type.matches(types) => Some(media),
            _ => None,
        }
    }

    /// The text, or a placeholder for media.
    pub fn text(&self) -> JsValue {
        match self {
            Self::Text(text) => text.clone(),
            Self::Media(media) => text!("[{} content that cannot be shown here]", media.mime_type),
        }
    }
}

pub fn text_block(text: &JsValue) -> JsValue {
    object! { "type" => "text", "text" => text }
}

/// The text of all parts but the media that matches `except`.
pub fn text_of(parts: &[Part], except: &'static str) -> JsValue {
    let texts = array![];
    parts
        .iter()
        .filter(|part| part.media(except).is_none())
        .for_each(|part| texts.push(&part.text()));
    texts.joined("\n")
}

/// Matches no media type.
pub const NO_MEDIA: &str = "^$";

impl Answer {
    /// For the APIs that have no field for an error.
    pub fn marked(&self, text: &JsValue) -> JsValue {
        if self.is_error && !text.matches(r"^Error\b") {
            text!("Error: {}", text)
        } else {
            text.clone()
        }
    }
}

/// The parts of a tool's result; at least one. `has_app` says that `structuredContent` is meant for a view.
pub fn result_parts(result: &JsValue, has_app: bool) -> Vec<Part> {
    let mut parts = Vec::new();
    let blocks = as_list(&result.get("content"));
    blocks
        .items()
        .for_each(|block| push_block(&block, &mut parts));
    let structured = result.get("structuredContent");
    if structured.is_present() && (parts.is_empty() || !has_app && !is_told(&structured, &parts)) {
        push_text(&stringify(&structured).unwrap_or_default(), &mut parts);
    }
    if parts.is_empty() {
        parts.push(Part::Text(text!("The tool returned no content.")));
    }
    parts
}

pub fn push_block(block: &JsValue, parts: &mut Vec<Part>) {
    let (kind, resource) = (block.get("type"), block.get("resource"));
    if kind.is("text") {
        push_text(&block.get("text"), parts);
    } else if kind.is("image") || kind.is("audio") {
        push_media(block, &block.get("data"), parts);
    } else if resource.get("text").is_string() {
        push_text(
            &text!(
                "[Resource {}]\n{}",
                resource.get("uri"),
                resource.get("text")
            ),
            parts,
        );
    } else if resource.is_record() {
        push_text(&text!("[Resource {}]", resource.get("uri")), parts);
        push_media(&resource, &resource.get("blob"), parts);
    } else if kind.is("resource_link") {
        let about = array![block.get("name"), block.get("description")]
            .joined(" ")
            .trimmed();
        push_text(
            &text!("[Resource link {}] {}", block.get("uri"), about),
            parts,
        );
    } else {
        push_text(
            &text!("[{} content that cannot be shown here]", kind),
            parts,
        );
    }
}

fn push_text(text: &JsValue, parts: &mut Vec<Part>) {
    if text.has_text() {
        // Half of a surrogate pair, left by a server that cut its text short, makes an API refuse the request.
        parts.push(Part::Text(text.ask("toWellFormed", array![]).or(text)));
    }
}

fn push_media(holder: &JsValue, data: &JsValue, parts: &mut Vec<Part>) {
    let declared = holder
        .get("mimeType")
        .ask("toLowerCase", array![])
        .capture(r"^\s*([\w.+\-]{1,64}/[\w.+\-]{1,128})")
        .at(1);
    // An API refuses an image whose declared type is wrong, and its first bytes say what it is.
    let signatures = [
        ("^iVBORw0K", "image/png"),
        ("^/9j/", "image/jpeg"),
        ("^R0lGOD", "image/gif"),
    ];
    let mime_type = match signatures
        .iter()
        .find(|(start, _)| data.matches_strictly(start))
    {
        Some((_, actual)) => text!(actual),
        None if declared.is("image/jpg") => text!("image/jpeg"),
        None => declared.or(&"binary"),
    };
    if data.has_text() {
        parts.push(Part::Media(Media {
            mime_type,
            data: data.clone(),
        }));
    }
}

/// Whether the content already says what `structuredContent` does, as the specification asks of servers.
fn is_told(structured: &JsValue, parts: &[Part]) -> bool {
    let is_json = |part: &Part| matches!(part, Part::Text(text) if text.matches(r#"^\s*(\{\s*"|\[\s*[\{"\d])"#));
    let mut budget = VALUES_COMPARED;
    parts.iter().any(is_json) || has_values(structured, parts, &mut budget)
}

fn has_values(value: &JsValue, parts: &[Part], budget: &mut u32) -> bool {
    if *budget == 0 {
        return true;
    }
    if value.is_object() {
        return value
            .keys()
            .all(|key| key.is("type") || has_values(&value.get_key(&key), parts, budget));
    }
    *budget -= 1;
    parts.iter().any(|part| match part {
        Part::Text(text) => text.includes(value),
        Part::Media(media) => media.data.same(value) || media.mime_type.same(value),
    })
}
