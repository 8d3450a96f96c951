//! One server of a host, and what the host does with it.

use super::direct_client::DirectClient;
use super::function::{Function, function_server};
use crate::api::client::Client;
use crate::api::convert::{to_headers, to_milliseconds, to_payload};
use crate::host::server_config::ServerAddress;
use crate::js::{Payload, Result, object};
use std::rc::Rc;
use std::time::Duration;

/// A server for a [`Host`](crate::Host). A URL or a [`Client`] converts into one with the default settings.
#[must_use]
pub struct Server {
    // None of these holds a JS value, so that a builder can be made while rendering on a server.
    reach: Reach,
    headers: Vec<(String, String)>,
    timeout: Option<Duration>,
    startup_timeout: Option<Duration>,
    include_tools: Option<Vec<String>>,
    exclude_tools: Option<Vec<String>>,
    is_trusted: bool,
    is_lazy: bool,
    is_disabled: bool,
}

enum Reach {
    Url(String),
    Client(Client),
    Functions(Vec<Function>),
}

impl Server {
    /// A server at an `https:`, `http:`, `wss:` or `ws:` URL.
    pub fn url(url: impl Into<String>) -> Self {
        Self::new(Reach::Url(url.into()))
    }

    /// A client that you connected, over any transport. The host holds a clone, and never calls its `close`.
    pub fn client(client: Client) -> Self {
        Self::new(Reach::Client(client))
    }

    /// Your own functions. Their calls are validated, approved and audited like any other.
    pub fn functions(functions: impl IntoIterator<Item = Function>) -> Self {
        Self::new(Reach::Functions(functions.into_iter().collect()))
    }

    /// Adds a header to every HTTP request to this server's URL, and to no other server.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// How long the server may be silent before a tool call fails.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// How long it has to connect and list its tools. Where a user may have to sign in, this only extends the wait.
    pub fn startup_timeout(mut self, timeout: Duration) -> Self {
        self.startup_timeout = Some(timeout);
        self
    }

    /// Switches on only the tools with these names.
    pub fn include_tools(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.include_tools = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Switches off the tools with these names, even if they are included.
    pub fn exclude_tools(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.exclude_tools = Some(names.into_iter().map(Into::into).collect());
        self
    }

    /// Whether to believe its `read_only_hint`, so that such tools run without approval.
    pub fn trusted(mut self, is_trusted: bool) -> Self {
        self.is_trusted = is_trusted;
        self
    }

    /// Whether it is connected only once it is needed. Its tools then come from the [cache](crate::HostBuilder::cache).
    pub fn lazy(mut self, is_lazy: bool) -> Self {
        self.is_lazy = is_lazy;
        self
    }

    /// Whether it is listed but not connected, until [`set_server_enabled`](crate::Host::set_server_enabled).
    pub fn disabled(mut self, is_disabled: bool) -> Self {
        self.is_disabled = is_disabled;
        self
    }

    fn new(reach: Reach) -> Self {
        Self {
            reach,
            headers: Vec::new(),
            timeout: None,
            startup_timeout: None,
            include_tools: None,
            exclude_tools: None,
            is_trusted: false,
            is_lazy: false,
            is_disabled: false,
        }
    }

    /// The config as a JS app writes it, so that both find the same records in a store. A URL is part of it.
    pub(super) fn into_core(self) -> Result<(Payload, Option<ServerAddress>)> {
        let duration = |given: Option<Duration>, name| {
            given.map(|given| to_milliseconds(given, name)).transpose()
        };
        let config = object! {
            "headers" => to_headers(&self.headers)?,
            "timeout" => duration(self.timeout, "timeout")?,
            "startupTimeout" => duration(self.startup_timeout, "startup_timeout")?,
            "includeTools" => to_payload(&self.include_tools)?,
            "excludeTools" => to_payload(&self.exclude_tools)?,
            "trusted" => self.is_trusted,
            "lazy" => self.is_lazy,
            "disabled" => self.is_disabled,
        };
        let address = match self.reach {
            Reach::Url(url) => return Ok((config.with_field("url", &url), None)),
            Reach::Client(client) => ServerAddress::Client(Rc::new(DirectClient(client))),
            Reach::Functions(functions) => ServerAddress::Functions(function_server(functions)?),
        };
        Ok((config, Some(address)))
    }
}

impl From<&str> for Server {
    fn from(url: &str) -> Self {
        Self::url(url)
    }
}

impl From<&String> for Server {
    fn from(url: &String) -> Self {
        Self::url(url)
    }
}

impl From<String> for Server {
    fn from(url: String) -> Self {
        Self::url(url)
    }
}

impl From<Client> for Server {
    fn from(client: Client) -> Self {
        Self::client(client)
    }
}
