//! A transport that the app supplied, in the official SDK's shape.

use super::{Fate, Mailbox, Outcome, Outgoing, Transport};
use crate::error::Kind;
use crate::js::{self, Boxed, Deadline, Error, JsValue, Json};
use crate::version::Version;
use crate::{array, error};
use std::cell::Cell;
use std::rc::Rc;

pub struct Injected {
    transport: JsValue,
    mailbox: Mailbox,
    /// The shape gives `onclose` no reason, so an error just before it is taken as one.
    last_error: Cell<Option<Error>>,
}

impl Injected {
    pub fn is_transport(value: &JsValue) -> bool {
        ["start", "send", "close"]
            .into_iter()
            .all(|method| value.get(method).is_function())
    }

    pub fn new(transport: JsValue, max_message_bytes: f64, mailbox: Mailbox) -> Self {
        transport.ask("setMaxMessageBytes", array![max_message_bytes]);
        Self {
            transport,
            mailbox,
            last_error: Cell::new(None),
        }
    }

    /// A handler that the app had set goes on being called.
    fn handle(self: &Rc<Self>, name: &'static str, handler: fn(&Self, JsValue)) {
        let (this, earlier) = (
            Rc::downgrade(self),
            Some(self.transport.get(name)).filter(JsValue::is_function),
        );
        let handle = js::function(move |value| {
            if let Some(earlier) = &earlier {
                drop(earlier.call(array![value]));
            }
            if let Some(this) = this.upgrade() {
                handler(&this, value);
            }
        });
        self.transport.set(name, &handle);
    }
}

impl Transport for Injected {
    fn start<'a>(self: Rc<Self>, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        self.handle("onmessage", |this, message| {
            this.last_error.set(None);
            this.mailbox.deliver(Ok(message), None);
        });
        self.handle("onerror", |this, error| {
            let error =
                Error::from(error).or_wrap(Kind::Network, "The transport reported an error: {}");
            this.last_error.set(Some(error.clone()));
            this.mailbox.deliver(Err(error), None);
        });
        self.handle("onclose", |this, _| {
            this.mailbox.closed(match this.last_error.take() {
                Some(error) if error.is(Kind::Closed) => error,
                Some(error) => error!(Closed, "The connection closed. {}", error.message())
                    .with("cause", &error),
                None => error!(Closed, "The connection closed."),
            });
        });
        let started = js::wait(self.transport.invoke("start", array![]));
        Box::pin(async {
            started.await.map_err(|error| {
                error.or_wrap(Kind::Network, "The transport could not start: {}")
            })?;
            Ok(())
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        let sent = self.transport.invoke("send", array![outgoing.message]);
        let sent = if outgoing.request.is_some() {
            js::rejection(sent)
        } else {
            js::wait(sent)
        };
        Box::pin(async {
            let failed = |error: Error| {
                Fate::Lost.with(error.or_wrap(Kind::Network, "The transport could not send: {}"))
            };
            sent.await.map(drop).map_err(failed)
        })
    }

    fn close(&self) -> Boxed<'_, ()> {
        let closed = js::wait(self.transport.invoke("close", array![]));
        Box::pin(async { drop(closed.await) })
    }

    fn set_version(&self, version: Version) {
        self.transport
            .ask("setProtocolVersion", array![version.name()]);
    }
}
