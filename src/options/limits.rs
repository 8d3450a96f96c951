//! The bounds on what a server can make a client do.

const MIB: f64 = 1024.0 * 1024.0;
const MINUTE_MS: f64 = 60_000.0;

/// Past one of these, the call fails with [`ErrorKind::Limit`](crate::ErrorKind::Limit) and the client stays usable.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one incoming message. All pages of a list may take four times this.
    pub message_bytes: f64,
    /// How deeply an incoming message may nest.
    pub depth: f64,
    /// Pages in one list.
    pub pages: f64,
    /// How often one call may be asked for input.
    pub input_rounds: f64,
    /// The total time of one call, progress and callbacks included.
    pub total_time_ms: f64,
    /// How long a call waits for a user who has accepted a link.
    pub url_wait_ms: f64,
    /// Requests from the server that are being answered at once.
    pub server_requests: f64,
    /// The size of the result cache, from which the oldest entries leave.
    pub cache_bytes: f64,
    /// Notification streams that a browser holds to one origin, unless it is known to use HTTP/2.
    pub streams_per_origin: f64,
}

impl Limits {
    /// Every limit, in the order of the fields.
    pub(crate) fn each_mut(&mut self) -> [&mut f64; 9] {
        [
            &mut self.message_bytes,
            &mut self.depth,
            &mut self.pages,
            &mut self.input_rounds,
            &mut self.total_time_ms,
            &mut self.url_wait_ms,
            &mut self.server_requests,
            &mut self.cache_bytes,
            &mut self.streams_per_origin,
        ]
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 64.0 * MIB,
            depth: 512.0,
            pages: 2000.0,
            input_rounds: 50.0,
            total_time_ms: 24.0 * 60.0 * MINUTE_MS,
            url_wait_ms: 30.0 * MINUTE_MS,
            server_requests: 256.0,
            cache_bytes: 32.0 * MIB,
            streams_per_origin: 3.0,
        }
    }
}
