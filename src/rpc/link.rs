//! One connection or session: its transport, and the requests that wait on it.

use super::call::{Call, CallState};
use super::calls::Calls;
use crate::error::Kind;
use crate::events::EventKind;
use crate::js::{self, Boxed, Error, Payload, Result, Slot, Table, object, on_drop};
use crate::protocol::{Method, Request, ServerFacts, method};
use crate::transport::{
    Closing, Delivery, Inbox, MOST_REPEATS, Outcome, Outgoing, Receiver, Transport, Wiring,
};
use crate::version::Version;
use std::cell::{Cell, OnceCell};
use std::future::poll_fn;
use std::rc::{Rc, Weak};
use std::task::Poll;

/// Long enough for a process to be asked, told and then made to exit.
const CLOSE_PATIENCE_MS: f64 = 5000.0;
const DELIVERY_PATIENCE_MS: f64 = 5000.0;

/// Takes a method and its params.
pub type OnNotification = Box<dyn Fn(Payload, Payload)>;

pub struct Link {
    pub(super) calls: Rc<Calls>,
    pub transport: Rc<dyn Transport>,
    pub wiring: Wiring,
    pub inbox: Inbox,
    /// Empty while negotiating.
    facts: OnceCell<ServerFacts>,
    /// Hears the notifications that are not about a request.
    pub(super) on_notification: OnNotification,
    pub(super) pending: Table<Rc<Pending>>,
    /// The server's requests that are being answered.
    pub(super) serving: Table<Rc<Served>>,
    /// Whether any message has come since this was last cleared.
    pub was_heard: Cell<bool>,
    /// Whether there is reason to check that the server is still there.
    pub is_doubted: Cell<bool>,
    /// Whether a call that no timeout will end has been sent since this was last cleared.
    pub had_endless_call: Cell<bool>,
    /// Calls that have timed out since anything was heard.
    pub(super) timeouts: Cell<u32>,
    /// The newest request that the server may still be running, though its call has ended.
    pub(super) abandoned: Cell<Option<u32>>,
    /// Why no new request may use this link.
    lost: OnceCell<Error>,
    is_closed: Cell<bool>,
    /// Whether it began from a snapshot, with no handshake.
    is_resumed: Cell<bool>,
}

pub(super) struct Pending {
    pub call: Rc<Call>,
    pub method: &'static Method,
    pub response: Slot<Outcome>,
    /// Whether the server is yet to be told if the call is abandoned.
    may_cancel: Cell<bool>,
}

pub(super) struct Served {
    /// The id that the server gave it.
    pub id: Payload,
    pub call: Rc<Call>,
}

impl Link {
    pub fn new(
        calls: Rc<Calls>,
        transport: Rc<dyn Transport>,
        on_notification: OnNotification,
    ) -> Rc<Self> {
        Rc::new_cyclic(|link: &Weak<Self>| Self {
            calls,
            wiring: transport.wiring(),
            transport,
            inbox: Inbox(link.clone() as Weak<dyn Receiver>),
            facts: OnceCell::new(),
            on_notification,
            pending: Table::new(),
            serving: Table::new(),
            was_heard: Cell::new(false),
            is_doubted: Cell::new(false),
            had_endless_call: Cell::new(false),
            timeouts: Cell::new(0),
            abandoned: Cell::new(None),
            lost: OnceCell::new(),
            is_closed: Cell::new(false),
            is_resumed: Cell::new(false),
        })
    }

    /// Ends negotiating.
    pub fn adopt(&self, facts: ServerFacts) -> Result<()> {
        self.transport
            .set_version(self.facts.get_or_init(|| facts).version)
    }

    /// Carries on from an earlier client. An id may be used only once in a session, so each client starts far apart.
    pub fn resume(&self, random: f64) {
        self.is_resumed.set(true);
        let count = (1e6 + random * 1e9) as u32;
        self.pending.skip_ids(count);
        self.calls.running.skip_ids(count);
    }

    pub fn is_resumed(&self) -> bool {
        self.is_resumed.get()
    }

    pub fn facts(&self) -> Option<&ServerFacts> {
        self.facts.get()
    }

    pub fn meets_same_server_as(&self, other: &Self) -> bool {
        let both = self.facts().zip(other.facts());
        both.is_some_and(|(ours, theirs)| ours.equals(theirs))
    }

    pub fn version(&self) -> Option<Version> {
        self.facts().map(|facts| facts.version)
    }

    pub fn server_info(&self) -> Payload {
        self.facts()
            .map(|facts| facts.info.clone())
            .unwrap_or_default()
    }

    pub fn is_stateless(&self) -> bool {
        self.version().is_some_and(Version::is_stateless)
    }

