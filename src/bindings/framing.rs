//! Reads one message per line, and hands each to a transport's `onmessage`. See `pkg-template/transports.ts`.
//!
//! The transport holds its reader, so a reader that held the transport would never be collected.

use crate::js::{Fields, Payload, Result, array};
use crate::options::Limits;
use crate::protocol::read_text;
use crate::transport::{Frame, Framer};
use crate::wire::{EventType, Lines};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct LineReader(Framer);

#[wasm_bindgen]
impl LineReader {
    #[wasm_bindgen(constructor)]
    pub fn new(max_message_bytes: Payload) -> Self {
        let max_bytes = max_message_bytes
            .number()
            .unwrap_or(Limits::default().message_bytes);
        Self(Framer::new(max_bytes, true))
    }

    pub fn push(&mut self, transport: &JsValue, chunk: &Uint8Array) -> Result<()> {
        let transport = Fields::of(transport, "transport")?;
        self.0
            .push(&mut Lines, chunk, &mut |frame| deliver(&transport, frame));
        Ok(())
    }

    /// The last line may lack its line feed.
    pub fn end(&mut self, transport: &JsValue) -> Result<()> {
        let transport = Fields::of(transport, "transport")?;
        self.0
            .end(EventType::Message, &mut |frame| deliver(&transport, frame));
        Ok(())
    }
}

fn deliver(transport: &Fields, frame: Frame) {
    let Some(message) = frame.map_or_else(|error| Some(Err(error)), |(_, text)| read_text(&text))
    else {
        return;
    };
    if let Err(error) = message.and_then(|message| transport.invoke("onmessage", array![message])) {
        // If `onerror` throws too, nobody is left to tell.
        _ = transport.invoke("onerror", array![error]);
    }
}
