//! One message per WebSocket frame, under the subprotocol `mcp`.

use super::failure::{Delivery, Outcome};
use super::http::Endpoint;
use super::inbox::Inbox;
use super::interface::{Closing, Outgoing, Transport, Wiring};
use crate::deadline::Deadline;
use crate::error::Kind;
use crate::js::http::{Headers, decode};
use crate::js::{self, Boxed, Error, JsString, Payload, Result, Slot, array, error, object, text};
use js_sys::Function;
use std::cell::OnceCell;
use std::future::ready;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

const OPEN: u8 = 1;
const NORMAL_CLOSURE: u16 = 1000;

#[wasm_bindgen]
extern "C" {
    /// web-sys has no way to pass headers, which runtimes other than browsers take.
    #[wasm_bindgen(js_name = WebSocket)]
    type Socket;
    #[wasm_bindgen(catch, constructor, js_class = "WebSocket")]
    fn new(url: &JsString, protocols: &Payload) -> std::result::Result<Socket, JsValue>;
    #[wasm_bindgen(method, getter, js_name = readyState)]
    fn ready_state(this: &Socket) -> u8;
    #[wasm_bindgen(method, setter, js_name = binaryType)]
    fn set_binary_type(this: &Socket, name: &JsString);
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn add_event_listener(this: &Socket, name: &JsString, listener: &Function);
    #[wasm_bindgen(catch, method)]
    fn send(this: &Socket, text: &JsString) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    fn close(this: &Socket, code: u16) -> std::result::Result<(), JsValue>;

    type SocketEvent;
    #[wasm_bindgen(method, getter)]
    fn data(this: &SocketEvent) -> Payload;
    #[wasm_bindgen(method, getter)]
    fn code(this: &SocketEvent) -> Payload;
    #[wasm_bindgen(method, getter)]
    fn reason(this: &SocketEvent) -> Payload;
}

pub struct WebSocket {
    endpoint: Rc<Endpoint>,
    socket: OnceCell<Socket>,
    opened: Slot<Outcome<()>>,
}

impl WebSocket {
    pub fn new(endpoint: Rc<Endpoint>) -> Self {
        Self {
            endpoint,
            socket: OnceCell::new(),
            opened: Slot::default(),
        }
    }

    fn open(self: &Rc<Self>, headers: Headers, inbox: &Inbox) -> Result<()> {
        let failed =
            |thrown| Error::from(thrown).or_wrap(Kind::Network, "Could not open a WebSocket: {}");
        let socket =
            Socket::new(&self.endpoint.remote.url.href(), &protocols(headers)?).map_err(failed)?;
        socket.set_binary_type(js::literal("arraybuffer"));
        let handle = |name, handler: fn(&Self, &Inbox, &SocketEvent)| {
            let this = Rc::downgrade(self);
            let inbox = inbox.clone();
            let listener = js::closure(move |event| {
                if let Some(this) = this.upgrade() {
                    handler(&this, &inbox, event.unchecked_ref());
                }
            });
            socket.add_event_listener(js::literal(name), &listener);
        };
        handle("open", |this, _, _| this.opened.fill(Ok(())));
        handle("message", Self::receive);
        // Node 22 reports a failed handshake with an error alone.
        handle("error", Self::lose);
        handle("close", Self::lose);
        self.socket.get_or_init(|| socket);
        Ok(())
    }

    fn receive(&self, inbox: &Inbox, event: &SocketEvent) {
        let data = event.data();
        match data.clone().text().map_or_else(|| decode(&data), Ok) {
            Ok(text) => inbox.deliver_text(&text, None),
            Err(error) => inbox.deliver(Err(error), None),
        }
    }

    fn lose(&self, inbox: &Inbox, event: &SocketEvent) {
        let url = self.endpoint.remote.label();
        let refused = "Could not open a WebSocket to {}. Check that it is up and accepts the subprotocol \"mcp\".{}";
        let proxy = js::http::unused_proxy_advice().unwrap_or_else(|| text!(""));
        self.opened
            .fill(Err(error!(Network, refused, url, proxy).into()));
        let reason = text!("{} {}", event.code().or(1006), event.reason().or("")).trim();
        inbox.closed(error!(
            Closed,
            "The WebSocket to {} closed ({}).", url, reason
        ));
    }
}

/// Outside browsers, the second argument of the constructor can carry headers.
fn protocols(headers: Headers) -> Result<Payload> {
    if headers.is_empty() {
        Ok(Payload::of(&"mcp"))
    } else if js::browser_origin().is_none() {
        Ok(object! { "protocols" => array!["mcp"], "headers" => headers })
    } else {
        Err(error!(
            Usage,
            "A browser cannot send headers or auth on a WebSocket. Use an https URL."
        ))
    }
}

impl Transport for WebSocket {
    fn wiring(&self) -> Wiring {
        Wiring::Channel
    }

    fn start<'a>(self: Rc<Self>, inbox: Inbox, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            if !js::global("WebSocket").is_function() {
                let advice = "This runtime has no WebSocket. Use Node 22 or later, or --experimental-websocket.";
                return Err(error!(Unsupported, advice).into());
            }
            let headers = self.endpoint.current_headers(js::http::Verb::Get).await?;
            self.open(headers, &inbox)?;
            self.opened.take().await
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        let closed = || Delivery::NeverSent.with(error!(Closed, "The WebSocket has closed."));
        let sent = match self
            .socket
            .get()
            .filter(|socket| socket.ready_state() == OPEN)
        {
            Some(socket) => outgoing
                .text()
                .and_then(|text| socket.send(&text).map_err(|_| closed())),
            None => Err(closed()),
        };
        Box::pin(ready(sent))
    }

    fn close(&self, _: Closing) -> Boxed<'_, ()> {
        // Only a socket that is closed already may refuse.
        _ = self.socket.get().map(|socket| socket.close(NORMAL_CLOSURE));
        Box::pin(ready(()))
    }
}