    /// Whether each request is an HTTP exchange that stands alone.
    pub fn is_stateless_http(&self) -> bool {
        self.is_stateless() && self.wiring.has_reply_per_request()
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

    pub fn doubt(&self) {
        self.is_doubted.set(true);
        self.calls.context.changes.notify();
    }

    /// Whether a call that passes the test is waiting for the server.
    pub fn has_call(&self, test: &dyn Fn(&Call) -> bool) -> bool {
        self.pending.find(&|pending| test(&pending.call)).is_some()
    }

    /// Whether the server has answered nothing since a request that the client has stopped waiting for.
    pub fn owes_answer(&self) -> bool {
        self.abandoned.get().is_some()
    }

    /// Takes the link out of use, and leaves the requests on it to end by themselves.
    pub fn retire(&self, reason: &Error) {
        self.lost.get_or_init(|| reason.clone());
        self.calls.context.changes.notify();
    }

    /// Fails what is pending, and closes the transport in the background.
    pub fn close(&self, reason: &Error, closing: Closing) {
        if self.is_closed.replace(true) {
            return;
        }
        self.retire(reason);
        self.calls.closing.set(self.calls.closing.get() + 1);
        for pending in self.pending.take() {
            pending
                .response
                .fill(Err(Delivery::Unknown.with(reason.clone())));
        }
        for served in self.serving.values() {
            served.call.interrupt(CallState::Closed, reason.clone());
        }
        let calls = self.calls.clone();
        let transport = self.transport.clone();
        js::spawn(Box::pin(async move {
            js::within(CLOSE_PATIENCE_MS, transport.close(closing)).await;
            calls.closing.set(calls.closing.get() - 1);
            calls.context.changes.notify();
        }));
    }

    /// Sends a request once. Dropping the future cancels it.
    pub fn request<'a>(
        self: &'a Rc<Self>,
        call: &'a Rc<Call>,
        request: Request,
    ) -> Boxed<'a, Outcome> {
        Box::pin(async move {
            if let Some(reason) = self.lost().filter(|_| self.is_closed()) {
                return Err(Delivery::NeverSent.with(reason.clone()));
            }
            // A task of 2025-11-25 is cancelled by its id alone, and over stateless HTTP hanging up cancels.
            let is_task = call.awaits_task_id.get() && !self.is_stateless();
            let pending = Rc::new(Pending {
                call: call.clone(),
                method: request.method,
                response: Slot::default(),
                may_cancel: Cell::new(
                    request.method.cancellable && !is_task && !self.is_stateless_http(),
                ),
            });
            let id = self.pending.insert(pending.clone());
            if call.is_endless() && !self.had_endless_call.replace(true) {
                self.calls.context.changes.notify();
            }
            if call.is_answered.replace(false) {
                call.deadline.restart();
            }
            let _give_up = on_drop(|| self.give_up(id, &pending));
            let mut sending = Some(self.send(call, request.envelope(id), Some((&request, id))));
            let mut outcome = poll_fn(|context| {
                let mut failure = None;
                if let Some(Poll::Ready(sent)) = sending
                    .as_mut()
                    .map(|sending| sending.as_mut().poll(context))
                {
                    sending = None;
                    failure = sent.err();
                }
                if call.state().is_abandoned() && self.pending.has(id) {
                    self.cancel(id, &pending);
                }
                match (pending.response.poll(context), failure) {
                    (Poll::Pending, Some(failure)) => Poll::Ready(Err(failure)),
                    (response, _) => response,
                }
            })
            .await;
            // The POST's own answer may yet show that the request never ran.
            if outcome.is_err()
                && self.is_closed()
                && self.wiring == Wiring::HttpSse
                && let Some(sending) = sending
                && let Some(Err(failure)) = js::within(DELIVERY_PATIENCE_MS, sending).await
            {
                outcome = Err(failure);
            }
            // A reply that was refused as too large may still be in the making.
            if !outcome
                .as_ref()
                .is_err_and(|failure| failure.error.is(Kind::Limit))
            {
                self.pending.remove(id);
            }
            outcome
        })
    }

    /// Sends a notification or a response, again if the server asks for a rest first.
    pub fn post<'a>(&'a self, call: &'a Call, fields: &Payload) -> Boxed<'a, Outcome<()>> {
        let message = object! { "jsonrpc" => "2.0" }.merged(fields);
        Box::pin(async move {
            let mut repeats = 0;
            loop {
                let rest_ms = match self.send(call, message.clone(), None).await {
                    Err(failure) if repeats < MOST_REPEATS => {
                        let rest_ms = failure.delivery.rest_within(call.deadline.silence_ms);
                        rest_ms.ok_or(failure)?
                    }
                    outcome => return outcome,
                };
                repeats += 1;
                call.deadline.rest(rest_ms).await;
            }
        })
    }

    fn send<'a>(
        &'a self,
        call: &'a Call,
        message: Payload,
        request: Option<(&'a Request, u32)>,
    ) -> Boxed<'a, Outcome<()>> {
        self.show("out", &message);
        let has_effects = request.is_some_and(|(request, _)| !request.method.repeatable);
        let has_left = has_effects.then_some(&call.has_left);
        has_left.inspect(|has_left| has_left.set(true));
        self.transport.send(Outgoing {
            has_left,
            message,
            request,
            sender: call.sender(),
            inbox: &self.inbox,
        })
    }

    pub(super) fn show(&self, direction: &'static str, message: &Payload) {
        let context = &self.calls.context;
        if context.is_heard(EventKind::Message) {
            context.emit(
                EventKind::Message,
                object! { "direction" => direction, "message" => message },
            );
        }
    }

    fn give_up(self: &Rc<Self>, id: u32, pending: &Pending) {
        if !self.pending.remove(id) {
            return;
        }
        if pending.method.interactive {
            self.abandoned.update(|newest| newest.max(Some(id)));
        }
        let state = pending.call.state();
        if state == CallState::TimedOut {
            // One slow tool says nothing about the link.
            let is_second = self.timeouts.replace(self.timeouts.get() + 1) > 0;
            if is_second || pending.method.is(&method::PING) || pending.method.is(&method::DISCOVER)
            {
                self.doubt();
            }
        }
        if state.is_abandoned() || state != CallState::Closed && !self.calls.context.is_closed() {
            self.cancel(id, pending);
        }
    }

    fn cancel(self: &Rc<Self>, id: u32, pending: &Pending) {
        if !pending.may_cancel.take() || self.lost().is_some() {
            return;
        }
        self.calls.farewell(&pending.call, &|call| {
            let link = self.clone();
            Box::pin(async move {
                let params = object! { "requestId" => id };
                link.post(
                    &call,
                    &object! { "method" => "notifications/cancelled", "params" => params },
                )
                .await?;
                Ok(Payload::default())
            })
        });
    }
}
