//! MCP content as the text and media that a model is shown.

use super::file_header::{ImageType, is_pdf};
use super::json::{one_or_many, with_rounding_told};
use super::media::{AudioType, MediaAllowance, MediaKind, MediaLimits, Senses, Unfit};
use super::strings::{joined, readable};
use crate::js::{
    Fields, JsString, Payload, Result, array, error, matches, object, regexp, same, text,
};
use wasm_bindgen::prelude::*;

/// A field of `structuredContent` that repeats a text of this length is not written out a second time.
const LONG_TEXT: u32 = 200;
const MAX_COMPARED_DEPTH: f64 = 256.0;

#[wasm_bindgen(module = "/src/host/model/content.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readUtf8)]
    fn read_utf8(bytes: &JsString) -> std::result::Result<JsString, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// Gives a string with one character for each byte.
    #[wasm_bindgen(catch)]
    fn atob(base64: &JsString) -> std::result::Result<JsString, JsValue>;
    #[wasm_bindgen(catch)]
    fn btoa(bytes: &JsString) -> std::result::Result<JsString, JsValue>;
}

pub enum Part {
    /// Never blank.
    Text(JsString),
    Media(Media),
}

pub struct Media {
    pub kind: MediaKind,
    pub mime_type: JsString,
    pub base64: JsString,
}

impl Media {
    pub fn data_url(&self) -> JsString {
        text!("data:{};base64,{}", self.mime_type, self.base64)
    }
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

/// Reads the option `media`.
pub fn read_senses(options: &Fields) -> Result<Option<Senses>> {
    let Some(kinds) = options.json("media")? else {
        return Ok(None);
    };
    if !kinds.is_array()
        || !kinds
            .items()
            .all(|kind| kind.is_any(&["image", "document", "audio"]))
    {
        return Err(error!(
            Usage,
            "media must be a list of \"image\", \"document\" and \"audio\"."
        ));
    }
    let lists = |name| kinds.items().any(|kind| kind.is(name));
    Ok(Some(Senses {
        images: lists("image"),
        documents: lists("document"),
        audio: lists("audio"),
    }))
}

/// Puts a placeholder in place of each medium that would make the API refuse the request.
pub fn keep_within(parts: Vec<&mut Part>, limits: MediaLimits, senses: Senses) {
    let offered = parts.iter().filter_map(|part| part.media()).count();
    let mut allowance = MediaAllowance::new(limits, senses, offered);
    for part in parts {
        let Some(media) = part.media() else { continue };
        *part = Part::Text(match allowance.admit(media.kind, media.base64.length()) {
            Ok(()) => continue,
            Err(Unfit::Kind) => placeholder(&media.mime_type),
            Err(Unfit::Size) => text!(
                "[{} content that is too large to be shown here]",
                media.mime_type
            ),
        });
    }
}

/// The parts of a tool's result; at least one.
pub fn result_parts(result: &Payload) -> Vec<Part> {
    let mut parts = Vec::new();
    for block in one_or_many(result.get("content")) {
        push_block(&block, &mut parts);
    }
    if let Some(structured) = result.get("structuredContent").present() {
        push_structured(&structured, &mut parts);
    }
    if parts.is_empty() {
        parts.push(Part::Text(text!("The tool returned no content.")));
    }
    parts
}

pub fn push_block(block: &Payload, parts: &mut Vec<Part>) {
    let kind = block.get("type");
    if kind.is("text") {
        push_text(&block.get("text"), parts);
    } else if kind.is_any(&["image", "audio"]) {
        let mime_type = declared_type(block);
        let media = decode(block.get("data")).and_then(|bytes| media_of(&bytes, &mime_type));
        parts.push(media.unwrap_or_else(|| Part::Text(placeholder(&mime_type))));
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
    let mime_type = declared_type(resource);
    let bytes = decode(resource.get("blob"));
    let text_bytes = bytes.as_ref().filter(|_| matches(&mime_type, TEXT_TYPES));
    let text = resource.get("text").text();
    if let Some(text) = text.or_else(|| read_utf8(text_bytes?).ok()) {
        return push_text(&text!("{}\n{}", heading, text), parts);
    }
    push_text(&heading, parts);
    let media = bytes.and_then(|bytes| media_of(&bytes, &mime_type));
    parts.push(media.unwrap_or_else(|| Part::Text(placeholder(&mime_type))));
}

fn push_structured(structured: &Payload, parts: &mut Vec<Part>) {
    let texts = parts.iter().filter(|part| part.media().is_none());
    let texts: Vec<_> = texts.map(Part::text).collect();
    if texts.iter().any(|text| is_written_as(structured, text)) {
        return;
    }
    let shown = with_rounding_told(&without_repeats(structured, &texts));
    let json = shown.and_then(|shown| shown.stringify());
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

fn placeholder(what: &JsString) -> JsString {
    text!("[{} content that cannot be shown here]", what)
}

fn declared_type(holder: &Payload) -> JsString {
    let pattern = regexp(r"[\w.+\-]{1,64}/[\w.+\-]{1,128}", "");
    let declared = holder.get("mimeType").text();
    let found = declared.and_then(|declared| declared.slice(0, 256).match_(&pattern));
    let mime_type = found.and_then(|found| found.unchecked_into::<Payload>().at(0).text());
    mime_type.map_or_else(|| text!("binary"), |mime_type| mime_type.to_lower_case())
}

/// Some servers send a whole `data:` URL.
fn decode(base64: Payload) -> Option<JsString> {
    let url_prefix = regexp("^data:[^,]{0,256},", "");
    atob(&base64.text()?.replace_by_pattern(&url_prefix, "")).ok()
}

fn media_of(bytes: &JsString, declared: &JsString) -> Option<Part> {
    let length = bytes.length();
    let file = |offset| (offset < length).then(|| bytes.char_code_at(offset) as u8);
    let (kind, mime_type) = if let Some(image_type) = ImageType::of(&file) {
        let longest_side = match image_type.size(&file) {
            Some((0, _) | (_, 0)) => return None,
            Some((width, height)) => width.max(height),
            None => 0,
        };
        (
            MediaKind::Image {
                image_type,
                longest_side,
            },
            text!(image_type.mime_type()),
        )
    } else if is_pdf(&file) {
        (pdf_kind(bytes)?, text!("application/pdf"))
    } else if length > 0 {
        (MediaKind::Audio(audio_type(declared)?), declared.clone())
    } else {
        return None;
    };
    // Written afresh, since an API is stricter than `atob` about line breaks and padding.
    let base64 = btoa(bytes).ok()?;
    Some(Part::Media(Media {
        kind,
        mime_type,
        base64,
    }))
}

/// `None` if it is encrypted. Pages within compressed streams go uncounted.
fn pdf_kind(bytes: &JsString) -> Option<MediaKind> {
    let pages = bytes.match_(&regexp(r"/Type\s{0,4}/Page\b", "g"));
    let pages = pages.map_or(0, |pages| pages.unchecked_into::<Payload>().count());
    (!matches(bytes, r"/Encrypt\s{0,4}[\d<]")).then_some(MediaKind::Pdf { pages })
}

fn audio_type(mime_type: &JsString) -> Option<AudioType> {
    let patterns = [
        ("^audio/(x-)?wave?$", AudioType::Wav),
        ("^audio/(mpeg|mp3)$", AudioType::Mp3),
        (
            "^audio/(aac|aiff|flac|m4a|mp4|ogg|opus|webm)$",
            AudioType::Other,
        ),
    ];
    let found = patterns
        .into_iter()
        .find(|(pattern, _)| matches(mime_type, pattern));
    found.map(|(_, audio_type)| audio_type)
}
