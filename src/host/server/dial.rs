//! From a server's config and the app's options to a client.

use super::connection::ServerConnection;
use super::record::HostedServer;
use crate::host::client::{ClientSnapshot, ServerClient};
use crate::host::connector::{ClientSetup, Dial};
use crate::host::server_config::ServerAddress;
use crate::js::Result;
use std::rc::Rc;
use web_sys::AbortSignal;

const CLIENT_TIMEOUT_MS: f64 = 60_000.0;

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
    let headers = Some(config.headers.clone()).filter(|headers| !headers.is_empty());
    let dial = Dial {
        address: &config.address,
        headers: headers.map(|headers| Rc::new(move || headers.clone()) as _),
        timeout_ms: longer_ms,
        resume,
        signal,
    };
    setup.connect(dial).await
}
