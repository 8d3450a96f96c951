//! One server's config, read and checked once.

use super::client::ServerClient;
use super::functions::FunctionServer;
use super::interop::digest::digest;
use super::switches::ServerSwitches;
use crate::js::http::Headers;
use crate::js::{Error, Fields, JsString, JsValue, Payload, Result, error, object, text};
use std::rc::Rc;

/// How a server is reached.
#[derive(Clone)]
pub enum ServerAddress {
    Url(JsString),
    /// `{ command, args, env, cwd }`, for the app's `stdio`.
    Command(Payload),
    Factory(JsValue),
    Transport(JsValue),
    /// The app connected it, and will close it.
    Client(Rc<dyn ServerClient>),
    Functions(Rc<FunctionServer>),
    /// A config that cannot be used fails its own server, not the host.
    Invalid(Error),
}

impl ServerAddress {
    pub fn can_reopen(&self) -> bool {
        matches!(self, Self::Url(_) | Self::Command(_) | Self::Factory(_))
    }

    /// A client that the host neither connects nor closes.
    pub fn lent_client(&self) -> Option<Rc<dyn ServerClient>> {
        match self {
            Self::Client(client) => Some(client.clone()),
            Self::Functions(functions) => Some(functions.clone()),
            _ => None,
        }
    }
}

/// Makes a client of the `client` in a config.
pub type ReadClient<'a> = dyn Fn(Fields) -> Result<Rc<dyn ServerClient>> + 'a;

pub struct ServerConfig {
    pub address: ServerAddress,
    pub headers: Headers,
    pub timeout_ms: Option<f64>,
    pub startup_timeout_ms: Option<f64>,
    pub is_trusted: bool,
    pub is_lazy: bool,
}

impl ServerConfig {
    pub fn read(
        name: &String,
        written: &JsValue,
        read_client: &ReadClient<'_>,
    ) -> (Self, ServerSwitches) {
        let mut switches = ServerSwitches::default();
        let config =
            Self::try_read(name, written, read_client, &mut switches).unwrap_or_else(|cause| {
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

    fn try_read(
        name: &String,
        written: &JsValue,
        read_client: &ReadClient<'_>,
        switches: &mut ServerSwitches,
    ) -> Result<Self> {
        let config = Fields::of(written, "a config")?;
        switches.read(&config)?;
        let headers = config
            .value("headers")?
            .map(|headers| Headers::read(&headers));
        Ok(Self {
            address: read_address(name, &config, read_client)?,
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

fn read_address(
    name: &String,
    config: &Fields,
    read_client: &ReadClient<'_>,
) -> Result<ServerAddress> {
    let (client, functions) = (config.nested("client")?, config.nested("functions")?);
    if client.source().is_some() {
        return read_client(client).map(ServerAddress::Client);
    }
    if functions.source().is_some() {
        return Ok(ServerAddress::Functions(Rc::new(FunctionServer::read(
            &functions,
        )?)));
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
            "The config of \"{}\" needs a url, a command, a transport or functions.", name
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
