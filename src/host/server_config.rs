//! One server's config, read and checked once.

use super::client::ServerClient;
use super::functions::FunctionServer;
use super::options::read_headers;
use super::scope::ServerIdentity;
use super::switches::ServerSwitches;
use crate::js::http::Headers;
use crate::js::{
    Error, Fields, JsString, JsValue, Payload, Result, array, browser_origin, error, global,
    matches, object, text,
};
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

    pub fn is_url(&self) -> bool {
        matches!(self, Self::Url(_))
    }

    /// The app made the connection, and may add each caller's credentials to it.
    pub fn is_apps_own(&self) -> bool {
        matches!(
            self,
            Self::Factory(_) | Self::Transport(_) | Self::Client(_)
        )
    }

    /// Whether each user can be given a connection of their own.
    pub fn connects_for_each_user(&self) -> bool {
        matches!(self, Self::Url(_) | Self::Functions(_))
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

/// Finds the client or the functions of a config, which a JS app and a Rust app give in their own ways.
pub type ReadLent<'a> = dyn Fn(&Fields) -> Result<Option<ServerAddress>> + 'a;

pub struct ServerConfig {
    pub address: ServerAddress,
    pub headers: Headers,
    pub timeout_ms: Option<f64>,
    pub startup_timeout_ms: Option<f64>,
    pub is_trusted: bool,
    pub is_lazy: bool,
    /// A backend's own client on HTTP may send other credentials for each caller.
    pub has_hidden_credentials: bool,
}

impl ServerConfig {
    pub fn read(
        name: &String,
        written: &JsValue,
        read_lent: &ReadLent<'_>,
    ) -> (Self, ServerSwitches) {
        let mut switches = ServerSwitches::default();
        let config =
            Self::try_read(name, written, read_lent, &mut switches).unwrap_or_else(|cause| {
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
                    has_hidden_credentials: false,
                }
            });
        (config, switches)
    }

    fn try_read(
        name: &String,
        written: &JsValue,
        read_lent: &ReadLent<'_>,
        switches: &mut ServerSwitches,
    ) -> Result<Self> {
        let config = Fields::of(written, "a config")?;
        switches.read(&config)?;
        let address = read_address(name, &config, read_lent)?;
        let is_on_http = |client: Rc<dyn ServerClient>| client.snapshot().is_some();
        Ok(Self {
            has_hidden_credentials: address.lent_client().is_some_and(is_on_http)
                && browser_origin().is_none(),
            address,
            headers: read_headers(&config)?.unwrap_or_default(),
            timeout_ms: config.number("timeout")?,
            startup_timeout_ms: config.number("startupTimeout")?,
            is_trusted: config.flag("trusted")?.unwrap_or(false),
            is_lazy: config.flag("lazy")?.unwrap_or(false),
        })
    }

    pub fn identity(&self, name: &str) -> ServerIdentity {
        let (address, folder) = match &self.address {
            ServerAddress::Url(url) => (Payload::of(url), None),
            ServerAddress::Command(command) => (command.clone(), starting_folder(command)),
            _ => (Payload::default(), None),
        };
        ServerIdentity {
            name: name.to_owned(),
            config: object! { "address" => address, "headers" => self.headers },
            folder,
            config_digest: Default::default(),
        }
    }
}

/// The folder that a command's `cwd`, or the lack of one, refers to.
fn starting_folder(command: &Payload) -> Option<String> {
    if matches(
        &text!("{}", command.get("cwd")),
        r"^([/\\]|[A-Za-z]:|file:)",
    ) {
        return None;
    }
    let process = Fields::of(&global("process"), "process").ok()?;
    process.invoke("cwd", array![]).ok()?.as_string()
}

fn read_address(name: &String, config: &Fields, read_lent: &ReadLent<'_>) -> Result<ServerAddress> {
    if let Some(lent) = read_lent(config)? {
        return Ok(lent);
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
