//! How far a stream of server-sent events has been read.

use super::event_source::EventSource;
use crate::js::JsString;
use crate::wire::{Sse, header};

#[derive(Default)]
pub struct StreamPosition {
    pub(super) scanner: Sse,
    pub(super) next_reader: NextReader,
}

/// What reads the stream when it is next opened.
#[derive(Default)]
pub(super) enum NextReader {
    #[default]
    Either,
    /// It hides the server's `retry`, so it is left to reconnect by itself.
    Reconnecting(Box<EventSource>),
    /// `EventSource` has failed, and would not back off.
    Fetch,
}

impl StreamPosition {
    /// The wait that the server asked for before a reconnection.
    pub fn retry_ms(&self) -> Option<f64> {
        self.scanner.retry_ms.map(f64::from)
    }

    pub fn has_id(&self) -> bool {
        !self.scanner.last_id.is_empty()
    }

    pub fn forget_id(&mut self) {
        self.scanner.last_id.clear();
    }

    /// The value of `Last-Event-ID`.
    pub(super) fn last_id(&self) -> Option<JsString> {
        self.has_id()
            .then(|| header::byte_string(&self.scanner.last_id).into())
    }
}
