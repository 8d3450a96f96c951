//! What the host knows of a server, whether or not it is connected. Each change here is announced.

use super::approvals::Approvals;
use super::cache::{DeclaredLists, ServerCache};
use super::connection::{ConnectionPhase, ServerConnection};
use crate::host::catalogue::{MAX_TOOL_NAME, ToolCatalogue, is_same_list};
use crate::host::client::ListKind;
use crate::host::context::HostContext;
use crate::host::events::HostEvent;
use crate::host::interop::digest::digest;
use crate::host::interop::store::{AppStore, StoredRecord};
use crate::host::reports::ServerState;
use crate::host::rules::approvals::ApprovalEdit;
use crate::host::rules::filter::FilteredTool;
use crate::host::rules::recovery::ServerStatus;
use crate::host::server_config::ServerConfig;
use crate::host::switches::ServerSwitches;
use crate::js::{Changes, Error, JsValue, Payload, Result, error, same};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub struct HostedServer {
    pub context: Rc<HostContext>,
    pub name: String,
    /// What goes in front of its tools' names.
    pub prefix: String,
    pub config: ServerConfig,
    pub approvals: Rc<Approvals>,
    pub cache: Option<Rc<ServerCache>>,
    /// The latest, which may have ended.
    pub connection: RefCell<Rc<ServerConnection>>,
    pub declared: Cell<DeclaredLists>,
    pub is_removed: Cell<bool>,
    /// Notified when its status, its connection or one of its lists moves on.
    pub changes: Changes,
    written_config: Payload,
    switches: RefCell<ServerSwitches>,
    /// The two above as one, until a switch changes.
    shown_config: RefCell<Option<Payload>>,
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
    ) -> Result<Rc<Self>> {
        let (config, switches) = ServerConfig::read(&name, written, &|client| {
            context.connector.read_client(client)
        });
        let record =
            |store: &Option<Rc<AppStore>>, subject: &str| -> Result<Option<StoredRecord>> {
                let Some(store) = store.clone() else {
                    return Ok(None);
                };
                let key = ["mcp-host-", subject, "-", &digest(&Payload::of(&name))?].concat();
                Ok(Some(StoredRecord {
                    store,
                    key,
                    config_digest: config.digest()?,
                }))
            };
        let approvals = Approvals::new(
            context,
            &name,
            record(&context.options.approvals, "approvals")?,
        );
        let catalogue = record(&context.options.cache, "catalogue")?;
        let snapshot = record(&context.options.cache, "snapshot")?;
        let cache = catalogue.zip(snapshot).map(|(catalogue, snapshot)| {
            Rc::new(ServerCache {
                context: context.clone(),
                server: name.clone(),
                catalogue,
                snapshot,
                has_failed: Cell::new(false),
            })
        });
        let connection = Rc::<ServerConnection>::default();
        connection.set_phase(ConnectionPhase::Closed);
        Ok(Rc::new(Self {
            context: context.clone(),
            name,
            prefix,
            config,
            approvals,
            cache,
            connection: RefCell::new(connection),
            declared: Cell::default(),
            is_removed: Cell::new(false),
            changes: Changes::default(),
            written_config: Payload::of(written).shallow_copy(),
            switches: RefCell::new(switches),
            shown_config: RefCell::default(),
            status: Cell::new(None),
            error: RefCell::default(),
            state: RefCell::default(),
            catalogue: RefCell::default(),
        }))
    }

    pub fn connection(&self) -> Rc<ServerConnection> {
        self.connection.borrow().clone()
    }

    pub fn stop(&self) {
        self.end_connection(ConnectionPhase::Closing);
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

    pub fn is_stopped(&self) -> bool {
        self.is_removed.get() || self.is_disabled()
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
                config: self.shown_config(),
                view: OnceCell::new(),
            })
        });
        self.state.replace(Some(state.clone()));
        state
    }

    fn shown_config(&self) -> Payload {
        let apply = || self.switches.borrow().applied_to(&self.written_config);
        self.shown_config
            .borrow_mut()
            .get_or_insert_with(apply)
            .clone()
    }

    pub fn set_status(&self, status: ServerStatus, error: Option<Error>) {
        let message = |error: &Option<Error>| Payload::of(&error.as_ref().map(Error::message));
        if self.status.get() == Some(status) && same(&message(&error), &message(&self.error())) {
            return;
        }
        self.status.set(Some(status));
        self.error.replace(error);
        self.state.take();
        self.context
            .events
            .announce(HostEvent::Status(self.state()));
        self.changes.notify();
    }

    pub fn is_disabled(&self) -> bool {
        self.switches.borrow().is_disabled
    }

    /// Starting or stopping the server, which follows, announces this.
    pub fn set_disabled(&self, is_disabled: bool) {
        self.switches.borrow_mut().is_disabled = is_disabled;
        self.shown_config.take();
        self.state.take();
    }

    pub fn is_tool_enabled(&self, name: &str) -> bool {
        let is_listed = &|name: &str| self.lists_tool(name);
        self.switches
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
        if !self.switches.borrow_mut().set_tool_enabled(&tool, enabled) {
            return;
        }
        self.shown_config.take();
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

    /// Drops all that a user's sign-in or config led to, from the stores too.
    pub fn forget_user(&self) {
        self.approvals.edit(ApprovalEdit::ForgetAll);
        self.erase_cache();
    }

    pub async fn until_stored(&self) {
        self.approvals.until_stored().await;
        if let Some(cache) = &self.cache {
            cache.clone().until_written().await;
        }
    }

    pub fn erase_cache(&self) {
        if let Some(cache) = &self.cache {
            cache.erase();
        }
    }

    pub fn announce_list(&self, kind: ListKind) {
        self.context.announce_list(&self.name, kind);
    }

    pub fn warn(&self, error: Error) {
        self.context.events.warn(Some(&self.name), error);
    }
}
