//! The limits of a client, in Rust's units.

use super::convert::milliseconds;
use crate::options;
use std::time::Duration;

/// Past one of these, the call fails with [`ErrorKind::Limit`](crate::ErrorKind::Limit) and the client stays usable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one incoming message. All pages of a list may take four times this.
    pub message_bytes: usize,
    /// How deeply an incoming message may nest.
    pub depth: usize,
    /// Pages in one list.
    pub pages: usize,
    /// How often one call may be asked for input.
    pub input_rounds: usize,
    /// The total time of one call, progress and callbacks included.
    pub total_time: Duration,
    /// How long a call waits for a user who has accepted a link.
    pub url_wait: Duration,
    /// Requests from the server that are being answered at once.
    pub server_requests: usize,
    /// The size of the result cache, from which the oldest entries leave.
    pub cache_bytes: usize,
    /// Notification streams that a browser holds to one origin, unless it is known to use HTTP/2.
    pub streams_per_origin: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let core = options::Limits::default();
        Self {
            message_bytes: core.message_bytes as usize,
            depth: core.depth as usize,
            pages: core.pages as usize,
            input_rounds: core.input_rounds as usize,
            total_time: Duration::from_millis(core.total_time_ms as u64),
            url_wait: Duration::from_millis(core.url_wait_ms as u64),
            server_requests: core.server_requests as usize,
            cache_bytes: core.cache_bytes as usize,
            streams_per_origin: core.streams_per_origin as usize,
        }
    }
}

impl Limits {
    pub(super) fn to_core(self) -> options::Limits {
        options::Limits {
            message_bytes: self.message_bytes as f64,
            depth: self.depth as f64,
            pages: self.pages as f64,
            input_rounds: self.input_rounds as f64,
            total_time_ms: milliseconds(self.total_time),
            url_wait_ms: milliseconds(self.url_wait),
            server_requests: self.server_requests as f64,
            cache_bytes: self.cache_bytes as f64,
            streams_per_origin: self.streams_per_origin as f64,
        }
    }
}
