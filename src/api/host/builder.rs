//! The options of a host, and starting it.

use super::approval::{ApprovalRequest, Ask, Decision, approver, asking};
use super::direct_connector::DirectConnector;
use super::handle::Host;
use super::server::Server;
#[cfg(feature = "auth")]
use crate::api::auth::OAuth;
use crate::api::builder::ClientBuilder;
use crate::api::convert::milliseconds;
use crate::api::error::{Error, Result};
use crate::api::store::{MakeStore, Store, adapt};
use crate::api::task::require_wasm;
use crate::host::options::{AskUser, DEFAULT_PATIENCE_MS, HostOptions};
use crate::host::servers;
use crate::host::storage::AppStore;
use crate::js::{self, JsValue, Payload, error};
use std::rc::Rc;
use std::time::Duration;

type ClientOptions = Box<dyn Fn(&str) -> ClientBuilder>;

thread_local! {
    /// Two values of the app's may be one store, so all hosts take turns with a key.
    static STORE_IDENTITY: JsValue = Payload::object().into();
}

/// Making one.
impl Host {
    /// Starts a host. It needs [`approve`](HostBuilder::approve).
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }
}

/// The options of a [`Host`]. They are checked when it is built.
#[derive(Default)]
#[must_use]
pub struct HostBuilder {
    // None of these holds a JS value, so that a builder can be made while rendering on a server.
    servers: Vec<(String, Server)>,
    approve: Option<Ask>,
    #[cfg(feature = "auth")]
    auth: Option<OAuth>,
    client_options: Option<ClientOptions>,
    user: Option<AskUser>,
    patience: Option<Duration>,
    cache: Option<MakeStore>,
    approvals: Option<MakeStore>,
}

impl HostBuilder {
    /// Adds a server: a URL, a [`Client`](crate::Client) or a [`Server`]. The model sees its name before each tool's.
    pub fn server(mut self, name: impl Into<String>, server: impl Into<Server>) -> Self {
        self.servers.push((name.into(), server.into()));
        self
    }

    /// Is asked before a call is sent. Its future is dropped when the answer is no longer wanted.
    ///
    /// The calls of a turn run side by side, so it may be asked about several tools at once.
    pub fn approve(mut self, ask: impl AsyncFn(ApprovalRequest) -> Decision + 'static) -> Self {
        self.approve = Some(asking(ask));
        self
    }

    /// Signs in to each server that asks for it. The host follows sign-ins and sign-outs by itself.
    #[cfg(feature = "auth")]
    pub fn auth(mut self, auth: OAuth) -> Self {
        self.auth = Some(auth);
        self
    }

    /// Gives the options of a server's client, by the server's name. It is asked for every attempt to connect.
    ///
    /// An `auth` in these wins over the host's.
    pub fn client_options(mut self, make: impl Fn(&str) -> ClientBuilder + 'static) -> Self {
        self.client_options = Some(Box::new(make));
        self
    }

    /// Who is asking. What the host remembers for one user is never used for another.
    ///
    /// Without it, the host tells users apart by their credentials.
    pub fn user(self, id: impl Into<String>) -> Self {
        let id = id.into();
        self.user_with(move || Some(id.clone()))
    }

    /// Is asked for the [`user`](Self::user) at each call, for an app whose user can change. `None` is nobody.
    pub fn user_with(mut self, current: impl Fn() -> Option<String> + 'static) -> Self {
        self.user = Some(Rc::new(move || Ok(current().into())));
        self
    }

    /// How long [`build`](Self::build) waits for a slow server once another is ready; 2.5 seconds.
    ///
    /// While none is ready, it waits four times as long. A slow server joins when it can.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.patience = Some(patience);
        self
    }

    /// Keeps each server's tools, so that the next host has them at once. It may hold session ids, but no token.
    pub fn cache(mut self, store: impl Store) -> Self {
        self.cache = Some(adapt(store));
        self
    }

    /// Keeps [`Always`](Decision::Always) across reloads, bound to the user, the server and the tool's definition.
    pub fn approvals(mut self, store: impl Store) -> Self {
        self.approvals = Some(adapt(store));
        self
    }

    /// Connects to all servers at once. One that fails is no error: [`Host::servers`] has its status and cause.
    pub async fn build(self) -> Result<Host> {
        require_wasm()?;
        let host = self.start().map_err(Error::from_core)?;
        host.core().started().await;
        Ok(host)
    }

    fn start(self) -> js::Result<Host> {
        let no_approve = || {
            let message = "A host needs approve(), a closure that says whether a call may run.";
            error!(Usage, message)
        };
        let store = |option, make: Option<MakeStore>| {
            let store = make?(STORE_IDENTITY.with(JsValue::clone));
            Some(AppStore { option, store })
        };
        let options = HostOptions {
            approve: approver(self.approve.ok_or_else(no_approve)?),
            user: self.user,
            patience_ms: self.patience.map_or(DEFAULT_PATIENCE_MS, milliseconds),
            cache: store("cache", self.cache),
            approvals: store("approvals", self.approvals),
        };
        let connector = DirectConnector(Box::new(move |server| {
            let make = self.client_options.as_ref();
            let builder = make.map(|make| make(server)).unwrap_or_default();
            #[cfg(feature = "auth")]
            let builder = match self.auth.clone().filter(|_| builder.auth.is_none()) {
                Some(auth) => builder.auth(auth),
                None => builder,
            };
            builder
        }));
        let host = Host::new(servers::Host::new(options, Rc::new(connector)));
        for (name, server) in self.servers {
            host.add(name, server)?;
        }
        Ok(host)
    }
}
