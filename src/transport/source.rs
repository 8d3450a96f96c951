//! What a client connects to, and making transports from it.

use super::http::{Endpoint, HttpSse, Streamable, streams_are_rationed};
use super::interface::Transport;
use super::websocket::WebSocket;
use crate::context::ClientContext;
use crate::js::{Boxed, JsString, Result};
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

    pub fn is_url(&self) -> bool {
        self.endpoint().is_some()
    }

    pub fn is_http(&self) -> bool {
        self.http_endpoint().is_some()
    }

    /// A transport that carries on where an earlier client stopped, if there can be one.
    pub fn resume(&self, session_id: Option<JsString>) -> Option<Rc<dyn Transport>> {
        Some(Rc::new(Streamable::new(
            self.http_endpoint()?.clone(),
            session_id,
        )))
    }

    fn http_endpoint(&self) -> Option<&Rc<Endpoint>> {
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
