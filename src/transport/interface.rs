//! All that the layers above know of a transport.

use super::failure::Outcome;
use super::inbox::Inbox;
use super::stream_position::StreamPosition;
use crate::auth_provider::ProvidedCredentials;
use crate::deadline::Deadline;
use crate::error::Kind;
use crate::js::http::Headers;
use crate::js::{Boxed, Error, JsString, Payload, Result};
use crate::protocol::Request;
use crate::version::Version;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

/// How a transport's messages travel. The layers above ask its methods, and match on none of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    /// One connection carries everything both ways: a process, a socket or a port.
    Channel,
    /// Each message is POSTed, which confirms its delivery, and one stream brings everything back.
    HttpSse,
    /// Each request has a reply of its own, and nothing arrives unasked.
    Streamable,
    /// The same, in a transport of the app's that keeps its own session, stream and credentials.
    InjectedHttp,
}

impl Wiring {
    pub fn has_reply_per_request(self) -> bool {
        matches!(self, Self::Streamable | Self::InjectedHttp)
    }

    /// Whether nothing stays open between requests. The transport then has to be asked to [`listen`](Transport::listen),
    /// only a request shows that the server has gone, and another client can carry on where this one stopped.
    pub fn is_connectionless(self) -> bool {
        self == Self::Streamable
    }

    pub fn carries_headers(self) -> bool {
        self != Self::Channel
    }

    /// Whether a send is confirmed or refused apart from its response.
    pub fn confirms_delivery(self) -> bool {
        self == Self::HttpSse
    }

    pub fn is_apps_http(self) -> bool {
        self == Self::InjectedHttp
    }
}

/// What may be done about a 401.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignIn {
    /// Someone is waiting, so the user may be asked.
    WithUser,
    /// Tokens may be refreshed.
    Silently,
    Never,
}

/// On whose behalf something is sent.
#[derive(Clone, Copy)]
pub struct Sender<'a> {
    pub deadline: &'a Deadline,
    /// The call's own headers.
    pub headers: Option<&'a Headers>,
    pub sign_in: SignIn,
    /// Where to leave the provider's credentials, for a call that may be refused in its result.
    pub provided: Option<&'a Cell<Option<Rc<ProvidedCredentials>>>>,
}

impl<'a> Sender<'a> {
    /// For what the transport sends on behalf of no call.
    pub(super) fn without_call(deadline: &'a Deadline, sign_in: SignIn) -> Self {
        Self {
            deadline,
            headers: None,
            sign_in,
            provided: None,
        }
    }

    pub fn has_own_token(self) -> bool {
        self.headers.is_some_and(|own| own.has("authorization"))
    }
}

pub struct Outgoing<'a> {
    pub message: Payload,
    /// The request and its id; `None` for a notification or a response.
    pub request: Option<(&'a Request, u32)>,
    pub sender: Sender<'a>,
    /// For a request that could do harm if it ran twice. It starts as `true`; a transport that holds the request
    /// back, as for a token, says so here.
    pub has_left: Option<&'a Cell<bool>>,
    pub inbox: &'a Inbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    EndSession,
    /// Another client will resume it.
    KeepSession,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionUse {
    Call,
    /// A call whose reply may stay open until the client has POSTed an answer.
    CallWithCallbacks,
    /// A call whose answer comes on a stream, so that its POST ends at once.
    BriefPost,
    Stream,
}

/// The right to use one of the browser's connections, until it is dropped.
pub type Reservation = Box<dyn Any>;

/// The reader of the stream on which a server with sessions speaks unasked.
pub struct GetStream<'a> {
    pub inbox: &'a Inbox,
    pub deadline: &'a Deadline,
    pub on_open: &'a dyn Fn(),
}

/// Dropping any of these futures gives up that piece of work.
pub trait Transport {
    fn wiring(&self) -> Wiring;

    fn start<'a>(self: Rc<Self>, inbox: Inbox, deadline: &'a Deadline) -> Boxed<'a, Outcome<()>>;

    /// For a request, the future may stay pending after the response has been delivered.
    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>>;

    fn close(&self, closing: Closing) -> Boxed<'_, ()>;

    fn set_version(&self, _version: Version) -> Result<()> {
        Ok(())
    }

    fn session_id(&self) -> Option<JsString> {
        None
    }

    /// `None` if connections are not rationed. A call waits for its turn; a stream fails if there is no room.
    fn reserve(&self, _purpose: ConnectionUse) -> Option<Boxed<'_, Result<Reservation>>> {
        None
    }

    /// Reads the stream on which a server with sessions speaks unasked, until it ends.
    fn listen<'a>(&'a self, _: &'a mut StreamPosition, _: GetStream<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(std::future::pending())
    }
}

impl Outgoing<'_> {
    pub fn text(&self) -> Outcome<JsString> {
        let not_json =
            |thrown| Error::from(thrown).or_wrap(Kind::Usage, "The message is not JSON: {}");
        Ok(self.message.stringify().map_err(not_json)?)
    }
}
