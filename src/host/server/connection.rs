//! One attempt to connect to a server, and the client that comes of it.

use crate::host::client::{ListKind, ServerClient};
use crate::host::context::Outstanding;
use crate::host::rules::freshness::ListFreshness;
use crate::js::{Boxed, Changes, Error, Payload, Slot};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ConnectionPhase {
    #[default]
    Connecting,
    /// A lazy server that nothing has needed yet.
    Idle,
    Live,
    /// It takes no new call, and closes once those that were sent have ended.
    Draining,
    Closing,
    Closed,
}

/// Whether a connection is that of its server's scope.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ownership {
    /// It has sent nothing, and is finding out who is asking.
    #[default]
    Unknown,
    Current,
    /// The asker has changed since.
    Former,
}

#[derive(Default)]
pub struct ServerConnection {
    phase: Cell<ConnectionPhase>,
    /// Notified when the phase changes. Calls wait on this, so that nothing else wakes them.
    phase_changes: Changes,
    pub started_at: Cell<f64>,
    pub client: RefCell<Option<Rc<dyn ServerClient>>>,
    /// Replaces the client's `timeout`, where that was raised to let the server start.
    pub call_timeout_ms: Cell<Option<f64>>,
    pub calls_in_flight: Outstanding,
    /// The host has closed, so the session is left to the next one.
    pub is_handed_on: Cell<bool>,
    pub ownership: Cell<Ownership>,
    /// It takes the place of a former asker's.
    pub is_for_next_asker: Cell<bool>,
    /// It takes the place of an earlier one, so a model may know its tools although there is no catalogue.
    pub is_reconnection: Cell<bool>,
    /// A call or a list waits for this connection.
    pub is_wanted: Cell<bool>,
    /// The last refusal, while a sign-in has lapsed in the middle of a session.
    pub lapsed_sign_in: RefCell<Option<Error>>,
    /// Filled when its session may be another, or has begun a task that a reload should find.
    pub has_session_news: Slot<()>,
    lists: [ServerList; 4],
}

#[derive(Default)]
pub struct ServerList {
    pub items: RefCell<Payload>,
    pub freshness: RefCell<ListFreshness>,
    /// When the present run of listings began.
    pub loading_since: Cell<Option<f64>>,
    pub listings_ended: Cell<u32>,
    /// Why the last listing failed.
    pub error: RefCell<Option<Error>>,
    /// The server says that the items are for one user alone.
    pub is_private: Cell<bool>,
    /// A call waits for the next listing.
    pub is_urgent: Cell<bool>,
}

impl ServerConnection {
    pub fn phase(&self) -> ConnectionPhase {
        self.phase.get()
    }

    pub fn set_phase(&self, phase: ConnectionPhase) {
        self.phase.set(phase);
        self.phase_changes.notify();
    }

    pub fn is_live(&self) -> bool {
        self.phase() == ConnectionPhase::Live
    }

    pub fn is_connecting(&self) -> bool {
        self.phase() == ConnectionPhase::Connecting
    }

    pub fn has_ended(&self) -> bool {
        matches!(
            self.phase(),
            ConnectionPhase::Draining | ConnectionPhase::Closing | ConnectionPhase::Closed
        )
    }

    /// Neither opening nor closing.
    pub fn is_at_rest(&self) -> bool {
        !matches!(
            self.phase(),
            ConnectionPhase::Connecting | ConnectionPhase::Closing
        )
    }

    pub fn until_ended(&self) -> Boxed<'_, ()> {
        self.phase_changes.until(|| self.has_ended())
    }

    pub fn until_at_rest(&self) -> Boxed<'_, ()> {
        self.phase_changes.until(|| self.is_at_rest())
    }

    pub fn is_former(&self) -> bool {
        self.ownership.get() == Ownership::Former
    }

    pub fn outdate_lists(&self) {
        for list in &self.lists {
            list.freshness.borrow_mut().outdate();
        }
    }

    pub fn list(&self, kind: ListKind) -> &ServerList {
        let [tools, resources, templates, prompts] = &self.lists;
        match kind {
            ListKind::Tools => tools,
            ListKind::Resources => resources,
            ListKind::Templates => templates,
            ListKind::Prompts => prompts,
        }
    }
}
