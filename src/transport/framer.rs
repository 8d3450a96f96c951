//! Turns chunks of bytes into the text of whole messages, in time linear in their size.

use crate::js::http::{Pieces, decode};
use crate::js::{Error, JsString, JsValue, Result, error, object};
use crate::wire::{EventType, ResponseId, Scanner, Token};
use js_sys::Uint8Array;
use std::cell::LazyCell;
use std::ops::Range;

/// How much of a chunk is in wasm memory at once.
const WINDOW_BYTES: u32 = 32 * 1024;

/// On a shared channel an oversized message is read on, for its id, up to this many times the limit.
const SEARCH_FACTOR: f64 = 4.0;

pub type Frame = Result<(EventType, JsString)>;

pub struct Framer {
    max_bytes: f64,
    /// Whether the channel carries the answers to several calls.
    shared: bool,
    pieces: Pieces,
    skipping: Option<Skipping>,
}

/// A message past the limit, whose bytes are being thrown away.
#[derive(Default)]
struct Skipping {
    bytes: f64,
    id: ResponseId,
    reported: bool,
}

impl Framer {
    pub fn new(max_bytes: f64, shared: bool) -> Self {
        Self {
            max_bytes,
            shared,
            pieces: Pieces::default(),
            skipping: None,
        }
    }

    pub fn push(
        &mut self,
        scanner: &mut dyn Scanner,
        chunk: &Uint8Array,
        emit: &mut dyn FnMut(Frame),
    ) {
        each_window(chunk, &mut |view, window| {
            let piece = |bytes: Range<usize>| view.subarray(bytes.start as u32, bytes.end as u32);
            // Decoding has a fixed cost, so small messages are cut from one decoding of the window. In ASCII,
            // bytes and characters have the same offsets.
            let text = LazyCell::new(|| window.is_ascii().then(|| decode(view).ok()).flatten());
            let (mut at, mut held) = (0, None::<Range<usize>>);
            loop {
                let token = scanner.next(window, &mut at);
                if let Some(bytes) = held.take() {
                    if let Some(Token::End(event_type)) = token
                        && !self.is_midway()
                        && self.skipping.is_none()
                        && bytes.len() as f64 <= self.max_bytes
                        && let Some(text) = &*text
                    {
                        emit(Ok((
                            event_type,
                            text.slice(bytes.start as u32, bytes.end as u32),
                        )));
                        continue;
                    }
                    self.add(piece(bytes), emit);
                }
                match token {
                    Some(Token::Data(bytes)) => held = Some(bytes),
                    Some(Token::LineFeed) => self.add(Uint8Array::new_from_slice(b"\n"), emit),
                    Some(Token::End(event_type)) => self.end(event_type, emit),
                    None => break,
                }
            }
        });
    }

    /// Whether a message has begun and not yet ended.
    pub fn is_midway(&self) -> bool {
        self.pieces.bytes() > 0.0
    }

    /// Whether a message past the limit is being thrown away.
    pub fn is_skipping(&self) -> bool {
        self.skipping.is_some()
    }

    /// Ends the current message; at the end of a stream, that is one whose last line break is missing.
    pub fn end(&mut self, event_type: EventType, emit: &mut dyn FnMut(Frame)) {
        match self.skipping.take() {
            None => {
                let text = self.pieces.take().and_then(|bytes| decode(&bytes));
                emit(text.map(|text| (event_type, text)));
            }
            Some(Skipping { reported: true, .. }) => {}
            Some(_) => emit(Err(too_large(self.max_bytes))),
        }
    }

    fn add(&mut self, piece: Uint8Array, emit: &mut dyn FnMut(Frame)) {
        self.pieces.push(piece);
        if self.skipping.is_none() && self.pieces.bytes() <= self.max_bytes {
            return;
        }
        let mut pieces = std::mem::take(&mut self.pieces);
        let skipping = self.skipping.get_or_insert_default();
        if skipping.reported {
            return;
        }
        skipping.bytes += pieces.bytes();
        if self.shared
            && let Ok(bytes) = pieces.take()
        {
            each_window(&bytes, &mut |_, window| skipping.id.feed(window));
        }
        // `null` says that the message could have been the answer to any call.
        let request_id = match skipping.id.found() {
            Some(id) => JsValue::from_f64(id.into()),
            None if self.shared && skipping.bytes < self.max_bytes.max(8e6) * SEARCH_FACTOR => {
                return;
            }
            None => JsValue::NULL,
        };
        skipping.reported = true;
        emit(Err(
            too_large(self.max_bytes).with_data(object! { "requestId" => request_id })
        ));
    }
}

pub fn too_large(max_bytes: f64) -> Error {
    let template = "The server sent a message larger than the limit of {} bytes. Raise limits.maxMessageBytes to accept it.";
    error!(Limit, template, max_bytes)
}

fn each_window(bytes: &Uint8Array, visit: &mut dyn FnMut(&Uint8Array, &[u8])) {
    let (mut offset, length) = (0, bytes.length());
    while offset < length {
        let end = length.min(offset.saturating_add(WINDOW_BYTES));
        let view = bytes.subarray(offset, end);
        visit(&view, &view.to_vec());
        offset = end;
    }
}
