//! Moving messages to and from a server.

mod framer;
pub mod http;
mod injected;
mod line_reader;
mod websocket;

pub use framer::{Frame, Framer, too_large};
pub use injected::Injected;
pub use line_reader::LineReader;
pub use websocket::WebSocket;

use crate::error::Kind;
use crate::js::{Boxed, Deadline, Error, JsValue, Json, Result};
use crate::protocol::{Request, read_text};
use crate::version::Version;
use std::rc::{Rc, Weak};

pub type Outcome<T = JsValue> = std::result::Result<T, Failure>;

/// An error, with what it means for trying again.
#[derive(Clone)]
pub struct Failure {
    pub error: Error,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Asking again would change nothing.
    Final,
    /// No answer came. The server may have run the request.
    Lost,
    /// The server asked for a rest, of [`Failure::rest_ms`].
    Busy,
    /// The request never left.
    Unsent,
    /// The server refused the request because it no longer knows the session.
    Stale,
    /// The refusal reads as if the server had been replaced by one of another kind, but may be a tool's own.
    Suspect,
    /// Lost, and the session has gone too.
    Expired,
    /// The browser's preflight refused a header, so the request never left.
    Blocked,
}

impl Fate {
    pub fn with(self, error: Error) -> Failure {
        Failure { error, fate: self }
    }
}

impl Failure {
    pub fn rest_ms(&self) -> Option<f64> {
        self.error
            .old()
            .get("data")
            .get("retryAfterMs")
            .number()
            .filter(|_| self.fate == Fate::Busy)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Fate::Final.with(error)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

pub struct Outgoing<'a> {
    pub message: JsValue,
    /// The request and its id; `None` for a notification or a response.
    pub request: Option<(&'a Request, u32)>,
    pub deadline: &'a Deadline,
}

/// Where a transport puts what happens.
pub trait Inbox {
    /// `cause` is the request in whose reply the message came, where the transport can tell.
    fn receive(self: Rc<Self>, message: JsValue, cause: Option<u32>);
    /// Something that does not end the connection.
    fn trouble(self: Rc<Self>, error: Error);
    fn closed(self: Rc<Self>, error: Error);
    /// Whether this request still lacks its response.
    fn awaits(&self, id: u32) -> bool;
}

/// An [`Inbox`] that may have gone.
#[derive(Clone)]
pub struct Mailbox(pub Weak<dyn Inbox>);

impl Mailbox {
    fn deliver(&self, message: Result, cause: Option<u32>) {
        match (self.0.upgrade(), message) {
            (Some(inbox), Ok(message)) => inbox.receive(message, cause),
            (Some(inbox), Err(error)) => inbox.trouble(error),
            (None, _) => {}
        }
    }

    fn deliver_text(&self, text: &JsValue, cause: Option<u32>) {
        if let Some(message) = read_text(text) {
            self.deliver(message, cause);
        }
    }

    fn closed(&self, error: Error) {
        if let Some(inbox) = self.0.upgrade() {
            inbox.closed(error);
        }
    }

    fn awaits(&self, id: u32) -> bool {
        self.0.upgrade().is_some_and(|inbox| inbox.awaits(id))
    }
}

/// Dropping any of these futures gives up that piece of work.
pub trait Transport {
    fn start<'a>(self: Rc<Self>, deadline: &'a Deadline) -> Boxed<'a, Outcome<()>>;

    /// For a request, the future may stay pending after the response has been delivered.
    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>>;

    fn close(&self) -> Boxed<'_, ()>;

    fn set_version(&self, _version: Version) {}

    /// Whether `send` resolves, for a request too, once the server has taken the message.
    fn confirms_delivery(&self) -> bool {
        false
    }

    /// `Some` if each request has a reply of its own, so that nothing arrives unasked.
    fn as_streamable(&self) -> Option<&http::Streamable> {
        None
    }
}

fn serialize(message: &JsValue) -> Outcome {
    crate::js::stringify(message).map_err(|error| {
        error
            .or_wrap(Kind::Usage, "The message is not JSON: {}")
            .into()
    })
}
