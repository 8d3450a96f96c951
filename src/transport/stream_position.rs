//! How far a stream of server-sent events has been read.

use crate::js::JsString;
use crate::wire::{Sse, header};

#[derive(Default)]
pub struct StreamPosition(pub(super) Sse);

impl StreamPosition {
    /// The wait that the server asked for before a reconnection.
    pub fn retry_ms(&self) -> Option<f64> {
        self.0.retry_ms.map(f64::from)
    }

    pub fn has_id(&self) -> bool {
        !self.0.last_id.is_empty()
    }

    pub fn forget_id(&mut self) {
        self.0.last_id.clear();
    }

    /// The value of `Last-Event-ID`.
    pub(super) fn last_id(&self) -> Option<JsString> {
        self.has_id()
            .then(|| header::byte_string(&self.0.last_id).into())
    }
}
