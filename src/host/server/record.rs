//! What the host knows of a server for one scope, whether or not it is connected. Each change here is announced.

use super::cache::{ServerCache, ServerOutline};
use super::connection::{ConnectionPhase, ServerConnection};
use super::shared::SharedServer;
use crate::host::catalogue::{MAX_TOOL_NAME, ToolCatalogue, is_same_list};
use crate::host::client::ListKind;
use crate::host::connector::ClientSetup;
use crate::host::context::HostContext;
use crate::host::events::HostEvent;
use crate::host::reports::ServerState;
use crate::host::rules::filter::FilteredTool;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::{Scope, Scoped};
use crate::host::server_config::{ReadLent, ServerConfig};
use crate::js::http::Headers;
use crate::js::{AsyncContext, Changes, Error, JsValue, Payload, error, same};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// Each holds a connection. Beyond so many, the one that has been idle longest is closed until its user returns.
const MAX_GUESTS: usize = 256;

pub struct HostedServer {
    pub context: Rc<HostContext>,
    pub name: String,
    /// What goes in front of its tools' names.
    pub prefix: String,
    pub config: Rc<ServerConfig>,
    pub shared: Rc<SharedServer>,
    /// The same server for each asker but the one who added it. A guest is not announced, cached or retried: the
    /// next request that finds it ended replaces it.
    pub guests: Scoped<Rc<HostedServer>>,
    /// Only a guest has these: the last that its asker gave with a call.
    pub guest_headers: Option<Rc<RefCell<Headers>>>,
    /// Whose its connection, its lists and its cache are.
    pub scope: RefCell<Rc<Scope>>,
    /// An async context of that asker's. Work that no one call asked for runs there.
    pub home: RefCell<Rc<AsyncContext>>,
    /// The app's options for its latest attempt.
    pub setup: RefCell<Option<Rc<dyn ClientSetup>>>,
    pub cache: RefCell<Option<Rc<ServerCache>>>,
    /// The latest, which may have ended.
    pub connection: RefCell<Rc<ServerConnection>>,
    pub outline: RefCell<ServerOutline>,
    /// Notified when its scope, its status, its connection or one of its lists moves on.
    pub changes: Changes,
    /// Each visit holds a clone.
    pub visitors: Rc<()>,
    /// `None` until the server is first started.
    status: Cell<Option<ServerStatus>>,
    error: RefCell<Option<Error>>,
    state: RefCell<Option<Rc<ServerState>>>,
    /// From the cache, unless the connection is live.
    catalogue: RefCell<Option<Rc<ToolCatalogue>>>,
}

impl HostedServer {
    pub fn new(
        context: &Rc<HostContext>,
        name: String,
        prefix: String,
        written: &JsValue,
        read_lent: &ReadLent,
    ) -> Rc<Self> {
        let (config, switches) = ServerConfig::read(&name, written, read_lent);
        let shared = SharedServer::new(config.identity(&name), &Payload::of(written), switches);
        Self::seat(context, prefix, Rc::new(config), Rc::new(shared), None)
    }

    /// The same server, for whoever is asking in this async context.
    pub fn guest(&self) -> Rc<Self> {
        let (config, shared) = (self.config.clone(), self.shared.clone());
        let headers = Some(Rc::default());
        Self::seat(&self.context, self.prefix.clone(), config, shared, headers)
    }

    fn seat(
        context: &Rc<HostContext>,
        prefix: String,
        config: Rc<ServerConfig>,
        shared: Rc<SharedServer>,
        guest_headers: Option<Rc<RefCell<Headers>>>,
    ) -> Rc<Self> {
        let connection = Rc::<ServerConnection>::default();
        connection.set_phase(ConnectionPhase::Closed);
        Rc::new(Self {
            context: context.clone(),
            name: shared.identity.name.clone(),
            prefix,
            config,
            guests: Scoped::new(MAX_GUESTS),
            guest_headers,
            scope: RefCell::new(Scope::of_user(&shared.identity, None)),
            shared,
            home: RefCell::new(Rc::new(AsyncContext::current())),
            setup: RefCell::default(),
            cache: RefCell::default(),
            connection: RefCell::new(connection),
            outline: RefCell::default(),
            changes: Changes::default(),
            visitors: Rc::default(),
            status: Cell::new(None),
            error: RefCell::default(),
            state: RefCell::default(),
            catalogue: RefCell::default(),
        })
    }

    pub fn scope(&self) -> Rc<Scope> {
        self.scope.borrow().clone()
    }

    pub fn home(&self) -> Rc<AsyncContext> {
        self.home.borrow().clone()
    }

    pub fn setup(&self) -> Option<Rc<dyn ClientSetup>> {
        self.setup.borrow().clone()
    }

    pub fn cache(&self) -> Option<Rc<ServerCache>> {
        self.cache.borrow().clone()
    }

    pub fn is_guest(&self) -> bool {
        self.guest_headers.is_some()
    }

    pub fn dismiss_guests(&self) {
        self.guests.take().for_each(|guest| guest.stop());
    }

