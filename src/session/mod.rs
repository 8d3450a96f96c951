//! Negotiation, reconnection, and the two eras. No module above this one asks which era it is in.
//!
//! ```text
//! connect ─ negotiate ─▶ connected ─ link lost ─▶ reconnecting ─ negotiate, restore ─┐
//!                           ▲  └ watch: keeps the notification stream                │
//!                           └────────────────────────────────────────────────────────┘
//! ```

mod dress;
mod handshake;
mod lifecycle;
mod negotiate;
mod notifications;
mod rounds;
mod send;
mod settings;
mod source;
mod stream;
mod url_required;
mod watch;

use crate::app::App;
use crate::js::{self, JsValue, Json, Result};
use crate::rpc::{Calls, Link};
use crate::transport::http::Endpoint;
use source::Source;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Connected,
    Reconnecting,
    Closed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Connected => "connected",
            Self::Reconnecting => "reconnecting",
            Self::Closed => "closed",
        }
    }
}

pub struct Session {
    pub app: Rc<App>,
    pub calls: Rc<Calls>,
    source: Source,
    /// The last link that negotiated, even if it has been lost since.
    link: RefCell<Option<Rc<Link>>>,
    /// The link that is negotiating.
    candidate: Cell<Option<Rc<Link>>>,
    status: Cell<Status>,
    /// Start with `initialize`, because the server has had sessions before or CORS blocks the newer headers.
    prefers_sessions: Cell<bool>,
    attempts: lifecycle::Attempts,
    /// The `_meta` of every request; `undefined` in the eras that need none.
    meta: RefCell<JsValue>,
    log_level: RefCell<JsValue>,
    /// A `Set` of the subscribed URIs.
    subscriptions: JsValue,
    watch: watch::Progress,
    /// For each [`Topic`](crate::protocol::Topic), how often it has changed.
    generations: [Cell<u32>; 4],
}

impl Session {
    fn new(server: &JsValue, app: Rc<App>) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            source: Source::read(server, &app)?,
            calls: Calls::new(app.clone()),
            app,
            link: RefCell::default(),
            candidate: Cell::default(),
            status: Cell::new(Status::Connected),
            prefers_sessions: Cell::new(false),
            attempts: lifecycle::Attempts::default(),
            meta: RefCell::default(),
            log_level: RefCell::default(),
            subscriptions: js::set(),
            watch: watch::Progress::default(),
            generations: Default::default(),
        }))
    }

    fn link(&self) -> Option<Rc<Link>> {
        self.link.borrow().clone()
    }

    fn is_stateless(&self) -> bool {
        self.link().is_some_and(|link| link.is_stateless())
    }

    pub fn status(&self) -> Status {
        self.status.get()
    }

    /// `protocolVersion`, `serverInfo`, `capabilities` and `instructions`.
    pub fn server(&self) -> JsValue {
        self.link()
            .map(|link| link.server.clone())
            .unwrap_or_default()
    }

    pub fn endpoint(&self) -> Option<&Rc<Endpoint>> {
        self.source.endpoint()
    }

    /// Whether tool arguments are mirrored in `Mcp-Param-*` headers.
    pub fn mirrors_params(&self) -> bool {
        self.link().is_some_and(|link| link.is_stateless_http())
    }

    /// Whether the server alone decides what becomes a task, and `tasks/get` carries its result.
    pub fn has_inline_tasks(&self) -> bool {
        self.is_stateless()
    }

    /// Whether a tool call may ask to be run as a task.
    pub fn offers_tasks(&self) -> bool {
        let tasks = self.server().get("capabilities").get("tasks");
        !self.is_stateless() && tasks.get("requests").get("tools").has("call")
    }
}
