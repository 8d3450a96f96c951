//! A transport that the app supplied, in the official SDK's shape.

use super::failure::{Delivery, Outcome};
use super::inbox::Inbox;
use super::interface::{Closing, Outgoing, Transport, Wiring};
use crate::deadline::Deadline;
use crate::error::Kind;
use crate::js::{
    self, AbortOnDrop, Boxed, Error, Fields, JsValue, Payload, Result, Slot, array, error, object,
};
use crate::version::Version;
use js_sys::Function;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/transport/injected.js")]
extern "C" {
    fn after(earlier: &JsValue, on_thrown: Function, ours: Function) -> Function;
}

pub struct Injected {
    /// Empty once it is closed, since the transport may name the client.
    fields: RefCell<Fields>,
    wiring: Wiring,
    max_message_bytes: f64,
    /// The shape gives `onclose` no reason, so an error just before it is taken as one.
    last_error: Cell<Option<Error>>,
}

impl Injected {
    /// `None` if the value lacks a transport's methods.
    pub fn read(transport: &JsValue, max_message_bytes: f64) -> Result<Option<Self>> {
        let Ok(fields) = Fields::of(transport, "The transport") else {
            return Ok(None);
        };
        for method in ["start", "send", "close"] {
            if !fields
                .value(method)?
                .is_some_and(|value| value.is_function())
            {
                return Ok(None);
            }
        }
        let wiring = match fields.flag("hasPerRequestStream")? {
            Some(true) => Wiring::InjectedHttp,
            _ => Wiring::Channel,
        };
        Ok(Some(Self {
            fields: RefCell::new(fields),
            wiring,
            max_message_bytes,
            last_error: Cell::new(None),
        }))
    }

    fn fields(&self) -> Fields {
        self.fields.borrow().clone()
    }

    /// Calls a method, if the transport has it. It is looked up each time, as apps wrap them.
    fn invoke(&self, method: &'static str, args: Payload) -> Result<JsValue> {
        self.fields().invoke(method, args)
    }

    /// A handler that the app had set goes on being called.
    fn handle(
        self: &Rc<Self>,
        name: &'static str,
        inbox: &Inbox,
        handler: fn(&Self, &Inbox, JsValue),
    ) -> Result<()> {
        let this = Rc::downgrade(self);
        let (inbox, complaints) = (inbox.clone(), inbox.clone());
        let mut handle = js::closure(move |value| {
            if let Some(this) = this.upgrade() {
                handler(&this, &inbox, value);
            }
        });
        let fields = self.fields();
        if let Some(earlier) = fields.value(name)?.filter(JsValue::is_function) {
            let complain =
                move |thrown| complaints.deliver(Err(Error::from(thrown).blaming(name)), None);
            handle = after(&earlier, js::closure(complain), handle);
        }
        fields.write(name, &handle)
    }

    fn on_message(&self, inbox: &Inbox, message: JsValue) {
        self.last_error.set(None);
        inbox.deliver(Ok(message.unchecked_into()), None);
    }

    fn on_error(&self, inbox: &Inbox, thrown: JsValue) {
        let error =
            Error::from(thrown).or_wrap(Kind::Network, "The transport reported an error: {}");
        self.last_error.set(Some(error.clone()));
        inbox.deliver(Err(error), None);
    }

    fn on_close(&self, inbox: &Inbox, _: JsValue) {
        inbox.closed(match self.last_error.take() {
            Some(error) if error.is(Kind::Closed) => error,
            Some(error) => {
                error!(Closed, "The connection closed. {}", error.message()).with_cause(&error)
            }
            None => error!(Closed, "The connection closed."),
        });
    }

    fn begin(self: &Rc<Self>, inbox: &Inbox) -> Result<JsValue> {
        self.invoke("setMaxMessageBytes", array![self.max_message_bytes])?;
        self.handle("onmessage", inbox, Self::on_message)?;
        self.handle("onerror", inbox, Self::on_error)?;
        self.handle("onclose", inbox, Self::on_close)?;
        self.invoke("start", array![])
    }

    /// Such a transport takes headers, hangs up on a signal, and says when a reply has ended.
    async fn send_over_http(&self, outgoing: Outgoing<'_>) -> Result<JsValue> {
        let mut headers = outgoing.sender.headers.cloned().unwrap_or_default();
        let Some((request, id)) = outgoing.request else {
            let options = object! { "headers" => headers };
            return js::wait(self.invoke("send", array![outgoing.message, options])).await;
        };
        headers = headers.merged(&request.headers);
        let mut hang_up = AbortOnDrop::default();
        let signal = hang_up.signal();
        let _unless_answered = js::on_drop(move || {
            if !outgoing.inbox.awaits(id) {
                hang_up.finish();
            }
        });
        let ended = Rc::new(Slot::default());
        let on_end = ended.clone();
        let options = object! {
            "headers" => headers,
            "requestSignal" => signal,
            "onRequestStreamEnd" => js::closure(move |_| on_end.fill(())),
        };
        js::wait(self.invoke("send", array![outgoing.message, options])).await?;
        ended.take().await;
        Err(error!(
            Network,
            "The connection ended before its reply did."
        ))
    }
}

impl Transport for Injected {
    fn wiring(&self) -> Wiring {
        self.wiring
    }

    fn start<'a>(self: Rc<Self>, inbox: Inbox, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        let started = js::wait(self.begin(&inbox));
        Box::pin(async {
            let failed =
                |error: Error| error.or_wrap(Kind::Network, "The transport could not start: {}");
            started.await.map_err(failed)?;
            Ok(())
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        fn outcome(sent: Result<JsValue>) -> Outcome<()> {
            let failed =
                |error: Error| error.or_wrap(Kind::Network, "The transport could not send: {}");
            sent.map(drop)
                .map_err(|error| Delivery::Unknown.with(failed(error)))
        }
        if self.wiring == Wiring::InjectedHttp {
            return Box::pin(async { outcome(self.send_over_http(outgoing).await) });
        }
        let sent = self.invoke("send", array![outgoing.message]);
        let sent = match outgoing.request {
            Some(_) => js::rejection(sent),
            None => js::wait(sent),
        };
        Box::pin(async { outcome(sent.await) })
    }

    fn close(&self, _: Closing) -> Boxed<'_, ()> {
        let closed = js::wait(self.invoke("close", array![]));
        let let_go = js::on_drop(|| drop((self.fields.take(), self.last_error.take())));
        Box::pin(async {
            let _let_go = let_go;
            // The client is done with it, so a failure to close changes nothing.
            drop(closed.await);
        })
    }

    fn set_version(&self, version: Version) -> Result<()> {
        let told = self.invoke("setProtocolVersion", array![version.name()]);
        told.map(drop)
            .map_err(|thrown| thrown.blaming("setProtocolVersion"))
    }
}
