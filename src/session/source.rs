//! The first argument of `connect()`, and making links from it.

use super::Session;
use crate::app::App;
use crate::js::{self, JsValue, Json, Result, on_drop};
use crate::rpc::{Call, Link};
use crate::transport::http::{Endpoint, HttpSse, Streamable};
use crate::transport::{Injected, Mailbox, Outcome, Transport, WebSocket};
use crate::{array, error};
use std::cell::Cell;
use std::rc::Rc;

pub(super) enum Source {
    Url(Rc<Endpoint>),
    /// Cannot be opened a second time.
    Transport(JsValue),
    Factory(JsValue),
}

impl Source {
    pub fn read(server: &JsValue, app: &Rc<App>) -> Result<Self> {
        let address = if server.is_string() {
            server.clone()
        } else {
            server.get("href")
        };
        if address.is_string() {
            Ok(Self::Url(Rc::new(Endpoint::new(app.clone(), &address)?)))
        } else if server.is_function() {
            Ok(Self::Factory(server.clone()))
        } else if Injected::is_transport(server) {
            Ok(Self::Transport(server.clone()))
        } else {
            Err(error!(
                Usage,
                "connect() needs a URL, a Transport, or a function that makes a Transport."
            ))
        }
    }

    pub fn endpoint(&self) -> Option<&Rc<Endpoint>> {
        if let Self::Url(endpoint) = self {
            Some(endpoint)
        } else {
            None
        }
    }

    pub fn can_reopen(&self) -> bool {
        !matches!(self, Self::Transport(_))
    }
}

impl Session {
    /// Opens a link and makes it the candidate. `as_http_sse` picks the older of the HTTP transports.
    pub(super) fn open<'a>(
        self: &'a Rc<Self>,
        call: &'a Call,
        as_http_sse: bool,
    ) -> js::Boxed<'a, Outcome<Rc<Link>>> {
        Box::pin(async move {
            self.drop_candidate();
            let injected = match &self.source {
                Source::Url(_) => JsValue::UNDEFINED,
                Source::Transport(transport) => transport.clone(),
                Source::Factory(factory) => make_transport(factory).await?,
            };
            let transport = |mailbox: Mailbox| -> Rc<dyn Transport> {
                match self.endpoint().cloned() {
                    None => Rc::new(Injected::new(
                        injected.clone(),
                        self.app.limits.message_bytes,
                        mailbox,
                    )),
                    Some(endpoint) if endpoint.is_websocket() => {
                        Rc::new(WebSocket::new(endpoint, mailbox))
                    }
                    Some(endpoint) if as_http_sse => Rc::new(HttpSse::new(endpoint, mailbox)),
                    Some(endpoint) => Rc::new(Streamable::new(endpoint, mailbox)),
                }
            };
            let session = Rc::downgrade(self);
            let on_notification = Box::new(move |method: &_, params: &_| {
                session
                    .upgrade()
                    .map_or((), |session| session.hear(method, params))
            });
            let link = Link::new(self.calls.clone(), on_notification, &transport);
            self.candidate.set(Some(link.clone()));
            link.transport.clone().start(&call.deadline).await?;
            Ok(link)
        })
    }

    pub(super) fn drop_candidate(&self) {
        if let Some(link) = self.candidate.take() {
            link.close(&error!(Closed, "The connection was given up."));
        }
    }
}

async fn make_transport(factory: &JsValue) -> Result {
    let made = js::global("Promise").ask(
        "resolve",
        array![factory.call(array![]).map_err(factory_failed)?],
    );
    // A transport that arrives after connecting was given up may already hold a process.
    let is_wanted = Cell::new(false);
    let _close_late = on_drop(|| {
        if !is_wanted.get() {
            let close =
                js::function(|transport| drop(js::wait(transport.invoke("close", array![]))));
            drop(js::wait(made.invoke("then", array![close])));
        }
    });
    let transport = js::wait(Ok(made.clone())).await.map_err(factory_failed)?;
    is_wanted.set(true);
    if !Injected::is_transport(&transport) {
        return Err(error!(
            Usage,
            "The transport factory must return an object with start(), send() and close()."
        ));
    }
    Ok(transport)
}

/// A factory usually fails because it could not connect.
fn factory_failed(thrown: js::Error) -> js::Error {
    thrown.or_wrap(
        crate::error::Kind::Network,
        "The transport factory failed: {}",
    )
}
