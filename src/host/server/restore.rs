//! What a server starts from: who is asking, their stored approvals and their cached tools.

use super::asker::{change_scope, follow_asker};
use super::cache::CACHE_PATIENCE_MS;
use super::connection::{ConnectionPhase, Ownership, ServerConnection};
use super::record::HostedServer;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::Scope;
use crate::js::{first, within};

/// Past this, the client is left to wait for the app's credentials, and to report on them.
const ASKER_PATIENCE_MS: f64 = 5000.0;

/// Finds out whom a connection is for, before it sends anything.
pub async fn claim_for_asker(server: &HostedServer, connection: &ServerConnection) {
    if connection.ownership.get() != Ownership::Unknown {
        return;
    }
    let find_out = async {
        let answer = within(ASKER_PATIENCE_MS, follow_asker(server)).await;
        if !matches!(answer, Some(Ok(_))) {
            // Nothing is stored for nobody, so no digest can fail.
            _ = change_scope(server, Scope::of_user(&server.shared.identity, None));
        }
    };
    first(connection.until_ended(), find_out).await;
    connection.ownership.set(Ownership::Current);
    server.changes.notify();
}

/// Offers the tools that the cache has, and leaves a lazy server at that.
pub async fn restore(server: &HostedServer, connection: &ServerConnection) {
    let context = &server.context;
    let mut cached = None;
    let load = async {
        claim_for_asker(server, connection).await;
        let scope = server.scope();
        if let Some(cache) = server.cache() {
            cached = cache.load().await.map(|cached| (scope.clone(), cached));
        }
        if let Ok(Some(approvals)) = server.shared.approvals_of(context, &scope) {
            approvals.reload().await;
        }
    };
    within(CACHE_PATIENCE_MS, load).await;
    if let Some((scope, (tools, outline))) = cached
        && connection.is_connecting()
        && *scope == *server.scope()
    {
        server.outline.replace(outline);
        server.set_tools(tools);
        if server.config.is_lazy {
            connection.set_phase(ConnectionPhase::Idle);
            server.set_status(ServerStatus::Idle, None);
        }
    }
    context.restoring.end();
    if connection.is_connecting() && server.catalogue().is_some() {
        // Loading the client and starting processes would keep the app from the tools that are ready.
        context.restoring.until_none().await;
        within(1.0, server.changes.until(|| connection.is_wanted.get())).await;
    }
}
