//! Line framing for byte streams, as `pkg-template/transports.ts` sees it.

use crate::js::JsValue;
use crate::transport::LineReader as Reader;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct LineReader(Reader);

#[wasm_bindgen]
impl LineReader {
    #[wasm_bindgen(constructor)]
    pub fn new(transport: JsValue, max_message_bytes: JsValue) -> Self {
        Self(Reader::new(transport, &max_message_bytes))
    }

    pub fn push(&mut self, chunk: &Uint8Array) {
        self.0.push(chunk);
    }

    pub fn end(&mut self) {
        self.0.end();
    }
}
