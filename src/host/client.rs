//! The host's view of a client. Dropping a future that it gives cancels the request.

use crate::error::Kind;
use crate::events::Status;
use crate::js::{Boxed, Error, JsString, Payload, Result};
use std::any::Any;
use std::rc::Rc;

pub trait ServerClient: Any {
    /// As the server gave them.
    fn capabilities(&self) -> Payload;

    /// The capability behind a list. `None` if the server has not declared it.
    fn declared(&self, kind: ListKind) -> Option<Payload> {
        self.capabilities().get(kind.capability()).present()
    }

    fn instructions(&self) -> Option<JsString>;

    fn status(&self) -> Status;

    /// A result with all pages of the list.
    fn list(&self, kind: ListKind) -> Boxed<'_, Result<Payload>>;

    fn send<'a>(&'a self, request: HostRequest, sending: Sending<'a>)
    -> Boxed<'a, Result<Payload>>;

    fn ping(&self) -> Boxed<'_, Result<()>>;

    fn listen(&self, listener: Rc<dyn Fn(ClientNews)>) -> Result<Listening>;

    /// `None` for a client that another cannot carry on from.
    fn snapshot(&self) -> Option<ClientSnapshot>;

    fn close(&self, keep_session: bool) -> Boxed<'_, Result<()>>;
}

/// Each has the request's params.
pub enum HostRequest {
    CallTool(Payload),
    /// Follows the task that an earlier call became.
    ResumeTask(Payload),
    ReadResource(Payload),
}

/// How a request is sent.
pub struct Sending<'a> {
    /// The call's id in `onCall`.
    pub id: JsString,
    pub timeout_ms: Option<f64>,
    pub tag: Payload,
    /// The app's options that the host has no use for.
    pub passed_on: &'a Payload,
    pub on_progress: Rc<dyn Fn(Payload)>,
    pub before_resend: Rc<dyn Fn() -> Boxed<'static, Result<()>>>,
    /// Makes the methods through which one of the app's functions acts within its turn.
    pub turn: &'a dyn Fn() -> Payload,
}

pub enum ClientNews {
    ListChanged(ListKind),
    /// What the server says of itself has changed.
    ServerChanged,
    Status,
    Warning(Error),
}

/// Gives a list of `{ path, message }`, which is empty for a valid value.
pub type SchemaCheck = Rc<dyn Fn(&Payload) -> Result<Payload>>;

/// Dropping it removes the listener.
pub type Listening = Box<dyn Any>;

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Tools,
    Resources,
    Templates,
    Prompts,
}

impl ListKind {
    pub const ALL: [Self; 4] = [Self::Tools, Self::Resources, Self::Templates, Self::Prompts];

    /// The key of `capabilities` that declares the list.
    pub fn capability(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Resources | Self::Templates => "resources",
            Self::Prompts => "prompts",
        }
    }

    /// The key of a result that holds the items.
    fn field(self) -> &'static str {
        match self {
            Self::Templates => "resourceTemplates",
            _ => self.capability(),
        }
    }
}

#[derive(Default)]
pub struct ServerListing {
    pub items: Payload,
    pub ttl_ms: f64,
    /// The server says that it is for this user alone.
    pub is_private: bool,
}

impl ServerListing {
    pub fn read(result: &Payload, kind: ListKind) -> Self {
        Self {
            items: result.get(kind.field()),
            ttl_ms: result.get("ttlMs").number().unwrap_or(0.0),
            is_private: result.get("cacheScope").is("private"),
        }
    }
}

/// What a client can start from.
#[derive(Clone)]
pub struct ClientSnapshot {
    pub json: Payload,
    pub session_id: Option<String>,
}

impl ClientSnapshot {
    /// `None` for anything that a client cannot carry on from.
    pub fn read(json: Payload) -> Option<Self> {
        json.get("resumable").is_true().then(|| Self {
            session_id: json.get("sessionId").as_string(),
            json,
        })
    }
}

/// Whether signing in would mend this. A closed popup does not have the kind `auth`.
pub fn needs_sign_in(error: &Error) -> bool {
    error.is(Kind::Auth) || error.data().get("signInNeeded").is_true()
}
