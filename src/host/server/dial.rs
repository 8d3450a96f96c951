//! From a server's config and the app's options to a client.

use super::asker::CLIENT_TIMEOUT_MS;
use super::connection::ServerConnection;
use super::record::HostedServer;
use crate::host::client::{ClientSnapshot, ServerClient};
use crate::host::connector::{ClientSetup, Dial};
use crate::host::server_config::ServerAddress;
use crate::js::Result;
use crate::js::http::Headers;
use std::rc::Rc;
use web_sys::AbortSignal;

/// `signal` gives up connecting.
pub async fn dial(
    server: &HostedServer,
    connection: &ServerConnection,
    setup: &dyn ClientSetup,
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
        headers: added_headers(server),
        timeout_ms: longer_ms,
        resume,
        signal,
    };
    setup.connect(dial).await
}

fn added_headers(server: &HostedServer) -> Option<Rc<dyn Fn() -> Headers>> {
    let own = server.config.headers.clone();
    match server.guest_headers.clone() {
        Some(given) => Some(Rc::new(move || own.merged(&given.borrow()))),
        None if own.is_empty() => None,
        None => Some(Rc::new(move || own.clone())),
    }
}
