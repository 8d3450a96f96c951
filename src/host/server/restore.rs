//! What a server starts from: its stored approvals, its cached tools and its last client's snapshot.

use super::cache::{CACHE_PATIENCE_MS, CachedServer};
use super::connection::{ConnectionPhase, ServerConnection};
use super::record::HostedServer;
use super::sign_in::SignInWatch;
use crate::host::client::ClientSnapshot;
use crate::host::rules::recovery::ServerStatus;
use crate::host::server_config::ServerAddress;
use crate::js::{AsyncContext, within};

/// Offers the tools that the cache has, and leaves a lazy server at that.
pub async fn restore(
    server: &HostedServer,
    connection: &ServerConnection,
    watch: Option<&SignInWatch>,
) {
    let mut cached = None;
    let load = async {
        cached = load_cached(server, watch).await;
        server.approvals.reload().await;
    };
    within(CACHE_PATIENCE_MS, load).await;
    if let Some(cached) = cached.filter(|_| connection.is_connecting()) {
        server.declared.set(cached.declared);
        server.set_tools(cached.tools);
        if server.config.is_lazy {
            connection.added_in.set(Some(AsyncContext::current()));
            connection.set_phase(ConnectionPhase::Idle);
            server.set_status(ServerStatus::Idle, None);
        }
    }
    server.context.restoring.end();
    if connection.is_connecting() && server.catalogue().is_some() {
        // Loading the client and starting processes would keep the app from the tools that are ready.
        server.context.restoring.until_none().await;
        within(1.0, server.changes.until(|| connection.is_wanted.get())).await;
    }
}

/// The user may have signed out while no host was there to hear it.
async fn load_cached(server: &HostedServer, watch: Option<&SignInWatch>) -> Option<CachedServer> {
    let cached = server.cache.as_ref()?.load().await?;
    if let Some(watch) = watch.filter(|_| cached.was_signed_in)
        && watch.is_signed_in().await == Some(false)
    {
        server.forget_user();
        return None;
    }
    Some(cached)
}

/// Spares the handshake of a server whose cached tools are on offer.
pub async fn claim_snapshot(
    server: &HostedServer,
    connection: &ServerConnection,
) -> Option<ClientSnapshot> {
    let is_remote = matches!(server.config.address, ServerAddress::Url(_));
    if !is_remote || !connection.is_connecting() || server.catalogue().is_none() {
        return None;
    }
    within(CACHE_PATIENCE_MS, server.cache.as_ref()?.claim_snapshot()).await?
}