    pub fn connection(&self) -> Rc<ServerConnection> {
        self.connection.borrow().clone()
    }

    pub fn stop(&self) {
        self.end_connection(ConnectionPhase::Closing);
        self.withdraw_tools();
    }

    /// Like `stop`, but the calls that were sent are left to end. One of them may be about to sign in again.
    pub fn retire(&self) {
        self.end_connection(match self.connection().calls_in_flight.is_none() {
            true => ConnectionPhase::Closing,
            false => ConnectionPhase::Draining,
        });
        self.withdraw_tools();
    }

    pub fn end_connection(&self, phase: ConnectionPhase) {
        let connection = self.connection();
        if connection.is_live() {
            self.withdraw_tools();
            self.announce_list(ListKind::Resources);
            self.announce_list(ListKind::Prompts);
        }
        if !connection.has_ended() {
            connection.set_phase(phase);
        }
        self.changes.notify();
    }

    /// Its state once it is neither connecting nor closing.
    pub async fn state_at_rest(&self) -> Rc<ServerState> {
        while !self.connection().is_at_rest() {
            self.connection().until_at_rest().await;
        }
        self.state()
    }

    pub fn is_removed(&self) -> bool {
        self.shared.is_removed.get()
    }

    pub fn status(&self) -> ServerStatus {
        self.status.get().unwrap_or(ServerStatus::Connecting)
    }

    pub fn error(&self) -> Option<Error> {
        self.error.borrow().clone()
    }

    /// The same value until something in it changes.
    pub fn state(&self) -> Rc<ServerState> {
        let state = self.state.take().unwrap_or_else(|| {
            Rc::new(ServerState {
                name: self.name.clone(),
                status: self.status(),
                error: self.error(),
                config: self.shared.shown_config(),
                view: OnceCell::new(),
            })
        });
        self.state.replace(Some(state.clone()));
        state
    }

    pub fn set_status(&self, status: ServerStatus, error: Option<Error>) {
        let message = |error: &Option<Error>| Payload::of(&error.as_ref().map(Error::message));
        if self.status.get() == Some(status) && same(&message(&error), &message(&self.error())) {
            return;
        }
        self.status.set(Some(status));
        self.error.replace(error);
        self.state.take();
        if !self.is_guest() {
            let event = HostEvent::Status(self.state());
            self.context.events.announce(event);
        }
        self.changes.notify();
    }

    pub fn is_disabled(&self) -> bool {
        self.shared.switches.borrow().is_disabled
    }

    /// Starting or stopping the server, which follows, announces this.
    pub fn set_disabled(&self, is_disabled: bool) {
        self.shared.switches.borrow_mut().is_disabled = is_disabled;
        self.shared.note_switch();
        self.state.take();
    }

    pub fn is_tool_enabled(&self, name: &str) -> bool {
        let is_listed = &|name: &str| self.lists_tool(name);
        self.shared
            .switches
            .borrow()
            .allows(&FilteredTool { name, is_listed })
    }

    fn lists_tool(&self, name: &str) -> bool {
        self.catalogue()
            .is_some_and(|catalogue| catalogue.by_own_name(name).is_some())
    }

    pub fn set_tool_enabled(self: &Rc<Self>, name: &str, enabled: bool) {
        let is_listed = &|name: &str| self.lists_tool(name);
        let tool = FilteredTool { name, is_listed };
        let switches = &self.shared.switches;
        if !switches.borrow_mut().set_tool_enabled(&tool, enabled) {
            return;
        }
        self.shared.note_switch();
        self.state.take();
        let this = self.clone();
        self.context
            .events
            .announce_config(&self.name, move || this.state());
        self.announce_list(ListKind::Tools);
    }

    pub fn catalogue(&self) -> Option<Rc<ToolCatalogue>> {
        self.catalogue.borrow().clone()
    }

    /// Returns whether the tools differ from those that were known.
    pub fn set_tools(&self, listed: Payload) -> bool {
        if self
            .catalogue()
            .is_some_and(|known| is_same_list(&known.listed, &listed))
        {
            return false;
        }
        let catalogue = Rc::new(ToolCatalogue::new(&self.name, &self.prefix, listed));
        if self.catalogue.replace(Some(catalogue.clone())).is_none() {
            self.context.arrival.fill(());
            self.changes.notify();
        }
        self.announce_list(ListKind::Tools);
        if catalogue.has_overlong_name {
            self.warn(error!(
                Limit,
                "A tool was left out: its name is over {} characters long.", MAX_TOOL_NAME
            ));
        }
        true
    }

    pub fn withdraw_tools(&self) {
        if self.catalogue.take().is_some() {
            self.announce_list(ListKind::Tools);
        }
    }

    pub fn erase_cache(&self) {
        if let Some(cache) = self.cache() {
            cache.erase();
        }
    }

    pub fn announce_list(&self, kind: ListKind) {
        if !self.is_guest() {
            self.context.announce_list(&self.name, kind);
        }
    }

    pub fn warn(&self, error: Error) {
        self.context.events.warn(Some(&self.name), error);
    }
}
