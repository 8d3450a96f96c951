//! Routing what a server sends.

use super::link::Pending;
use super::{Link, State};
use crate::error;
use crate::error::Kind;
use crate::js::{self, Error, JsValue, Json};
use crate::protocol::{Incoming, method, numeric_id};
use crate::transport::{Failure, Fate, Inbox, Outcome, too_large};
use std::rc::Rc;

impl Inbox for Link {
    fn receive(self: Rc<Self>, message: JsValue, cause: Option<u32>) {
        let mut invalid = None;
        if message.is_array() {
            for message in message.items() {
                invalid = if self.route(&message, cause) {
                    invalid
                } else {
                    Some(message)
                };
            }
        } else if !self.route(&message, cause) {
            invalid = Some(message);
        }
        if let Some(message) = invalid {
            let text = js::excerpt(&js::stringify(&message).unwrap_or_default());
            self.calls.app.warn(error!(
                Protocol,
                "The server sent something that is not JSON-RPC: {}", text
            ));
        }
    }

    fn trouble(self: Rc<Self>, error: Error) {
        let request_id = if error.is(Kind::Limit) {
            error.old().get("data").get("requestId")
        } else {
            JsValue::UNDEFINED
        };
        let mut is_reported = false;
        if request_id.is_null() {
            for pending in self
                .pending
                .values()
                .filter(|pending| !pending.method.is(&method::LISTEN))
            {
                pending.response.fill(Err(error.clone().into()));
                is_reported = true;
            }
        } else if let Some(id) = numeric_id(&request_id) {
            is_reported = self.answer(id, Err(error.clone().into()));
        }
        // The cause of a closing connection reaches the app through the calls that it fails.
        if !is_reported
            && (self.version.get().is_some() || !error.is(Kind::Closed))
            && self.lost().is_none()
        {
            self.calls.app.warn(error);
        }
    }

    fn closed(self: Rc<Self>, error: Error) {
        self.close(&error);
    }

    fn awaits(&self, id: u32) -> bool {
        self.pending.has(id)
    }
}

impl Link {
    /// `false` if the message is not JSON-RPC.
    fn route(self: &Rc<Self>, message: &JsValue, cause: Option<u32>) -> bool {
        let Some(incoming) = Incoming::read(message, cause.is_some()) else {
            return false;
        };
        let excess = self.excess(message);
        if excess.is_none() {
            self.show("in", message);
        }
        match (incoming, excess) {
            (Incoming::Response { id, outcome }, excess) => {
                let outcome = excess.map_or(outcome, Err).map_err(Failure::from);
                match (
                    if id.is_present() {
                        numeric_id(&id)
                    } else {
                        cause
                    },
                    outcome,
                ) {
                    (Some(id), outcome) => _ = self.answer(id, outcome),
                    (None, Err(failure)) if !id.is_present() => self.unaddressed(failure),
                    // A response to nothing is most likely a late one.
                    (None, _) => {}
                }
            }
            (Incoming::Request { id, method, params }, excess) => {
                self.serve(id, method, excess.map_or(Ok(params), Err), cause)
            }
            (Incoming::Notification { method, params }, None) => {
                self.notification(&method, &params, cause)
            }
            (Incoming::Notification { .. }, Some(error)) => self.calls.app.warn(error),
        }
        true
    }

    /// The limit that a message passes, if any. Byte streams have checked its size already; others cannot.
    fn excess(&self, message: &JsValue) -> Option<Error> {
        let limits = &self.calls.app.limits;
        let template = "The server sent a message nested more than {} deep. Raise limits.maxDepth to accept it.";
        match message.weigh(limits.depth) {
            None => Some(error!(Limit, template, limits.depth)),
            Some(bytes) => (bytes > limits.message_bytes).then(|| too_large(limits.message_bytes)),
        }
    }

    fn answer(&self, id: u32, outcome: Outcome) -> bool {
        if let Some(pending) = self.pending.get(id) {
            pending.call.is_answered.set(true);
            pending.response.fill(outcome);
        }
        self.pending.remove(id)
    }

    /// An error without an id. While negotiating there is only one request that it can be about.
    fn unaddressed(&self, failure: Failure) {
        match self.pending.find(&|_| self.version.get().is_none()) {
            Some(id) => _ = self.answer(id, Err(failure)),
            None => self.calls.app.warn(failure.error),
        }
    }

    fn notification(&self, method: &JsValue, params: &JsValue, cause: Option<u32>) {
        if method.is("notifications/progress") {
            if let Some(call) =
                numeric_id(&params.get("progressToken")).and_then(|id| self.calls.running.get(id))
            {
                call.hear_progress(params);
            }
        } else if method.is("notifications/subscriptions/acknowledged") {
            let id = numeric_id(
                &params
                    .get("_meta")
                    .get("io.modelcontextprotocol/subscriptionId"),
            );
            if let Some(pending) = id.or(cause).and_then(|id| self.pending.get(id)) {
                pending
                    .call
                    .acknowledged
                    .get_or_init(|| params.get("notifications"));
                self.calls.app.changes.notify();
            }
        } else if method.is("notifications/cancelled") {
            self.cancelled(&params.get("requestId"));
        } else {
            (self.on_notification)(method, params);
        }
    }

    /// The server withdrew a request of its own, or ended a subscription.
    fn cancelled(&self, id: &JsValue) {
        let reason = || error!(Closed, "The server ended the request.");
        let is_stream = |pending: &Rc<Pending>| pending.method.is(&method::LISTEN);
        if let Some(id) =
            numeric_id(id).filter(|id| self.pending.get(*id).as_ref().is_some_and(is_stream))
        {
            self.answer(id, Err(Fate::Lost.with(reason())));
        }
        for (served, call) in self.serving.values() {
            if served.same(id) || numeric_id(id).is_some_and(|id| numeric_id(&served) == Some(id)) {
                call.interrupt(State::Closed, reason());
            }
        }
    }
}
