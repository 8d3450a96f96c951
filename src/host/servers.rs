//! The host, and the servers that it has.

use super::context::HostContext;
use super::events::HostEvent;
use super::interop::library::{ClientLibrary, JsClient};
use super::names;
use super::options::{HostOptions, PATIENCE_WHILE_NONE_READY};
use super::reports::ServerState;
use super::rules::recovery::ServerStatus;
use super::server::lifecycle::{self, StartCause};
use super::server::live::LiveServer;
use super::server::record::HostedServer;
use crate::js::{Fields, JsValue, Payload, Result, closure, error, object, within};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Host {
    pub(crate) context: Rc<HostContext>,
    /// In the order added.
    servers: RefCell<Vec<Rc<HostedServer>>>,
    calls_started: Cell<u32>,
}

impl Host {
    /// Starts connecting to every server.
    pub(crate) fn new(options: &JsValue, library: ClientLibrary) -> Result<Rc<Self>> {
        let options = Fields::of(options, "The argument of createHost()")?;
        let context = HostContext::new(HostOptions::read(&options)?, library);
        let Some(servers) = Payload::of(&options.value("servers")?).record() else {
            return Err(error!(
                Usage,
                "createHost() needs servers, an object with a config for each name."
            ));
        };
        let host = Rc::new(Self {
            context,
            servers: RefCell::default(),
            calls_started: Cell::new(0),
        });
        for name in servers.keys() {
            host.add_server(String::from(&name), &servers.get_key(&name))?;
        }
        Ok(host)
    }

    /// Stands in for a host that has closed, and holds nothing of the app's.
    pub(crate) fn closed(library: ClientLibrary) -> Result<Rc<Self>> {
        let options = object! { "servers" => object! {}, "approve" => closure(|_| ()) };
        let host = Self::new(&options, library)?;
        host.context.is_closed.set(true);
        Ok(host)
    }

    /// Waits for the servers while they keep arriving, but not for a straggler.
    pub(crate) async fn started(&self) {
        self.context.until_restored().await;
        let patience_ms = self.context.options.patience_ms;
        let ready = || self.count(&|server| server.catalogue().is_some());
        let is_awaited = |server: &HostedServer| {
            server.status() == ServerStatus::Connecting && server.catalogue().is_none()
        };
        let is_complete = || self.count(&is_awaited) == 0;
        loop {
            let known = ready();
            let factor = if known == 0 {
                PATIENCE_WHILE_NONE_READY
            } else {
                1.0
            };
            let news = self
                .context
                .changes
                .until(|| is_complete() || ready() > known);
            if within(patience_ms * factor, news).await.is_none() || is_complete() {
                return;
            }
        }
    }

    pub(crate) async fn settled(&self) {
        let connecting = || self.count(&|server| server.status() == ServerStatus::Connecting);
        self.context.changes.until(|| connecting() == 0).await;
    }

    /// A server of the same name is replaced, and leaves nothing to its successor.
    pub(crate) fn add_server(&self, name: String, config: &JsValue) -> Result<Rc<HostedServer>> {
        self.check_open()?;
        let replaced = self.find(&name);
        if let Some(old) = &replaced {
            self.discard(old);
        }
        let is_taken = |prefix: &str| self.count(&|other| other.prefix == prefix) > 0;
        let prefix = names::server_prefix(&name, &is_taken);
        let server = HostedServer::new(&self.context, name, prefix, config)?;
        if let Some(old) = replaced {
            server.connection.replace(old.connection());
        }
        self.servers.borrow_mut().push(server.clone());
        lifecycle::start(&server, StartCause::Added);
        Ok(server)
    }

    pub(crate) fn remove_server(&self, name: &str) -> Option<Rc<HostedServer>> {
        let server = self.find(name)?;
        self.discard(&server);
        self.context.events.announce(HostEvent::Removed {
            server: name.to_owned(),
        });
        Some(server)
    }

    pub(crate) fn set_server_enabled(&self, name: &str, enabled: bool) -> Result<Rc<HostedServer>> {
        let server = self.server(name)?;
        if server.is_disabled() == enabled {
            server.set_disabled(!enabled);
            lifecycle::start(&server, StartCause::Added);
        }
        Ok(server)
    }

    pub(crate) fn reconnect(&self, name: &str) -> Result<Rc<HostedServer>> {
        let server = self.server(name)?;
        lifecycle::start(&server, StartCause::Afresh);
        Ok(server)
    }

    /// The server's state once it is neither connecting nor closing.
    pub(crate) async fn state_at_rest(&self, server: &HostedServer) -> Rc<ServerState> {
        self.context
            .changes
            .until(|| server.connection().is_at_rest())
            .await;
        server.state()
    }

    pub(crate) fn client(&self, name: &str) -> Option<JsClient> {
        Some(LiveServer::of(&self.find(name)?)?.client)
    }

    pub(crate) async fn close(&self) {
        self.context.is_closed.set(true);
        for server in self.servers.take() {
            let connection = server.connection();
            connection.is_handed_on.set(!connection.has_ended());
            server.is_removed.set(true);
            server.stop();
        }
        self.context.until_finished().await;
    }

    pub(crate) fn servers(&self) -> Vec<Rc<HostedServer>> {
        self.servers.borrow().clone()
    }

    pub(super) fn find(&self, name: &str) -> Option<Rc<HostedServer>> {
        self.servers
            .borrow()
            .iter()
            .find(|server| server.name == name)
            .cloned()
    }

    pub(super) fn owner_of(&self, model_name: &str) -> Option<Rc<HostedServer>> {
        self.servers
            .borrow()
            .iter()
            .find(|server| model_name.starts_with(&server.prefix))
            .cloned()
    }

    pub(crate) fn server(&self, name: &str) -> Result<Rc<HostedServer>> {
        self.check_open()?;
        self.find(name).ok_or_else(|| {
            error!(
                Usage,
                "The host has no server named \"{}\".",
                name.to_owned()
            )
        })
    }

    pub(crate) fn check_open(&self) -> Result<()> {
        if self.context.is_closed.get() {
            return Err(error!(Closed, "The host is closed."));
        }
        Ok(())
    }

    pub(super) fn next_call_number(&self) -> u32 {
        self.calls_started.update(|count| count.wrapping_add(1));
        self.calls_started.get()
    }

    fn discard(&self, server: &Rc<HostedServer>) {
        self.servers
            .borrow_mut()
            .retain(|other| !Rc::ptr_eq(other, server));
        server.is_removed.set(true);
        server.stop();
        server.forget_user();
    }

    fn count(&self, test: &dyn Fn(&HostedServer) -> bool) -> usize {
        self.servers
            .borrow()
            .iter()
            .filter(|server| test(server))
            .count()
    }
}
