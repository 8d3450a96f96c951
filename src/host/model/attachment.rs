//! A server's base64 as a file that an API can take.

use super::file_header::{ImageType, is_pdf};
use super::media::{AudioType, MediaKind};
use crate::js::{JsString, Payload, matches, regexp, text};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/host/model/attachment.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readUtf8)]
    pub fn read_utf8(bytes: &JsString) -> Result<JsString, JsValue>;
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

pub fn declared_type(holder: &Payload) -> JsString {
    let pattern = regexp(r"[\w.+\-]{1,64}/[\w.+\-]{1,128}", "");
    let declared = holder.get("mimeType").text();
    let found = declared.and_then(|declared| declared.slice(0, 256).match_(&pattern));
    let mime_type = found.and_then(|found| found.unchecked_into::<Payload>().at(0).text());
    mime_type.map_or_else(|| text!("binary"), |mime_type| mime_type.to_lower_case())
}

/// Some servers send a whole `data:` URL.
pub fn decode(base64: Payload) -> Option<JsString> {
    let url_prefix = regexp("^data:[^,]{0,256},", "");
    atob(&base64.text()?.replace_by_pattern(&url_prefix, "")).ok()
}

/// `None` if no API could take it.
pub fn media_of(bytes: &JsString, declared: &JsString) -> Option<Media> {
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
    Some(Media {
        kind,
        mime_type,
        base64,
    })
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
