//! What a client knows of its connection.

use super::notices::Notices;
use super::request_meta::RequestMeta;
use super::watches::Watches;
use crate::context::ClientContext;
use crate::events::{ClientEvent, Status};
use crate::js::{Changes, Error, error, on_drop};
use crate::options::HandlerContext;
use crate::protocol::ServerFacts;
use crate::rpc::resend::{self, LinkOptions};
use crate::rpc::{Call, Calls, Link};
use crate::transport::{Closing, Delivery, Failure, Outcome, Source, Transport};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A call that waits for a new link fails after so many attempts.
pub(super) const ATTEMPTS_PER_CALL: u32 = 5;

pub struct Session {
    pub context: Rc<ClientContext>,
    pub calls: Rc<Calls>,
    pub source: Source,
    pub notices: Rc<Notices>,
    pub watches: Watches,
    pub(super) meta: RequestMeta,
    /// The last link that negotiated, even if it has been lost since.
    pub(super) link: RefCell<Option<Rc<Link>>>,
    /// The link that is negotiating.
    pub(super) candidate: Cell<Option<Rc<Link>>>,
    /// Start with `initialize`, because the server has had sessions before or CORS blocks the newer headers.
    pub(super) prefers_sessions: Cell<bool>,
    /// Whether the server may have been replaced unnoticed since it last described itself.
    pub(super) is_handshake_stale: Cell<bool>,
    pub(super) attempts: Attempts,
    status: Cell<Status>,
}

/// Attempts to reconnect.
#[derive(Default)]
pub(super) struct Attempts {
    pub waiting_calls: Cell<u32>,
    pub failures: Cell<u32>,
    pub last_error: RefCell<Option<Error>>,
    /// Apart from the client's other changes, or each waiting call that ends would wake all the rest.
    pub ended: Changes,
}

impl Session {
    pub fn new(context: Rc<ClientContext>, source: Source) -> Rc<Self> {
        let calls = Calls::new(context.clone());
        Rc::new(Self {
            notices: Rc::new(Notices::new(calls.clone())),
            watches: Watches::new(&context),
            meta: RequestMeta::default(),
            context,
            calls,
            source,
            link: RefCell::default(),
            candidate: Cell::default(),
            prefers_sessions: Cell::new(false),
            is_handshake_stale: Cell::new(false),
            attempts: Attempts::default(),
            status: Cell::new(Status::Connected),
        })
    }

    pub fn link(&self) -> Option<Rc<Link>> {
        self.link.borrow().clone()
    }

    pub(super) fn live_link(&self) -> Option<Rc<Link>> {
        self.link().filter(|link| link.lost().is_none())
    }

    pub fn facts(&self) -> Option<ServerFacts> {
        self.link()?.facts().cloned()
    }

    pub(super) fn handler_context(&self, call: &Call) -> HandlerContext {
        call.handler_context(self.facts().map(|facts| facts.info).unwrap_or_default())
    }

    pub fn status(&self) -> Status {
        self.status.get()
    }

    pub(super) fn set_status(&self, status: Status) {
        if self.status() != Status::Closed && self.status.replace(status) != status {
            self.context.events.emit(&ClientEvent::Status(status));
        }
    }

    /// The client could not hear from the server for a while, on a link that goes on.
    pub(super) fn note_gap(&self, link: &Link) {
        self.suspect_handshake(link);
        self.notices.announce_gap();
    }

    /// A restart ends a session or a connection, so a link that has either needs no check.
    pub(super) fn suspect_handshake(&self, link: &Link) {
        if link.wiring.is_connectionless() && link.transport.session_id().is_none() {
            self.is_handshake_stale.set(true);
            self.context.changes.notify();
        }
    }

    pub(super) fn is_stateless(&self) -> bool {
        self.link().is_some_and(|link| link.is_stateless())
    }

    /// Whether tool arguments are mirrored in `Mcp-Param-*` headers.
    pub fn mirrors_params(&self) -> bool {
        self.link().is_some_and(|link| link.is_stateless_http())
    }

    pub fn task_style(&self) -> TaskStyle {
        let has_tasks = |link: Rc<Link>| link.facts().is_some_and(|facts| facts.has_tasks);
        match (self.is_stateless(), self.link().is_some_and(has_tasks)) {
            (true, is_declared) => TaskStyle::ServerDecides { is_declared },
            (false, true) => TaskStyle::OnRequest,
            (false, false) => TaskStyle::Never,
        }
    }

    /// Makes a link the candidate, in place of any other.
    pub(super) fn propose(&self, transport: Rc<dyn Transport>) -> Rc<Link> {
        let notices = self.notices.clone();
        let on_notification = Box::new(move |method, params| notices.hear(method, params));
        let link = Link::new(self.calls.clone(), transport, on_notification);
        self.drop_candidate();
        self.candidate.set(Some(link.clone()));
        link
    }

    pub(super) fn drop_candidate(&self) {
        if let Some(link) = self.candidate.take() {
            link.close(
                &error!(Closed, "The connection was given up."),
                Closing::EndSession,
            );
        }
    }

    pub(super) fn ends_link(&self, link: &Link, failure: &Failure) -> bool {
        // Calls that were blocked together all follow the first one to the new link.
        let has_tried_sessions = self.prefers_sessions.get() && link.lost().is_none();
        let options = LinkOptions {
            is_stateless: link.is_stateless(),
            can_reopen: self.source.can_reopen(),
            can_try_sessions: self.context.options.pinned.is_none() && !has_tried_sessions,
        };
        resend::ends_link(failure.symptoms(), options)
    }

    /// Starts negotiating afresh.
    pub(super) fn renew(&self, link: &Link, failure: &Failure) {
        if failure.delivery == Delivery::BlockedByCors {
            self.prefers_sessions.set(true);
        }
        link.retire(&failure.error);
    }

    /// Whether the failure ended the link.
    pub(super) fn renew_if_ended(&self, link: &Link, failure: &Failure) -> bool {
        let is_ended = self.ends_link(link, failure);
        if is_ended {
            self.renew(link, failure);
        }
        is_ended
    }

    pub(super) async fn wait_for_link(&self) -> Outcome<Rc<Link>> {
        let Attempts {
            waiting_calls,
            failures,
            last_error,
            ended,
        } = &self.attempts;
        let give_up_at = failures.get() + ATTEMPTS_PER_CALL;
        waiting_calls.set(waiting_calls.get() + 1);
        let _leave = on_drop(|| waiting_calls.set(waiting_calls.get() - 1));
        if waiting_calls.get() == 1 {
            self.context.changes.notify();
        }
        loop {
            ended
                .until(|| self.live_link().is_some() || failures.get() >= give_up_at)
                .await;
            if let Some(error) = last_error
                .borrow()
                .clone()
                .filter(|_| self.live_link().is_none())
            {
                return Err(Delivery::NeverSent.with(error));
            }
            self.watches.main.let_stream_open().await;
            if let Some(link) = self.live_link() {
                return Ok(link);
            }
        }
    }
}

/// How a tool call becomes a task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskStyle {
    Never,
    /// 2025-11-25: the client asks, and `tasks/result` gives the result.
    OnRequest,
    /// The extension: `tasks/get` carries the requests for input, and the result.
    ServerDecides {
        is_declared: bool,
    },
}
