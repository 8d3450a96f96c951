//! What to do when a notification stream has ended, or has failed to open.

use crate::error::Kind;
use crate::transport::{Delivery, Symptoms};
use crate::wire::backoff_ms;

const FIRST_REOPEN_MS: f64 = 250.0;
/// A stream that lasts this long resets the backoff.
const STEADY_MS: f64 = 2000.0;

#[derive(Clone, Copy)]
pub struct StreamEnd {
    pub failure: Symptoms,
    /// How long it was open; `None` if it never was.
    pub lasted_ms: Option<f64>,
    /// The wait that the stream's `retry` field asked for.
    pub retry_ms: Option<f64>,
    pub has_event_id: bool,
    pub is_stateless: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reopen {
    /// `None` if the server will not serve this stream.
    pub wait_ms: Option<f64>,
    /// Whether a notification may be missed.
    pub leaves_gap: bool,
    pub should_warn: bool,
    /// The server may have forgotten the event that the stream was to resume from.
    pub should_forget_id: bool,
}

#[derive(Default)]
pub struct Reopenings {
    pub has_opened: bool,
    failures: u32,
    has_warned: bool,
}

impl Reopenings {
    /// `true` once for each spell of trouble.
    pub fn take_warning(&mut self) -> bool {
        !std::mem::replace(&mut self.has_warned, true)
    }

    pub fn after(&mut self, end: StreamEnd, random: f64) -> Reopen {
        let StreamEnd {
            failure, lasted_ms, ..
        } = end;
        // The server hangs up so as to be polled, and replays what happened meanwhile.
        if let Some(retry_ms) = end
            .retry_ms
            .filter(|_| end.has_event_id && lasted_ms.is_some() && !end.is_stateless)
        {
            self.failures = 0;
            return Reopen {
                wait_ms: Some(retry_ms.max(FIRST_REOPEN_MS)),
                ..Reopen::default()
            };
        }
        let is_refusal = lasted_ms.is_none()
            && matches!(
                failure.delivery,
                Delivery::Answered | Delivery::BlockedByCors | Delivery::ServerMayHaveChanged
            )
            && !matches!(failure.status, Some(409 | 500..))
            && failure.kind != Kind::Auth;
        if is_refusal && (!self.has_opened || failure.kind == Kind::Rpc && end.is_stateless) {
            return Reopen {
                // This is how a server says that it offers no stream to GET.
                should_warn: (failure.status != Some(405) || end.is_stateless)
                    && self.take_warning(),
                should_forget_id: true,
                ..Reopen::default()
            };
        }
        if lasted_ms.is_some_and(|ms| ms > STEADY_MS) {
            self.failures = 0;
            self.has_warned = false;
        }
        let asked_ms = match failure.delivery {
            Delivery::Busy { retry_after_ms } => retry_after_ms.into(),
            _ => end.retry_ms.unwrap_or(0.0),
        };
        let backoff = backoff_ms(FIRST_REOPEN_MS, self.failures, random);
        self.failures += 1;
        Reopen {
            wait_ms: Some(backoff.max(asked_ms)),
            leaves_gap: true,
            should_warn: self.failures > 1 && self.take_warning(),
            should_forget_id: is_refusal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut_after(ms: f64) -> StreamEnd {
        StreamEnd {
            failure: Symptoms::of(Kind::Network, Delivery::Unknown),
            lasted_ms: Some(ms),
            retry_ms: None,
            has_event_id: false,
            is_stateless: false,
        }
    }

    fn refused(status: u16) -> StreamEnd {
        StreamEnd {
            failure: Symptoms::http(status),
            lasted_ms: None,
            ..cut_after(0.0)
        }
    }

    fn opened() -> Reopenings {
        Reopenings {
            has_opened: true,
            ..Reopenings::default()
        }
    }

    #[test]
    fn a_stream_that_keeps_dropping_backs_off_and_warns_once() {
        let mut stream = opened();
        let ends = [(); 3].map(|()| stream.after(cut_after(10.0), 0.0));
        assert_eq!(
            ends.map(|end| end.wait_ms),
            [250.0, 500.0, 1000.0].map(Some)
        );
        assert_eq!(ends.map(|end| end.should_warn), [false, true, false]);
        assert!(ends.iter().all(|end| end.leaves_gap));
        assert_eq!(stream.after(cut_after(5000.0), 0.0).wait_ms, Some(250.0));
    }

    #[test]
    fn polling_is_no_trouble() {
        let polled = StreamEnd {
            retry_ms: Some(300.0),
            has_event_id: true,
            ..cut_after(100.0)
        };
        let mut stream = opened();
        for _ in 0..10 {
            assert_eq!(
                stream.after(polled, 0.5),
                Reopen {
                    wait_ms: Some(300.0),
                    ..Reopen::default()
                }
            );
        }
    }

    #[test]
    fn without_an_id_nothing_can_be_replayed() {
        assert!(
            opened()
                .after(
                    StreamEnd {
                        retry_ms: Some(300.0),
                        ..cut_after(100.0)
                    },
                    0.0
                )
                .leaves_gap
        );
    }

    #[test]
    fn a_server_without_a_stream_is_asked_once() {
        for (status, should_warn) in [(405, false), (400, true)] {
            let reopen = Reopenings::default().after(refused(status), 0.0);
            assert_eq!((reopen.wait_ms, reopen.should_warn), (None, should_warn));
        }
    }

    #[test]
    fn a_passing_refusal_is_tried_again() {
        for status in [401, 409, 500, 503] {
            assert!(
                Reopenings::default()
                    .after(refused(status), 0.0)
                    .wait_ms
                    .is_some(),
                "{status}"
            );
        }
    }

    #[test]
    fn a_refused_resumption_starts_afresh() {
        let reopen = opened().after(refused(400), 0.0);
        assert!(reopen.should_forget_id && reopen.leaves_gap && reopen.wait_ms.is_some());
    }
}
