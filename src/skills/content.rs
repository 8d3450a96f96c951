//! A file that a server sent. Its bytes stay in JS, and pass through a small window to be hashed.

use super::rules::Measure;
use super::views::SkillFileView;
use crate::js::{JsString, JsValue, ToJs, object};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::wasm_bindgen;

const WINDOW_BYTES: u32 = 64 * 1024;

#[wasm_bindgen(module = "/src/skills/content.js")]
extern "C" {
    fn utf8(text: &JsString) -> Uint8Array;
    #[wasm_bindgen(catch, js_name = fromBase64)]
    fn from_base64(base64: &JsString) -> Result<Uint8Array, JsValue>;
    #[wasm_bindgen(catch, js_name = strictText)]
    fn strict_text(bytes: &Uint8Array) -> Result<JsString, JsValue>;
}

pub struct FileContent {
    pub uri: String,
    pub mime_type: Option<JsString>,
    pub bytes: Uint8Array,
    /// If the bytes are UTF-8.
    pub text: Option<JsString>,
    /// If the server sent it so.
    pub base64: Option<JsString>,
    /// False for a dynamic skill, whose entry has no digests.
    pub is_verified: bool,
}

impl FileContent {
    /// `item` is one of the `contents` of a resource. `None` if it has neither text nor valid base64.
    pub fn of(item: SkillFileView, uri: String, is_verified: bool) -> Option<Self> {
        let (bytes, base64) = match item.text() {
            Some(text) => (utf8(&text), None),
            None => {
                let base64 = item.blob()?;
                (from_base64(&base64).ok()?, Some(base64))
            }
        };
        // From the bytes, so that nothing is handed on but what the digest covers.
        let text = strict_text(&bytes).ok();
        Some(Self {
            uri,
            mime_type: item.mime_type(),
            bytes,
            text,
            base64,
            is_verified,
        })
    }

    pub fn size(&self) -> u64 {
        self.bytes.length().into()
    }

    pub fn digest(&self) -> String {
        let mut measure = Measure::default();
        for start in (0..self.bytes.length()).step_by(WINDOW_BYTES as usize) {
            measure.add(&self.bytes.subarray(start, start + WINDOW_BYTES).to_vec());
        }
        measure.digest()
    }
}

impl ToJs for FileContent {
    fn to_js(&self) -> JsValue {
        let bytes: &JsValue = &self.bytes;
        object! {
            "uri" => self.uri,
            "mimeType" => self.mime_type,
            "bytes" => bytes,
            "text" => self.text,
            "verified" => self.is_verified,
        }
        .into()
    }
}
