//! Many servers behind one model.
//!
//! ```text
//! Host ── Server ── Link ── the app's `connect()`      a Server outlives its Links, one for each attempt
//!  │        │        └───── List of tools, resources, templates, prompts ── Catalogue
//!  │        └────────────── config, status, "always"
//!  └───── Turn ── Call: find, validate, consent, send, audit
//! ```
//!
//! Clients are JS objects, reached through their public methods. Tools, arguments and results stay in JS.

mod call;
mod catalogue;
mod consent;
mod events;
mod link;
mod lists;
pub mod model;
mod names;
mod rank;
mod server;
mod turn;
mod unicode;

pub use lists::ListKind;

use crate::js::{Changes, JsValue, Json, Listeners, Result, Table, promise, within};
use crate::{array, error, object};
use server::Server;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const DEFAULT_PATIENCE_MS: f64 = 2500.0;
/// With nothing to show yet, waiting longer costs less than going on.
const PATIENCE_WHILE_NONE_READY: f64 = 4.0;

pub struct Host {
    options: JsValue,
    /// `{ connect, validate }` of the client's module.
    library: JsValue,
    servers: Table<Rc<Server>>,
    /// What `servers()` last gave, or `undefined` after a change.
    snapshot: RefCell<JsValue>,
    events: Rc<Listeners>,
    /// Notified whenever a server, a link, a list or a wait for consent moves on.
    changes: Changes,
    /// Links that have yet to release their client.
    open_links: Cell<u32>,
    calls_started: Cell<u32>,
    closed: Cell<bool>,
}

impl Host {
    /// Starts connecting to every server.
    pub fn new(options: JsValue, library: JsValue) -> Result<Rc<Self>> {
        let servers = options.get("servers");
        if !options.get("approve").is_function() {
            return Err(error!(
                Usage,
                "createHost() needs approve, a function that says whether a call may run."
            ));
        }
        if !servers.is_record() {
            return Err(error!(
                Usage,
                "createHost() needs servers, an object with a config for each name."
            ));
        }
        let host = Rc::new(Self {
            options,
            library,
            servers: Table::new(),
            snapshot: RefCell::default(),
            events: events::listeners(),
            changes: Changes::default(),
            open_links: Cell::new(0),
            calls_started: Cell::new(0),
            closed: Cell::new(false),
        });
        for name in servers.keys() {
            host.add_server(&name, &servers.get_key(&name))?;
        }
        Ok(host)
    }

    /// Waits for the servers while they keep arriving, but not for a straggler.
    pub async fn started(&self) -> Result {
        let patience = self
            .options
            .get("patience")
            .number()
            .unwrap_or(DEFAULT_PATIENCE_MS);
        let ready = || {
            self.servers
                .values()
                .filter(|server| server.client().is_present())
                .count()
        };
        loop {
            let known = ready();
            let ms = if known == 0 {
                patience * PATIENCE_WHILE_NONE_READY
            } else {
                patience
            };
            within(
                ms,
                self.changes.until(|| self.is_settled() || ready() > known),
            )
            .await;
            if self.is_settled() || ready() <= known {
                return Ok(JsValue::UNDEFINED);
            }
        }
    }

    fn is_settled(&self) -> bool {
        !self.servers.values().any(|server| server.is_connecting())
    }

    pub async fn settled(&self) -> Result {
        self.changes.until(|| self.is_settled()).await;
        Ok(JsValue::UNDEFINED)
    }

    pub fn servers(&self) -> JsValue {
        let mut snapshot = self.snapshot.take();
        if snapshot.is_undefined() {
            snapshot = array![];
            self.servers
                .values()
                .for_each(|server| snapshot.push(&server.state()));
        }
        self.snapshot.replace(snapshot.clone());
        snapshot
    }

    pub fn client(&self, name: &JsValue) -> JsValue {
        self.find(name)
            .map(|server| server.client())
            .unwrap_or_default()
    }

    /// A server of the same name is replaced, and leaves no "always" to its successor.
    pub fn add_server(self: &Rc<Self>, name: &JsValue, config: &JsValue) -> Result<Rc<Server>> {
        self.check_open()?;
        if !name.is_string() {
            return Err(error!(Usage, "A server's name must be a string."));
        }
        let replaced = self.find(name);
        if let Some(old) = &replaced {
            self.forget(old);
        }
        let is_taken = |prefix: &str| self.servers.values().any(|other| other.prefix == prefix);
        let prefix = names::server_prefix(&name.as_string().unwrap_or_default(), &is_taken).into();
        let server = Rc::new(Server::new(self.servers.next_id(), name, prefix, config));
        server
            .link
            .replace(replaced.and_then(|old| old.last_link()));
        self.servers.insert(server.clone());
        self.restart(&server);
        Ok(server)
    }

    /// A promise that resolves once the server's client has closed.
    pub fn remove_server(self: &Rc<Self>, name: &JsValue) -> JsValue {
        let (host, link) = (
            self.clone(),
            self.find(name).and_then(|server| {
                self.forget(&server);
                self.announce("removed", &server);
                server.last_link()
            }),
        );
        promise(Box::pin(async move {
            host.changes
                .until(|| link.as_ref().is_none_or(|link| link.is_at_rest()))
                .await;
            Ok(JsValue::UNDEFINED)
        }))
    }

    pub fn set_server_enabled(
        self: &Rc<Self>,
        name: &JsValue,
        enabled: bool,
    ) -> Result<Rc<Server>> {
        let server = self.server(name)?;
        if server.is_disabled() == enabled {
            self.configure(&server, &object! { "disabled" => !enabled });
            self.restart(&server);
        }
        Ok(server)
    }

    pub fn reconnect(self: &Rc<Self>, name: &JsValue) -> Result<Rc<Server>> {
        let server = self.server(name)?;
        self.restart(&server);
        Ok(server)
    }

    /// A promise of the server's state once it is neither connecting nor closing.
    pub fn outcome_of(self: &Rc<Self>, server: Result<Rc<Server>>) -> JsValue {
        let host = self.clone();
        promise(Box::pin(async move {
            let server = server?;
            host.changes
                .until(|| server.last_link().is_none_or(|link| link.is_at_rest()))
                .await;
            Ok(server.state())
        }))
    }

    pub async fn close(&self) -> Result {
        self.closed.set(true);
        self.servers
            .values()
            .for_each(|server| self.forget(&server));
        self.changes.until(|| self.open_links.get() == 0).await;
        Ok(JsValue::UNDEFINED)
    }

    fn forget(&self, server: &Server) {
        self.servers.remove(server.id);
        self.snapshot.take();
        self.end_link(server);
    }

    fn find(&self, name: &JsValue) -> Option<Rc<Server>> {
        self.servers.values().find(|server| server.name.same(name))
    }

    fn server(&self, name: &JsValue) -> Result<Rc<Server>> {
        self.check_open()?;
        self.find(name)
            .ok_or_else(|| error!(Usage, "The host has no server named \"{}\".", name))
    }

    fn check_open(&self) -> Result<()> {
        if self.closed.get() {
            Err(error!(Closed, "The host is closed."))
        } else {
            Ok(())
        }
    }
}
