//! The tools, resources and prompts of all servers together.

use super::catalogue::ToolEntry;
use super::client::ListKind;
use super::options::{DEFAULT_PATIENCE_MS, PATIENCE_WHILE_NONE_READY};
use super::server::lifecycle;
use super::server::live::{LiveServer, refresh_all};
use super::server::record::HostedServer;
use super::servers::Host;
use crate::js::{Payload, Result, object, within};
use std::rc::Rc;

impl Host {
    /// The tools that a model may call, by server in the order added.
    pub(crate) async fn offered_tools(&self) -> Result<Vec<Rc<ToolEntry>>> {
        self.check_open()?;
        self.context.restoring.until_none().await;
        refresh_all(&self.live_servers(), ListKind::Tools).await;
        let mut offered = Vec::new();
        self.for_each_tool(&mut |server, entry| {
            if entry.visibility.model && server.is_tool_enabled(&entry.own_name) {
                offered.push(entry.clone());
            }
        });
        Ok(offered)
    }

    /// Visits every tool known at this moment, hidden and switched-off ones included.
    pub(crate) fn for_each_tool(&self, visit: &mut dyn FnMut(&Rc<HostedServer>, &Rc<ToolEntry>)) {
        for server in self.servers() {
            if let Some(catalogue) = server.catalogue() {
                catalogue.entries().for_each(|entry| visit(&server, &entry));
            }
        }
    }

    /// The items of one list of all servers, each with the name of its server.
    pub(crate) async fn gather(&self, kind: ListKind) -> Result<Payload> {
        self.check_open()?;
        self.wake_servers_with(kind).await;
        refresh_all(&self.live_servers(), kind).await;
        let gathered = Payload::array();
        for live in self.live_servers() {
            let source = object! { "server" => live.server.name };
            let items = live.connection.list(kind).items.borrow().clone();
            items
                .items()
                .for_each(|item| gathered.push(&item.merged(&source)));
        }
        Ok(gathered)
    }

    /// Only tools are cached, since any other item is of use only with a client to read it.
    async fn wake_servers_with(&self, kind: ListKind) {
        self.context.restoring.until_none().await;
        let is_coming =
            |server: &Rc<HostedServer>| server.declared.get().has(kind) && lifecycle::wake(server);
        let coming: Vec<_> = self.servers().filter(is_coming).collect();
        let have_come = async {
            for server in coming {
                server.state_at_rest().await;
            }
        };
        let patience_ms = self.context.options.patience_ms.max(DEFAULT_PATIENCE_MS);
        within(patience_ms * PATIENCE_WHILE_NONE_READY, have_come).await;
    }

    fn live_servers(&self) -> Vec<LiveServer> {
        self.servers()
            .filter_map(|server| LiveServer::of(&server))
            .collect()
    }
}
