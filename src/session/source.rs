//! What a client connects to, and making transports from it.

use crate::context::ClientContext;
use crate::js::{Boxed, JsString, Result};
use crate::transport::http::{Endpoint, HttpSse, Streamable, streams_are_rationed};
use crate::transport::{Transport, WebSocket};
use std::rc::Rc;

pub type MakeTransport = Box<dyn Fn() -> Boxed<'static, Result<Rc<dyn Transport>>>>;

pub enum Source {
    Url(Rc<Endpoint>),
    /// Cannot be opened a second time.
    Transport(Rc<dyn Transport>),
    Factory(MakeTransport),
}

impl Source {
    pub fn url(context: &Rc<ClientContext>, address: &JsString) -> Result<Self> {
        let endpoint = Endpoint::new(context.clone(), address)?;
        context.server_label.replace(Some(endpoint.remote.label()));
        Ok(Self::Url(Rc::new(endpoint)))
    }

    pub fn endpoint(&self) -> Option<&Rc<Endpoint>> {
        match self {
            Self::Url(endpoint) => Some(endpoint),
            _ => None,
        }
    }

    pub fn http_endpoint(&self) -> Option<&Rc<Endpoint>> {
        self.endpoint()
            .filter(|endpoint| !endpoint.remote.is_websocket())
    }

    /// Whether a page has only a few connections to the server.
    pub fn is_rationed(&self) -> bool {
        self.http_endpoint()
            .is_some_and(|endpoint| streams_are_rationed(&endpoint.remote))
    }

    pub fn can_reopen(&self) -> bool {
        !matches!(self, Self::Transport(_))
    }

    /// `as_http_sse` picks the older of the HTTP transports.
    pub async fn make_transport(&self, as_http_sse: bool) -> Result<Rc<dyn Transport>> {
        Ok(match self {
            Self::Transport(transport) => transport.clone(),
            Self::Factory(make) => make().await?,
            Self::Url(endpoint) if endpoint.remote.is_websocket() => {
                Rc::new(WebSocket::new(endpoint.clone()))
            }
            Self::Url(endpoint) if as_http_sse => Rc::new(HttpSse::new(endpoint.clone())),
            Self::Url(endpoint) => Rc::new(Streamable::new(endpoint.clone(), None)),
        })
    }
}
