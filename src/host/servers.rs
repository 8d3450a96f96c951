//! The host, and the servers that it has.

use super::client::ServerClient;
use super::connector::Connector;
use super::context::HostContext;
use super::cut_results::CutResults;
use super::events::HostEvent;
use super::name_map::NameMap;
use super::names;
use super::options::{HostOptions, PATIENCE_WHILE_NONE_READY};
use super::rules::recovery::ServerStatus;
use super::server::forget::forget_server;
use super::server::lifecycle::{self, StartCause};
use super::server::live::LiveServer;
use super::server::record::HostedServer;
use super::server::visit::Visit;
use super::server_config::ReadLent;
use crate::js::{JsValue, Result, error, first, within};
use std::cell::Cell;
use std::rc::Rc;

pub struct Host {
    pub(crate) context: Rc<HostContext>,
    pub(super) cut_results: CutResults,
    by_name: NameMap<Rc<HostedServer>>,
    /// By [`names::folded`] prefixes.
    by_prefix: NameMap<Rc<HostedServer>>,
    calls_started: Cell<u32>,
}

impl Host {
    pub(crate) fn new(options: HostOptions, connector: Rc<dyn Connector>) -> Rc<Self> {
        Rc::new(Self {
            context: HostContext::new(options, connector),
            cut_results: CutResults::default(),
            by_name: NameMap::default(),
            by_prefix: NameMap::default(),
            calls_started: Cell::new(0),
        })
    }

    /// Waits for the servers while they keep arriving, but not for a straggler.
    pub(crate) async fn started(&self) {
        self.context.restoring.until_none().await;
        let patience_ms = self.context.options.patience_ms;
        let lose_patience = async {
            let mut wait_ms = patience_ms * PATIENCE_WHILE_NONE_READY;
            while within(wait_ms, self.context.arrival.take()).await.is_some() {
                wait_ms = patience_ms;
            }
        };
        let is_awaited =
            |server: &HostedServer| is_connecting(server) && server.catalogue().is_none();
        first(self.until_none(is_awaited), lose_patience).await;
    }

    pub(crate) async fn settled(&self) {
        self.until_none(is_connecting).await;
    }

    /// Waits for one server at a time, so that a change to any of thousands costs no look at the others.
    async fn until_none(&self, is_awaited: fn(&HostedServer) -> bool) {
        while self.servers().any(|server| is_awaited(&server)) {
            for server in self.servers() {
                server.changes.until(|| !is_awaited(&server)).await;
            }
        }
    }

    /// A server of the same name is replaced, and leaves nothing to its successor.
    pub(crate) fn add_server(
        &self,
        name: String,
        config: &JsValue,
        read_lent: &ReadLent,
    ) -> Result<Rc<HostedServer>> {
        self.check_open()?;
        let replaced = self.find(&name);
        if let Some(old) = &replaced {
            self.discard(old);
        }
        let prefix = names::server_prefix(&name, &|prefix| self.by_prefix.has(prefix));
        let server = HostedServer::new(&self.context, name, prefix, config, read_lent);
        if let Some(old) = replaced {
            server.connection.replace(old.connection());
        }
        self.by_name.insert(&server.name, server.clone());
        self.by_prefix
            .insert(&names::folded(&server.prefix), server.clone());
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
        server.dismiss_guests();
        server.shared.unsteady_starts.set(0);
        lifecycle::start(&server, StartCause::Afresh);
        Ok(server)
    }

    pub(crate) fn client(&self, name: &str) -> Option<Rc<dyn ServerClient>> {
        let visit = Visit::at_once(&self.find(name)?)?;
        Some(LiveServer::of(&visit.seat)?.client)
    }

    pub(crate) async fn close(&self) {
        self.context.is_closed.set(true);
        self.context.closing.notify();
        for server in self.servers() {
            let connection = server.connection();
            connection.is_handed_on.set(!connection.has_ended());
            self.remove(&server);
        }
        self.context.tasks.until_none().await;
    }

    /// In the order added.
    pub(crate) fn servers(&self) -> impl Iterator<Item = Rc<HostedServer>> + use<> {
        self.by_name.values()
    }

    pub(super) fn find(&self, name: &str) -> Option<Rc<HostedServer>> {
        self.by_name.get(name)
    }

    pub(super) fn owner_of(&self, model_name: &str) -> Option<Rc<HostedServer>> {
        let prefix = names::prefix_of(model_name)?;
        let owner = self.by_prefix.get(&names::folded(prefix));
        owner.filter(|server| server.prefix == prefix)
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

    fn remove(&self, server: &HostedServer) {
        self.by_name.remove(&server.name);
        self.by_prefix.remove(&names::folded(&server.prefix));
        server.shared.is_removed.set(true);
        server.shared.stops.notify();
        server.stop();
        server.dismiss_guests();
    }

    fn discard(&self, server: &Rc<HostedServer>) {
        self.remove(server);
        forget_server(server);
    }
}

fn is_connecting(server: &HostedServer) -> bool {
    server.status() == ServerStatus::Connecting && !server.is_removed()
}
