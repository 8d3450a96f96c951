//! A server's base64 as a file that an API can take.

use super::file_header::{ImageType, is_pdf};
use super::media::{AudioType, MediaAllowance, MediaKind};
use crate::js::{JsString, Payload, captures, matches, regexp, text};
use wasm_bindgen::prelude::*;

/// The block that gives a frame its delay, and the start of the next block.
const GIF_FRAME: &str = r"!\xF9\x04[^]{4}\x00[,!]";
const PDF_PAGE: &str = r"/Type\s{0,4}/Page\b";
/// A stream that has nothing but a length and a filter.
const PDF_CONTENTS: &str =
    r"<<(\s{0,4}/(Length[\d\sR]{1,40}|Filter[\s\[]{0,4}/\w{1,20}[\s\]]{0,4})){1,2}>>\s{0,4}stream";

#[wasm_bindgen(module = "/src/host/model/attachment.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readUtf8)]
    pub fn read_utf8(bytes: &JsString) -> Result<JsString, JsValue>;
    #[wasm_bindgen(catch, js_name = filesIn)]
    pub fn files_in(conversation: &JsValue) -> Result<Payload, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    /// Gives a string with one character for each byte.
    #[wasm_bindgen(catch)]
    fn atob(base64: &JsString) -> Result<JsString, JsValue>;
    #[wasm_bindgen(catch)]
    fn btoa(bytes: &JsString) -> Result<JsString, JsValue>;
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

/// A file as MCP has it, in an image or audio block or in a resource.
pub struct EncodedFile {
    /// As the server declares it.
    pub mime_type: JsString,
    /// One character for each byte. `None` if it is no base64.
    pub bytes: Option<JsString>,
}

impl EncodedFile {
    pub fn read(mime_type: Payload, base64: Payload) -> Self {
        let declared = mime_type.text().map(|text| text.slice(0, 256));
        let found = declared.and_then(|text| captures(&text, r"[\w.+\-]{1,64}/[\w.+\-]{1,128}"));
        let mime_type = found.and_then(|found| found.at(0).text());
        Self {
            mime_type: mime_type.map_or_else(|| text!("binary"), |text| text.to_lower_case()),
            bytes: base64.text().and_then(|base64| decode(&base64)),
        }
    }

    /// `None` if no API could take it.
    pub fn media(&self) -> Option<Media> {
        let bytes = self.bytes.as_ref().filter(|bytes| bytes.length() > 0)?;
        let kind =
            kind_by_content(bytes).or_else(|| audio_type(&self.mime_type).map(MediaKind::Audio))?;
        let mime_type = match kind {
            MediaKind::Image { image_type, .. } => text!(image_type.mime_type()),
            MediaKind::Pdf { .. } => text!("application/pdf"),
            MediaKind::Audio(_) => self.mime_type.clone(),
        };
        Some(Media {
            kind,
            mime_type,
            // Written afresh, since an API is stricter than `atob` about line breaks and padding.
            base64: btoa(bytes).ok()?,
        })
    }
}

/// `base64` is one of what [`files_in`] gave.
pub fn count_earlier_file(base64: Payload, allowance: &mut MediaAllowance) {
    if let Some(base64) = base64.text()
        && let Some(kind) = decode(&base64).and_then(|bytes| kind_by_content(&bytes))
    {
        allowance.count(kind, base64.length());
    }
}

/// Some servers send a whole `data:` URL.
fn decode(base64: &JsString) -> Option<JsString> {
    let url_prefix = regexp("^data:[^,]{0,256},", "");
    atob(&base64.replace_by_pattern(&url_prefix, "")).ok()
}

/// `None` for anything but an image with an area, or a PDF that is not encrypted.
fn kind_by_content(bytes: &JsString) -> Option<MediaKind> {
    let length = bytes.length();
    let file = |offset| (offset < length).then(|| bytes.char_code_at(offset) as u8);
    if is_pdf(&file) {
        let is_encrypted = matches(bytes, r"/Encrypt\s{0,4}[\d<]");
        return (!is_encrypted).then(|| MediaKind::Pdf {
            pages: pdf_pages(bytes),
        });
    }
    let mut image_type = ImageType::of(&file)?;
    if image_type == ImageType::Gif && occurrences(bytes, GIF_FRAME) > 1 {
        image_type = ImageType::AnimatedGif;
    }
    let (width, height) = match image_type.size(&file) {
        Some((0, _) | (_, 0)) => return None,
        size => size.unwrap_or_default(),
    };
    Some(MediaKind::Image {
        image_type,
        width,
        height,
    })
}

/// Where the list of pages is compressed, they are judged by their contents, which lie outside that list.
/// A font's table of characters looks the same, so the number may be somewhat too high.
fn pdf_pages(bytes: &JsString) -> u32 {
    match occurrences(bytes, PDF_PAGE) {
        0 => occurrences(bytes, PDF_CONTENTS),
        pages => pages,
    }
}

fn occurrences(bytes: &JsString, pattern: &'static str) -> u32 {
    let found = bytes.match_(&regexp(pattern, "g"));
    found.map_or(0, |found| found.unchecked_into::<Payload>().count())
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
