//! A failed request, and what became of it.

use crate::error::Kind;
use crate::js::{Error, Payload};
use crate::protocol::code;
use std::cell::Cell;

pub type Outcome<T = Payload> = Result<T, Failure>;

#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    pub delivery: Delivery,
}

/// What a transport knows about whether the server ran a request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    /// The failure is the answer. Asking again would change nothing.
    #[default]
    Answered,
    /// No answer came. The server may have run the request.
    Unknown,
    /// No answer came, and the session has gone too.
    UnknownAndSessionGone,
    /// The server sent `Retry-After`.
    Busy {
        retry_after_ms: u32,
    },
    NeverSent,
    /// The browser's preflight refused a header, so the request never left.
    BlockedByCors,
    /// The app's `auth` failed. Such an error may have any kind or status, and says nothing about the server.
    NoCredentials,
    /// The server refused the request because it no longer knows the session.
    SessionGone,
    /// The refusal reads as if the server had been replaced by one of another kind, but may be a tool's own.
    ServerMayHaveChanged,
}

impl Delivery {
    pub fn with(self, error: Error) -> Failure {
        Failure {
            error,
            delivery: self,
        }
    }
}

/// What a tool call that failed may have done on the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// It never left, or was turned away.
    #[default]
    None,
    Unknown,
    /// It may have run, and the error is the server's own account of how that went.
    Reported,
}

/// What the requests of one call may have done.
#[derive(Default)]
pub struct Effects {
    /// Whether one that could do harm is on its way or being run.
    pub has_left: Cell<bool>,
    /// That of those which have ended.
    pub settled: Cell<Effect>,
}

impl Effects {
    /// Notes how a request ended, in case its call fails later.
    pub fn settle(&self, effect: Effect) {
        if self.has_left.take() && effect != Effect::None {
            self.settled.set(effect);
        }
    }

    pub fn so_far(&self) -> Effect {
        match self.has_left.get() {
            true => Effect::Unknown,
            false => self.settled.get(),
        }
    }
}

/// All that the rules need to know of a [`Failure`]. It holds no JS value, so they can be tested natively.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symptoms {
    pub kind: Kind,
    pub delivery: Delivery,
    pub status: Option<u16>,
    pub code: Option<i32>,
}

impl Symptoms {
    /// For a request that has left.
    pub fn effect(self) -> Effect {
        use Delivery::*;
        match (self.delivery, self.status) {
            (NeverSent | BlockedByCors | NoCredentials | SessionGone | Busy { .. }, _)
            | (_, Some(429)) => Effect::None,
            (Unknown | UnknownAndSessionGone, _) => Effect::Unknown,
            _ if self.kind == Kind::Cors || self.code.is_some_and(code::is_rejection) => {
                Effect::None
            }
            // 302 and 303 may mean "done, see here".
            (_, Some(302 | 303 | 500..)) => Effect::Unknown,
            // A tool's own error may come under any status.
            _ if self.kind == Kind::Rpc => Effect::Reported,
            (_, Some(300..500)) => Effect::None,
            _ => Effect::Unknown,
        }
    }

    /// Whether a server heard the request and turned it down, as against being down, busy or out of reach.
    pub fn is_refusal(self) -> bool {
        match self.status {
            None => self.kind == Kind::Rpc,
            Some(300..400) => false,
            Some(_) => !self.is_outage() && self.kind != Kind::Auth,
        }
    }

    /// Whether the server, or the way to it, is down or overloaded.
    pub fn is_outage(self) -> bool {
        let is_down = self.kind == Kind::Network || self.status.is_some_and(is_outage_status);
        is_down && self.delivery != Delivery::NoCredentials
    }

    /// A page in place of an answer, which may be about one request or about all of them. A router that has
    /// lost its server says 404, and a maintenance page or a captive portal says 200.
    pub fn may_be_outage(self) -> bool {
        matches!(self.kind, Kind::Http | Kind::Protocol)
            && matches!(self.status, Some(200 | 404 | 500))
            && self.delivery == Delivery::Answered
    }

    /// Whether only the user, or other credentials, can mend it.
    pub fn needs_sign_in(self) -> bool {
        self.kind == Kind::Auth || self.delivery == Delivery::NoCredentials
    }
}

/// Cloudflare has 520 to 530.
pub(super) fn is_outage_status(status: u16) -> bool {
    matches!(status, 408 | 429 | 502..=504 | 520..=530)
}

impl Failure {
    pub fn symptoms(&self) -> Symptoms {
        Symptoms {
            kind: self.error.kind(),
            delivery: self.delivery,
            status: self.error.status(),
            code: self.error.code(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Delivery::Answered.with(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

/// Failures for the rules' tests.
#[cfg(test)]
impl Symptoms {
    pub fn of(kind: Kind, delivery: Delivery) -> Self {
        Self {
            kind,
            delivery,
            status: None,
            code: None,
        }
    }

    pub fn rpc(code: i32) -> Self {
        Self {
            code: Some(code),
            ..Self::of(Kind::Rpc, Delivery::Answered)
        }
    }

    pub fn http(status: u16) -> Self {
        let kind = if status == 401 {
            Kind::Auth
        } else {
            Kind::Http
        };
        let delivery = if is_outage_status(status) {
            Delivery::Unknown
        } else {
            Delivery::Answered
        };
        Self::of(kind, delivery).under(status)
    }

    pub fn under(self, status: u16) -> Self {
        Self {
            status: Some(status),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_may_have_run_unless_it_was_turned_away() {
        let answered = |kind| Symptoms::of(kind, Delivery::Answered);
        for status in [307, 400, 401, 403, 404, 413, 429] {
            assert_eq!(Symptoms::http(status).effect(), Effect::None, "{status}");
        }
        for status in [200, 303, 408, 500, 502, 504] {
            assert_eq!(Symptoms::http(status).effect(), Effect::Unknown, "{status}");
        }
        for (failure, effect) in [
            (Symptoms::rpc(code::INVALID_PARAMS), Effect::None),
            (Symptoms::rpc(code::INTERNAL), Effect::Reported),
            (Symptoms::rpc(-32000).under(400), Effect::Reported),
            (Symptoms::rpc(code::INTERNAL).under(500), Effect::Unknown),
            (answered(Kind::Limit), Effect::Unknown),
            (answered(Kind::Protocol), Effect::Unknown),
            (
                Symptoms::of(Kind::Network, Delivery::NeverSent),
                Effect::None,
            ),
            (Symptoms::of(Kind::Rpc, Delivery::SessionGone), Effect::None),
        ] {
            assert_eq!(failure.effect(), effect, "{failure:?}");
        }
    }

    #[test]
    fn a_refusal_is_the_servers_own_no() {
        for refusal in [
            Symptoms::rpc(-32601),
            Symptoms::http(400),
            Symptoms::http(500),
        ] {
            assert!(refusal.is_refusal(), "{refusal:?}");
        }
        for status in [307, 401, 408, 429, 502, 503, 504] {
            assert!(!Symptoms::http(status).is_refusal(), "{status}");
        }
    }

    #[test]
    fn an_outage_of_the_sign_in_provider_is_not_the_servers() {
        assert!(Symptoms::of(Kind::Network, Delivery::Unknown).is_outage());
        assert!(!Symptoms::of(Kind::Network, Delivery::NoCredentials).is_outage());
    }
}
