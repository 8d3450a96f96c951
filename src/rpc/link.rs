//! One connection or session: its transport, and the requests that wait on it.

use super::call::{Call, CallState};
use super::calls::Calls;
use crate::deadline::SharedPauses;
use crate::js::{self, Error, Payload, Result, Slot, Table};
use crate::protocol::{Method, ServerFacts};
use crate::transport::{Closing, Delivery, Inbox, Outcome, Receiver, Transport, Wiring};
use crate::version::Version;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

/// Long enough for a process to be asked, told and then made to exit.
const CLOSE_PATIENCE_MS: f64 = 5000.0;

/// Takes a method and its params.
pub type OnNotification = Box<dyn Fn(Payload, Payload)>;

enum LinkState {
    Open,
    /// No new request may use it, for this reason. Those that it has may still be answered.
    Retired(Error),
    Closed(Error),
}

/// What has lately been heard of the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Heard,
    Quiet,
    /// One slow tool says nothing about the link.
    TimedOutOnce,
    /// There is reason to check that it is still there.
    Suspect,
}

pub struct Link {
    pub(super) calls: Rc<Calls>,
    pub transport: Rc<dyn Transport>,
    pub wiring: Wiring,
    pub inbox: Inbox,
    /// Empty while negotiating.
    facts: OnceCell<ServerFacts>,
    /// Hears the notifications that are not about a request.
    pub(super) on_notification: OnNotification,
    pub(super) pending: Table<Rc<Pending>>,
    /// The server's requests that are being answered.
    pub(super) serving: Table<Rc<Served>>,
    /// One for each of those that could be any waiting call's.
    pub(super) pauses: Rc<SharedPauses>,
    state: RefCell<LinkState>,
    pub contact: Cell<Contact>,
    /// Whether a call that no timeout will end has been sent since this was last cleared.
    pub had_endless_call: Cell<bool>,
    /// The newest request that the server may still be running, though its call has ended.
    pub(super) abandoned: Cell<Option<u32>>,
    /// Whether it began from a snapshot, with no handshake.
    is_resumed: Cell<bool>,
}

pub(super) struct Pending {
    pub call: Rc<Call>,
    pub method: &'static Method,
    pub response: Slot<Outcome>,
    /// Whether the server is yet to be told if the call is abandoned.
    pub may_cancel: Cell<bool>,
}

pub(super) struct Served {
    /// The id that the server gave it.
    pub id: Payload,
    pub call: Rc<Call>,
}

impl Link {
    pub fn new(
        calls: Rc<Calls>,
        transport: Rc<dyn Transport>,
        on_notification: OnNotification,
    ) -> Rc<Self> {
        Rc::new_cyclic(|link: &Weak<Self>| Self {
            calls,
            wiring: transport.wiring(),
            transport,
            inbox: Inbox(link.clone() as Weak<dyn Receiver>),
            facts: OnceCell::new(),
            on_notification,
            pending: Table::new(),
            serving: Table::new(),
            pauses: Rc::default(),
            state: RefCell::new(LinkState::Open),
            contact: Cell::new(Contact::Quiet),
            had_endless_call: Cell::new(false),
            abandoned: Cell::new(None),
            is_resumed: Cell::new(false),
        })
    }

    /// Ends negotiating.
    pub fn adopt(&self, facts: ServerFacts) -> Result<()> {
        self.transport
            .set_version(self.facts.get_or_init(|| facts).version)
    }

    /// Carries on from an earlier client. An id may be used only once in a session, so each client starts far apart.
    pub fn resume(&self, random: f64) {
        self.is_resumed.set(true);
        let count = (1e6 + random * 1e9) as u32;
        self.pending.skip_ids(count);
        self.calls.running.skip_ids(count);
    }

    pub fn is_resumed(&self) -> bool {
        self.is_resumed.get()
    }

    pub fn facts(&self) -> Option<&ServerFacts> {
        self.facts.get()
    }

    pub fn meets_same_server_as(&self, other: &Self) -> bool {
        let both = self.facts().zip(other.facts());
        both.is_some_and(|(ours, theirs)| ours.equals(theirs))
    }

    pub fn version(&self) -> Option<Version> {
        self.facts().map(|facts| facts.version)
    }

    pub fn server_info(&self) -> Payload {
        self.facts()
            .map(|facts| facts.info.clone())
            .unwrap_or_default()
    }

    pub fn is_stateless(&self) -> bool {
        self.version().is_some_and(Version::is_stateless)
    }

    /// Whether each request is an HTTP exchange that stands alone.
    pub fn is_stateless_http(&self) -> bool {
        self.is_stateless() && self.wiring.has_reply_per_request()
    }

    /// Why no new request may use this link.
    pub fn lost(&self) -> Option<Error> {
        match &*self.state.borrow() {
            LinkState::Open => None,
            LinkState::Retired(reason) | LinkState::Closed(reason) => Some(reason.clone()),
        }
    }

    pub fn is_serving(&self) -> bool {
        !self.serving.is_empty()
    }

    pub fn is_closed(&self) -> bool {
        matches!(*self.state.borrow(), LinkState::Closed(_))
    }

    pub fn is_suspect(&self) -> bool {
        self.contact.get() == Contact::Suspect
    }

    pub fn suspect(&self) {
        self.contact.set(Contact::Suspect);
        self.calls.context.changes.notify();
    }

    /// Whether a call that passes the test is waiting for the server.
    pub fn has_call(&self, test: &dyn Fn(&Call) -> bool) -> bool {
        self.pending.find(&|pending| test(&pending.call)).is_some()
    }

    /// Whether the server has answered nothing since a request that the client has stopped waiting for.
    pub fn owes_answer(&self) -> bool {
        self.abandoned.get().is_some()
    }

    /// Takes the link out of use, and leaves the requests on it to end by themselves.
    pub fn retire(&self, reason: &Error) {
        if self.lost().is_none() {
            self.state.replace(LinkState::Retired(reason.clone()));
            self.calls.context.changes.notify();
        }
    }

    /// Fails what is pending, and closes the transport in the background.
    pub fn close(&self, reason: &Error, closing: Closing) {
        if self.is_closed() {
            return;
        }
        let first_reason = self.lost().unwrap_or_else(|| reason.clone());
        self.state.replace(LinkState::Closed(first_reason));
        self.calls.context.changes.notify();
        self.calls.closing.set(self.calls.closing.get() + 1);
        for pending in self.pending.take() {
            pending
                .response
                .fill(Err(Delivery::Unknown.with(reason.clone())));
        }
        for served in self.serving.values() {
            served.call.interrupt(CallState::Closed, reason.clone());
        }
        let calls = self.calls.clone();
        let transport = self.transport.clone();
        js::spawn(async move {
            js::within(CLOSE_PATIENCE_MS, transport.close(closing)).await;
            calls.closing.set(calls.closing.get() - 1);
            calls.context.changes.notify();
        });
    }
}
