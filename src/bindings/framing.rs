//! Reads one message per line, and hands each to a transport's `onmessage`. See `pkg-template/transports.ts`.

use crate::js::{Fields, Payload, Result, array};
use crate::options::Limits;
use crate::protocol::read_text;
use crate::transport::{Frame, Framer};
use crate::wire::{EventType, Lines};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct LineReader {
    transport: Fields,
    framer: Framer,
}

#[wasm_bindgen]
impl LineReader {
    #[wasm_bindgen(constructor)]
    pub fn new(transport: JsValue, max_message_bytes: Payload) -> Result<Self> {
        let max_bytes = max_message_bytes
            .number()
            .unwrap_or(Limits::default().message_bytes);
        Ok(Self {
            transport: Fields::of(&transport, "transport")?,
            framer: Framer::new(max_bytes, true),
        })
    }

    pub fn push(&mut self, chunk: &Uint8Array) {
        self.framer.push(&mut Lines, chunk, &mut |frame| {
            deliver(&self.transport, frame)
        });
    }

    /// The last line may lack its line feed.
    pub fn end(&mut self) {
        self.framer.end(EventType::Message, &mut |frame| {
            deliver(&self.transport, frame)
        });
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
