//! Bytes that stay in JS, whose memory, unlike wasm's, is given back.

use crate::js::error::{Error, Result, error};
use crate::js::payload::Payload;
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextDecoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextDecoder;
    #[wasm_bindgen(catch, method)]
    fn decode(this: &TextDecoder, bytes: &JsValue) -> std::result::Result<JsString, JsValue>;

    #[wasm_bindgen(js_name = Uint8Array)]
    type Allocation;
    #[wasm_bindgen(catch, constructor, js_class = "Uint8Array")]
    fn new(length: f64) -> std::result::Result<Allocation, JsValue>;
}

thread_local! {
    static DECODER: TextDecoder = TextDecoder::new();
}

/// UTF-8 bytes as a JS string. Fails only past the engine's longest string.
pub fn decode(bytes: &JsValue) -> Result<JsString> {
    DECODER
        .with(|decoder| decoder.decode(bytes))
        .map_err(too_large)
}

fn too_large(thrown: JsValue) -> Error {
    error!(Limit, "A message is too large for this runtime to hold.").with_cause(&thrown.into())
}

/// The parts of one message, kept in JS and joined once: decoding it whole is several times faster.
#[derive(Default)]
pub struct Pieces {
    /// Most messages come in one piece, which then needs no list.
    head: Option<Uint8Array>,
    rest: Option<Payload>,
    bytes: f64,
}

impl Pieces {
    pub fn push(&mut self, piece: Uint8Array) {
        self.bytes += f64::from(piece.length());
        match self.head {
            None => self.head = Some(piece),
            Some(_) => self.rest.get_or_insert_with(Payload::array).push(&piece),
        }
    }

    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// All the bytes so far, leaving none.
    pub fn take(&mut self) -> Result<Uint8Array> {
        let Self { head, rest, bytes } = std::mem::take(self);
        if let (Some(head), None) = (&head, &rest) {
            return Ok(head.clone());
        }
        let whole: Uint8Array = Allocation::new(bytes).map_err(too_large)?.unchecked_into();
        let rest = rest.unwrap_or_default().items().map(JsCast::unchecked_into);
        let mut offset = 0;
        for piece in head.into_iter().chain(rest) {
            whole.set(&piece, offset);
            offset += piece.length();
        }
        Ok(whole)
    }
}
