//! One message per WebSocket frame, under the subprotocol `mcp`.

use super::http::Endpoint;
use super::{Fate, Mailbox, Outcome, Outgoing, Transport};
use crate::error::Kind;
use crate::js::strings::Strings;
use crate::js::{self, Boxed, Deadline, JsValue, Json, Slot};
use crate::{array, error, object, text};
use std::cell::OnceCell;
use std::future::{poll_fn, ready};
use std::rc::Rc;

const OPEN: f64 = 1.0;

pub struct WebSocket {
    endpoint: Rc<Endpoint>,
    mailbox: Mailbox,
    socket: OnceCell<JsValue>,
    opened: Slot<Outcome<()>>,
}

impl WebSocket {
    pub fn new(endpoint: Rc<Endpoint>, mailbox: Mailbox) -> Self {
        Self {
            endpoint,
            mailbox,
            socket: OnceCell::new(),
            opened: Slot::default(),
        }
    }

    fn handle(self: &Rc<Self>, socket: &JsValue, name: &'static str, handler: fn(&Self, JsValue)) {
        let this = Rc::downgrade(self);
        socket.set(
            name,
            &js::function(move |event| this.upgrade().map_or((), |this| handler(&this, event))),
        );
    }

    fn receive(&self, event: JsValue) {
        let data = event.get("data");
        match if data.is_string() {
            Ok(data)
        } else {
            js::decode(&data)
        } {
            Ok(text) => self.mailbox.deliver_text(&text, None),
            error => self.mailbox.deliver(error, None),
        }
    }

    fn lose(&self, event: JsValue) {
        let (url, code) = (
            js::describe_url(&self.endpoint.url),
            event.get("code").or(&1006),
        );
        let refused = "Could not open a WebSocket to {}. Check that it is up and accepts the subprotocol \"mcp\".";
        self.opened.fill(Err(error!(Network, refused, url).into()));
        let reason = text!("{} {}", code, event.get("reason").or(&"")).trimmed();
        self.mailbox.closed(error!(
            Closed,
            "The WebSocket to {} closed ({}).", url, reason
        ));
    }

    /// Outside browsers, the second argument of the constructor can carry headers.
    fn protocols(headers: JsValue) -> Outcome {
        if headers.keys().next().is_none() {
            Ok(crate::js::untyped::literal("mcp").clone())
        } else if js::page_origin().is_none() {
            Ok(object! { "protocols" => array!["mcp"], "headers" => headers })
        } else {
            Err(error!(
                Usage,
                "A browser cannot send headers or auth on a WebSocket. Use an https URL."
            )
            .into())
        }
    }
}

impl Transport for WebSocket {
    fn start<'a>(self: Rc<Self>, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            if !js::global("WebSocket").is_function() {
                let advice = "This runtime has no WebSocket. Use Node 22 or later, or --experimental-websocket.";
                return Err(error!(Unsupported, advice).into());
            }
            let url = self.endpoint.url.get("href");
            let protocols = Self::protocols(self.endpoint.credentials("GET", &url).await?.all)?;
            let socket = js::construct("WebSocket", array![url, protocols])
                .map_err(|error| error.or_wrap(Kind::Network, "Could not open a WebSocket: {}"))?;
            socket.set("binaryType", &"arraybuffer");
            self.handle(&socket, "onopen", |this, _| this.opened.fill(Ok(())));
            self.handle(&socket, "onmessage", Self::receive);
            // Node 22 reports a failed handshake with an error alone.
            self.handle(&socket, "onerror", Self::lose);
            self.handle(&socket, "onclose", Self::lose);
            self.socket.get_or_init(|| socket);
            poll_fn(|context| self.opened.poll(context)).await
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        let sent = match self
            .socket
            .get()
            .filter(|socket| socket.get("readyState").number() == Some(OPEN))
        {
            None => Err(Fate::Unsent.with(error!(Closed, "The WebSocket has closed."))),
            Some(socket) => super::serialize(&outgoing.message)
                .map(|text| drop(socket.ask("send", array![text]))),
        };
        Box::pin(ready(sent))
    }

    fn close(&self) -> Boxed<'_, ()> {
        if let Some(socket) = self.socket.get() {
            socket.ask("close", array![1000]);
        }
        Box::pin(ready(()))
    }
}
