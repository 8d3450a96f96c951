//! One connection or session: its transport, and the requests that wait on it.

use super::{Call, Calls, State};
use crate::app::Event;
use crate::js::{self, Boxed, Error, JsValue, Json, Slot, Table, on_drop};
use crate::object;
use crate::protocol::{Method, Request};
use crate::transport::{Fate, Inbox, Mailbox, Outcome, Outgoing, Transport};
use crate::version::Version;
use std::cell::{Cell, OnceCell};
use std::future::poll_fn;
use std::rc::{Rc, Weak};
use std::task::Poll;

/// Long enough for a process to be asked, told and then made to exit.
const CLOSE_PATIENCE_MS: f64 = 5000.0;
const DELIVERY_PATIENCE_MS: f64 = 5000.0;

/// Takes a method and its params.
pub type OnNotification = Box<dyn Fn(&JsValue, &JsValue)>;

pub struct Link {
    pub(super) calls: Rc<Calls>,
    pub transport: Rc<dyn Transport>,
    /// `None` while negotiating.
    pub version: Cell<Option<Version>>,
    /// What the server said of itself: `serverInfo`, `capabilities` and so on.
    pub server: JsValue,
    /// Hears the notifications that are not about a request.
    pub(super) on_notification: OnNotification,
    pub(super) pending: Table<Rc<Pending>>,
    /// The server's requests that are being answered, with the ids that it gave them.
    pub(super) serving: Table<(JsValue, Rc<Call>)>,
    /// Why no new request may use this link.
    lost: OnceCell<Error>,
    is_closed: Cell<bool>,
}

pub(super) struct Pending {
    pub call: Rc<Call>,
    pub method: &'static Method,
    pub response: Slot<Outcome>,
}

impl Link {
    pub fn new(
        calls: Rc<Calls>,
        on_notification: OnNotification,
        transport: &dyn Fn(Mailbox) -> Rc<dyn Transport>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|link: &Weak<Self>| Self {
            calls,
            transport: transport(Mailbox(link.clone() as Weak<dyn Inbox>)),
            version: Cell::new(None),
            server: object! {},
            on_notification,
            pending: Table::new(),
            serving: Table::new(),
            lost: OnceCell::new(),
            is_closed: Cell::new(false),
        })
    }

    pub fn is_stateless(&self) -> bool {
        self.version.get().is_some_and(Version::is_stateless)
    }

    /// Whether each request is an HTTP exchange that stands alone.
    pub fn is_stateless_http(&self) -> bool {
        self.is_stateless() && self.transport.as_streamable().is_some()
    }

    pub fn lost(&self) -> Option<&Error> {
        self.lost.get()
    }

    pub fn is_serving(&self) -> bool {
        !self.serving.is_empty()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    /// Takes the link out of use, and leaves the requests on it to end by themselves.
    pub fn retire(&self, reason: &Error) {
        self.lost.get_or_init(|| reason.clone());
        self.calls.app.changes.notify();
    }

    /// Fails what is pending, and closes the transport in the background.
    pub fn close(&self, reason: &Error) {
        if self.is_closed.replace(true) {
            return;
        }
        self.retire(reason);
        self.calls.closing.set(self.calls.closing.get() + 1);
        for pending in self.pending.take() {
            pending.response.fill(Err(Fate::Lost.with(reason.clone())));
        }
        for (_, call) in self.serving.values() {
            call.interrupt(State::Closed, reason.clone());
        }
        let (calls, transport) = (self.calls.clone(), self.transport.clone());
        js::spawn(Box::pin(async move {
            js::within(CLOSE_PATIENCE_MS, transport.close()).await;
            calls.closing.set(calls.closing.get() - 1);
            calls.app.changes.notify();
        }));
    }

    /// Sends a request once. Dropping the future cancels it.
    pub fn request<'a>(
        self: &'a Rc<Self>,
        call: &'a Rc<Call>,
        request: Request,
    ) -> Boxed<'a, Outcome> {
        Box::pin(async move {
            if let Some(reason) = self.lost().filter(|_| self.is_closed.get()) {
                return Err(Fate::Unsent.with(reason.clone()));
            }
            let pending = Rc::new(Pending {
                call: call.clone(),
                method: request.method,
                response: Slot::default(),
            });
            let id = self.pending.insert(pending.clone());
            if call.is_answered.replace(false) {
                call.deadline.restart();
            }
            let _cancel = on_drop(|| self.cancel(id));
            let message = request.envelope(id);
            let mut sending = Some(self.send(call, message, Some((&request, id))));
            let mut outcome = poll_fn(|context| {
                let mut failure = None;
                if let Some(Poll::Ready(sent)) = sending
                    .as_mut()
                    .map(|sending| sending.as_mut().poll(context))
                {
                    (sending, failure) = (None, sent.err());
                }
                match (pending.response.poll(context), failure) {
                    (Poll::Pending, Some(failure)) => Poll::Ready(Err(failure)),
                    (response, _) => response,
                }
            })
            .await;
            // The POST's own answer may yet show that the request never ran.
            if let Some(sending) = sending.filter(|_| {
                outcome.is_err() && self.is_closed() && self.transport.confirms_delivery()
            }) && let Some(Err(failure)) = js::within(DELIVERY_PATIENCE_MS, sending).await
            {
                outcome = Err(failure);
            }
            // A reply that was refused as too large may still be in the making.
            if !outcome
                .as_ref()
                .is_err_and(|failure| failure.error.is(crate::error::Kind::Limit))
            {
                self.pending.remove(id);
            }
            outcome
        })
    }

    /// Sends a notification or a response.
    pub fn post<'a>(&'a self, call: &'a Call, fields: JsValue) -> Boxed<'a, Outcome<()>> {
        self.send(call, object! { "jsonrpc" => "2.0" }.merged(&fields), None)
    }

    fn send<'a>(
        &'a self,
        call: &'a Call,
        message: JsValue,
        request: Option<(&'a Request, u32)>,
    ) -> Boxed<'a, Outcome<()>> {
        self.show("out", &message);
        self.transport.send(Outgoing {
            message,
            request,
            deadline: &call.deadline,
        })
    }

    pub(super) fn show(&self, direction: &'static str, message: &JsValue) {
        let app = &self.calls.app;
        if app.is_heard(Event::Message) {
            app.emit(
                Event::Message,
                &object! { "direction" => direction, "message" => message },
            );
        }
    }

    fn cancel(self: &Rc<Self>, id: u32) {
        let Some(pending) = self.pending.get(id) else {
            return;
        };
        self.pending.remove(id);
        // Hanging up on its reply has already cancelled a stateless HTTP request.
        let has_hung_up = self.is_stateless_http();
        let is_closing = match pending.call.state() {
            State::Abandoned => false,
            state => state == State::Closed || self.calls.app.is_closed(),
        };
        if has_hung_up || is_closing || !pending.method.cancellable || self.lost().is_some() {
            return;
        }
        self.post_farewell(
            object! { "method" => "notifications/cancelled", "params" => object! { "requestId" => id } },
        );
    }

    pub(super) fn post_farewell(self: &Rc<Self>, fields: JsValue) {
        self.calls.farewell(&|call| {
            let (link, fields) = (self.clone(), fields.clone());
            Box::pin(async move {
                link.post(&call, fields)
                    .await
                    .map(|()| JsValue::UNDEFINED)
                    .map_err(Error::from)
            })
        });
    }
}
