//! From a server's config and the app's `clientOptions` to a client.

use super::connection::ServerConnection;
use super::record::HostedServer;
use crate::host::interop::async_function::async_function;
use crate::host::interop::library::{ClientSnapshot, JsClient};
use crate::host::server_config::ServerAddress;
use crate::js::http::Headers;
use crate::js::{Fields, JsValue, Payload, Result, ToJs, array, error};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::AbortSignal;

#[wasm_bindgen(module = "/src/host/server/dial.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = copyWithInherited)]
    fn copy_with_inherited(options: &Payload) -> std::result::Result<Payload, JsValue>;
}

const CLIENT_TIMEOUT_MS: f64 = 60_000.0;

/// `given` is the app's `clientOptions` for this server. `signal` gives up connecting.
pub async fn dial(
    server: &HostedServer,
    connection: &ServerConnection,
    given: &Fields,
    resume: Option<&ClientSnapshot>,
    signal: Option<AbortSignal>,
) -> Result<JsClient> {
    let config = &server.config;
    // The options come first: making them can fail, and must not leave a transport behind.
    let options = copy_with_inherited(&Payload::of(&given.source()))?;
    options.set("signal", &signal);
    if let Some(snapshot) = resume {
        options.set("resume", &snapshot.json);
    }
    // A shorter timeout in the config is meant for calls, and would not let a process start.
    let usual_ms = given.number("timeout")?.unwrap_or(CLIENT_TIMEOUT_MS);
    let startup_ms = config.startup_timeout_ms.or(config.timeout_ms);
    if let Some(longer_ms) = startup_ms.filter(|ms| *ms > usual_ms) {
        options.set("timeout", &longer_ms);
        connection.call_timeout_ms.set(Some(usual_ms));
    }
    if !config.headers.is_empty() {
        options.set("headers", &with_headers(given, &config.headers)?);
    }
    let target = match &config.address {
        ServerAddress::Url(url) => url.to_js(),
        ServerAddress::Factory(transport) | ServerAddress::Transport(transport) => {
            transport.clone()
        }
        ServerAddress::Command(command) => process_factory(server, command)?,
        ServerAddress::Client(client) => return Ok(client.clone()),
        ServerAddress::Invalid(error) => return Err(error.clone()),
    };
    server.context.library.connect(&target, &options).await
}

fn process_factory(server: &HostedServer, command: &Payload) -> Result<JsValue> {
    let Some(stdio) = &server.context.options.stdio else {
        return Err(error!(
            Unsupported,
            "\"{}\" is a local command, which was not started. In Node, give createHost() the stdio of mcp-wasm-client/node; a browser needs a URL.",
            server.name
        ));
    };
    stdio.call(array![command.shallow_copy()])
}

/// The app's `headers` option, in any of its forms, with a server's own on top.
fn with_headers(given: &Fields, own: &Headers) -> Result<JsValue> {
    let Ok(Some(provide)) = given.callback("headers") else {
        return merge(given.value("headers")?, own);
    };
    let own = own.clone();
    let provide_both = async_function(move || {
        let (shared, own) = (provide.run(array![]), own.clone());
        Box::pin(async move { merge(Some(shared.await?), &own) })
    });
    Ok(provide_both.into())
}

fn merge(shared: Option<JsValue>, own: &Headers) -> Result<JsValue> {
    let shared = shared.filter(|shared| !shared.is_null_or_undefined());
    let shared = shared.map(|shared| Headers::read(&shared)).transpose()?;
    Ok(shared.unwrap_or_default().merged(own).to_js())
}
