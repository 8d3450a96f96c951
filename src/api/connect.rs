//! From a builder to a client.

use super::builder::ClientBuilder;
use super::client::Client;
use super::error::{Error, Result};
use super::task::require_wasm;
use super::transport::{Transport, adapt};
use crate::client;
use crate::context::ClientContext;
use crate::js::{self, Payload};
use crate::transport::Source;
use std::future::ready;
use std::rc::Rc;

type MakeSource<'a> = Box<dyn FnOnce(&Rc<ClientContext>) -> js::Result<Source> + 'a>;

/// Connecting.
impl Client {
    /// Connects to an `https:`, `http:`, `wss:` or `ws:` URL, with the default options.
    pub async fn connect(url: impl AsRef<str>) -> Result<Self> {
        Self::builder().connect(url).await
    }

    /// Starts a client that has options, closures or a transport of your own.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }
}

/// Connecting.
impl ClientBuilder {
    /// Connects to an `https:`, `http:`, `wss:` or `ws:` URL. Dropping the future gives up.
    pub async fn connect(self, url: impl AsRef<str>) -> Result<Client> {
        self.open(Box::new(|context| {
            Source::url(context, &url.as_ref().into())
        }))
        .await
    }

    /// Connects over a transport of your own. When that ends, the client closes.
    pub async fn connect_transport(self, transport: impl Transport) -> Result<Client> {
        self.open(Box::new(|_| Ok(Source::Transport(adapt(transport)))))
            .await
    }

    /// Connects over a transport that `make` gives, and reconnects over a new one whenever that ends.
    pub async fn connect_with<T: Transport>(
        self,
        make: impl Fn() -> T + 'static,
    ) -> Result<Client> {
        let source = Source::Factory(Box::new(move || Box::pin(ready(Ok(adapt(make()))))));
        self.open(Box::new(|_| Ok(source))).await
    }

    async fn open(self, make_source: MakeSource<'_>) -> Result<Client> {
        require_wasm()?;
        let connect = async {
            let context = ClientContext::new(self.options()?, self.hooks()?);
            let source = make_source(&context)?;
            client::connect(context, source, None, Payload::default()).await
        };
        connect.await.map(Client::new).map_err(Error::from_core)
    }
}
