//! Sending on a link, and waiting for the response.

use super::call::{Call, CallState};
use super::link::{Contact, Link, Pending};
use super::resend::{Next, Purpose, Tries};
use crate::error::Kind;
use crate::events::EventKind;
use crate::js::{self, Boxed, Payload, Slot, object, on_drop};
use crate::protocol::{Request, method};
use crate::transport::{Delivery, Outcome, Outgoing};
use futures_util::future::{FusedFuture, FutureExt};
use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

const DELIVERY_PATIENCE_MS: f64 = 5000.0;

impl Link {
    /// Sends a request once. Dropping the future cancels it.
    pub async fn request(self: &Rc<Self>, call: &Rc<Call>, request: Request) -> Outcome {
        if let Some(reason) = self.lost().filter(|_| self.is_closed()) {
            return Err(Delivery::NeverSent.with(reason));
        }
        // A task of 2025-11-25 is cancelled by its id alone, and over stateless HTTP hanging up cancels.
        let is_task = call.expects_task() && !self.is_stateless();
        let pending = Rc::new(Pending {
            call: call.clone(),
            method: request.method,
            response: Slot::default(),
            may_cancel: Cell::new(
                request.method.cancellable && !is_task && !self.is_stateless_http(),
            ),
        });
        let id = self.pending.insert(pending.clone());
        if request.method.interactive {
            call.deadline.join(&self.pauses);
        }
        if call.is_endless() && !self.had_endless_call.replace(true) {
            self.calls.context.changes.notify();
        }
        if call.is_answered.replace(false) {
            call.deadline.restart();
        }
        let _give_up = on_drop(|| self.give_up(id, &pending));
        let message = request.envelope(id);
        let mut sending = self.send(call, message, Some((&request, id))).fuse();
        let mut outcome = poll_fn(|context| {
            let sent = sending.poll_unpin(context);
            if call.state().is_abandoned() && self.pending.has(id) {
                self.cancel(id, &pending);
            }
            match (pending.response.poll(context), sent) {
                (Poll::Pending, Poll::Ready(Err(failure))) => Poll::Ready(Err(failure)),
                (response, _) => response,
            }
        })
        .await;
        // The POST's own answer may yet show that the request never ran.
        if outcome.is_err()
            && self.is_closed()
            && self.wiring.confirms_delivery()
            && !sending.is_terminated()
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
    }

    /// Sends a request that must stay on this link.
    pub async fn request_here(
        self: &Rc<Self>,
        call: &Rc<Call>,
        request: Request,
        purpose: Purpose,
    ) -> Outcome {
        let attempt = || self.request(call, request.clone());
        self.retry(call, purpose, attempt).await
    }

    /// Sends a notification or a response.
    pub async fn post(&self, call: &Call, fields: &Payload) -> Outcome<()> {
        let message = object! { "jsonrpc" => "2.0" }.merged(fields);
        let attempt = || self.send(call, message.clone(), None);
        self.retry(call, Purpose::Notice, attempt).await
    }

    async fn retry<T>(
        &self,
        call: &Call,
        purpose: Purpose,
        attempt: impl AsyncFn() -> Outcome<T>,
    ) -> Outcome<T> {
        let mut tries = Tries::new(purpose, call.deadline.silence_ms);
        loop {
            let failure = match attempt().await {
                Err(failure) if self.lost().is_none() => failure,
                outcome => return outcome,
            };
            match tries.on_same_link(failure.symptoms(), js_sys::Math::random()) {
                Next::Resend { wait_ms } => call.deadline.sleep(wait_ms).await,
                _ => return Err(failure),
            }
        }
    }

    fn send<'a>(
        &'a self,
        call: &'a Call,
        message: Payload,
        request: Option<(&'a Request, u32)>,
    ) -> Boxed<'a, Outcome<()>> {
        self.show("out", &message);
        let has_effects = request.is_some_and(|(request, _)| !request.method.repeatable);
        let has_left = has_effects.then_some(&call.effects.has_left);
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
            let is_probe = pending.method.is(&method::PING) || pending.method.is(&method::DISCOVER);
            match self.contact.get() {
                Contact::Heard | Contact::Quiet if !is_probe => {
                    self.contact.set(Contact::TimedOutOnce)
                }
                _ => self.suspect(),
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
        let link = self.clone();
        self.calls.clean_up(&pending.call, async move |call| {
            let params = object! { "requestId" => id };
            let notification =
                object! { "method" => "notifications/cancelled", "params" => params };
            link.post(call, &notification).await
        });
    }
}
