//! One server's config, read and checked once.

use super::interop::digest::digest;
use super::interop::library::JsClient;
use super::switches::ServerSwitches;
use crate::js::http::Headers;
use crate::js::{Error, Fields, JsString, JsValue, Payload, Result, error, object, text};
use wasm_bindgen::JsCast;

/// How a server is reached.
#[derive(Clone)]
pub enum ServerAddress {
    Url(JsString),
    /// `{ command, args, env, cwd }`, for the app's `stdio`.
    Command(Payload),
    Factory(JsValue),
    Transport(JsValue),
    /// The app connected it, and will close it.
    Client(JsClient),
    /// A config that cannot be used fails its own server, not the host.
    Invalid(Error),
}

impl ServerAddress {
    pub fn can_reopen(&self) -> bool {
        matches!(self, Self::Url(_) | Self::Command(_) | Self::Factory(_))
    }
}

pub struct ServerConfig {
    pub address: ServerAddress,
    pub headers: Headers,
    pub timeout_ms: Option<f64>,
    pub startup_timeout_ms: Option<f64>,
    pub is_trusted: bool,
    pub is_lazy: bool,
}

impl ServerConfig {
    pub fn read(name: &String, written: &JsValue) -> (Self, ServerSwitches) {
        let mut switches = ServerSwitches::default();
        let config = Self::try_read(name, written, &mut switches).unwrap_or_else(|cause| {
            let error = error!(
                Usage,
                "The config of \"{}\" cannot be used: {}",
                name,
                cause.message()
            );
            Self {
                address: ServerAddress::Invalid(error),
                headers: Headers::default(),
                timeout_ms: None,
                startup_timeout_ms: None,
                is_trusted: false,
                is_lazy: false,
            }
        });
        (config, switches)
    }

    fn try_read(name: &String, written: &JsValue, switches: &mut ServerSwitches) -> Result<Self> {
        let config = Fields::of(written, "a config")?;
        switches.read(&config)?;
        let headers = config
            .value("headers")?
            .map(|headers| Headers::read(&headers));
        Ok(Self {
            address: read_address(name, &config)?,
            headers: headers.transpose()?.unwrap_or_default(),
            timeout_ms: config.number("timeout")?,
            startup_timeout_ms: config.number("startupTimeout")?,
            is_trusted: config.flag("trusted")?.unwrap_or(false),
            is_lazy: config.flag("lazy")?.unwrap_or(false),
        })
    }

    /// Differs for another server or another key, and gives away neither.
    pub fn digest(&self) -> Result<String> {
        let address = match &self.address {
            ServerAddress::Url(url) => Payload::of(url),
            ServerAddress::Command(command) => command.clone(),
            _ => Payload::default(),
        };
        digest(
            &object! { "address" => address, "headers" => self.headers.merged(&Headers::default()) },
        )
    }
}

fn read_address(name: &String, config: &Fields) -> Result<ServerAddress> {
    if let Some(client) = config.nested("client")?.source() {
        return Ok(ServerAddress::Client(client.clone().unchecked_into()));
    }
    if let Some(transport) = config.value("transport")? {
        let address = if transport.is_function() {
            ServerAddress::Factory
        } else {
            ServerAddress::Transport
        };
        return Ok(address(transport));
    }
    if let Some(url) = config.value("url")? {
        return Ok(ServerAddress::Url(text!("{}", url)));
    }
    let Some(command) = config.text("command")? else {
        let error = error!(
            Usage,
            "The config of \"{}\" needs a url, a command or a transport.", name
        );
        return Ok(ServerAddress::Invalid(error));
    };
    Ok(ServerAddress::Command(object! {
        "command" => command,
        "args" => config.json("args")?,
        "env" => config.json("env")?,
        "cwd" => config.value("cwd")?,
    }))
}
