//! From a server's config and the app's options to a client.

use super::asker::CLIENT_TIMEOUT_MS;
use super::connection::ServerConnection;
use super::record::HostedServer;
use crate::host::client::{ClientSnapshot, ServerClient};
use crate::host::connector::{ClientSetup, Dial, MakeHeaders};
use crate::host::server_config::ServerAddress;
use crate::js::Result;
use std::rc::Rc;
use web_sys::AbortSignal;

/// `signal` gives up connecting.
pub async fn dial(
    server: &HostedServer,
    connection: &ServerConnection,
    setup: &Rc<dyn ClientSetup>,
    resume: Option<&ClientSnapshot>,
    signal: Option<AbortSignal>,
) -> Result<Rc<dyn ServerClient>> {
    let config = &server.config;
    if let Some(client) = config.address.lent_client() {
        return Ok(client);
    } else if let ServerAddress::Invalid(error) = &config.address {
        return Err(error.clone());
    }
    // A shorter timeout in the config is meant for calls, and would not let a process start.
    let usual_ms = setup.timeout_ms().unwrap_or(CLIENT_TIMEOUT_MS);
    let startup_ms = config.startup_timeout_ms.or(config.timeout_ms);
    let longer_ms = startup_ms.filter(|ms| *ms > usual_ms);
    connection.call_timeout_ms.set(longer_ms.map(|_| usual_ms));
    let dial = Dial {
        address: &config.address,
        headers: all_headers(server, setup.clone()),
        timeout_ms: longer_ms,
        resume,
        signal,
    };
    setup.connect(dial).await
}

/// The app's headers, then the config's, then a guest's. `None` if there are only the app's.
fn all_headers(server: &HostedServer, setup: Rc<dyn ClientSetup>) -> Option<MakeHeaders> {
    let own = server.config.headers.clone();
    if own.is_empty() && !server.is_guest() {
        return None;
    }
    let given = server.guest_headers.clone().unwrap_or_default();
    Some(Box::new(move || {
        let (setup, added) = (setup.clone(), own.merged(&given.borrow()));
        Box::pin(async move { Ok(setup.headers().await?.merged(&added)) })
    }))
}
