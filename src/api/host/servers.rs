//! A host's servers, and what they offer.

use super::direct_client::DirectClient;
use super::handle::Host;
use super::reports::{CatalogueEntry, FromServer, ServerState};
use super::server::Server;
use crate::api::client::Client;
use crate::api::convert::from_payload;
use crate::api::error::{Error, Result};
use crate::api::types::{Prompt, Resource, ResourceTemplate};
use crate::host::client::ListKind;
use crate::host::server::forget::{until_forgotten, withdraw};
use crate::host::server::record::HostedServer;
use crate::js;
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
use std::rc::Rc;

/// Servers.
impl Host {
    /// Every server, in the order added.
    pub fn servers(&self) -> Vec<ServerState> {
        let servers = self.core().servers();
        servers
            .map(|server| ServerState::of(&server.state()))
            .collect()
    }

    /// Waits until no server is connecting.
    pub async fn settled(&self) {
        SendWrapper::new(self.core().settled()).await;
    }

    /// Adds or replaces a server at once. The future waits until it has connected or failed to.
    pub fn add_server<N: Into<String>, S: Into<Server>>(
        &self,
        name: N,
        server: S,
    ) -> impl Future<Output = Result<ServerState>> + Send + use<N, S> {
        self.state_at_rest(self.add(name.into(), server.into()))
    }

    /// Closes a server's client and forgets the server, in the stores too.
    pub async fn remove_server(&self, name: &str) {
        let remove = async {
            if let Some(server) = self.core().remove_server(name) {
                until_forgotten(&server).await;
            }
        };
        SendWrapper::new(remove).await;
    }

    /// Switches a server on or off, and waits until it has connected, failed to, or closed.
    pub async fn set_server_enabled(&self, name: &str, is_enabled: bool) -> Result<ServerState> {
        let state = self.state_at_rest(self.core().set_server_enabled(name, is_enabled));
        state.await
    }

    /// Connects afresh, or starts a lazy server, and waits until it has connected or failed to.
    pub async fn reconnect(&self, name: &str) -> Result<ServerState> {
        let state = self.state_at_rest(self.core().reconnect(name));
        state.await
    }

    /// The client of a connected server. Calls made on it pass no approval and no audit.
    pub fn client(&self, server: &str) -> Option<Client> {
        DirectClient::behind(&*self.core().client(server)?)
    }

    pub(super) fn add(&self, name: String, server: Server) -> js::Result<Rc<HostedServer>> {
        let (config, address) = server.into_core()?;
        self.core()
            .add_server(name, &config, &|_| Ok(address.clone()))
    }

    fn state_at_rest(
        &self,
        server: js::Result<Rc<HostedServer>>,
    ) -> impl Future<Output = Result<ServerState>> + Send + use<> {
        self.run(async |_| Ok(ServerState::of(&*server?.state_at_rest().await)))
    }
}

/// Tools, resources and prompts.
impl Host {
    /// Every tool known at this moment, hidden and switched-off ones included.
    pub fn catalogue(&self) -> Result<Vec<CatalogueEntry>> {
        let known = self.core().known_tools();
        let entries = known
            .iter()
            .map(|(visit, tool)| CatalogueEntry::of(visit, tool));
        let entries: js::Result<_> = entries.collect();
        entries.map_err(Error::from_core)
    }

    /// Switches a tool on or off. `tool` is the server's own name for it.
    pub fn set_tool_enabled(&self, server: &str, tool: &str, is_enabled: bool) -> Result<()> {
        let server = self.core().server(server).map_err(Error::from_core)?;
        server.set_tool_enabled(tool, is_enabled);
        Ok(())
    }

    /// Withdraws [`Always`](crate::Decision::Always) from one tool, or with `None` from all of a server's.
    pub fn forget_approval(&self, server: &str, tool: Option<&str>) -> Result<()> {
        let server = self.core().server(server).map_err(Error::from_core)?;
        withdraw(&server, tool.map(str::to_owned));
        Ok(())
    }

    /// The resources of all connected servers. Read one through [`client`](Self::client).
    pub async fn resources(&self) -> Result<Vec<FromServer<Resource>>> {
        self.gather(ListKind::Resources).await
    }

    /// The resource templates of all connected servers.
    pub async fn resource_templates(&self) -> Result<Vec<FromServer<ResourceTemplate>>> {
        self.gather(ListKind::Templates).await
    }

    /// The prompts of all connected servers. Fill one in through [`client`](Self::client).
    pub async fn prompts(&self) -> Result<Vec<FromServer<Prompt>>> {
        self.gather(ListKind::Prompts).await
    }

    async fn gather<T: DeserializeOwned + 'static>(&self, kind: ListKind) -> Result<T> {
        let list = self.run(async move |host| from_payload(&host.gather(kind).await?));
        list.await
    }
}
