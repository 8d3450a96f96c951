//! Reads one message per line, and hands each to a transport's `onmessage`.

use super::{Frame, Framer};
use crate::app::DEFAULT_MESSAGE_BYTES;
use crate::array;
use crate::js::{JsValue, Json};
use crate::protocol::read_text;
use crate::wire::{EventType, Lines};
use js_sys::Uint8Array;

pub struct LineReader {
    transport: JsValue,
    framer: Framer,
}

impl LineReader {
    pub fn new(transport: JsValue, max_message_bytes: &JsValue) -> Self {
        Self {
            transport,
            framer: Framer::new(
                max_message_bytes.number().unwrap_or(DEFAULT_MESSAGE_BYTES),
                true,
            ),
        }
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

fn deliver(transport: &JsValue, frame: Frame) {
    match frame.map_or_else(|error| Some(Err(error)), |(_, text)| read_text(&text)) {
        Some(Ok(message)) => transport.ask("onmessage", array![message]),
        Some(Err(error)) => transport.ask("onerror", array![error]),
        None => return,
    };
}
