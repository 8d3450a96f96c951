//! Routing what a server sends.

use super::call::CallState;
use super::link::{Contact, Link, Pending};
use super::serve;
use crate::error::Kind;
use crate::js::{self, Error, Payload, error};
use crate::protocol::view::{ErrorDataView, NotificationView};
use crate::protocol::{Incoming, excerpt_of_json, numeric_id};
use crate::transport::{Closing, Delivery, Failure, Outcome, Receiver, too_large};
use std::rc::Rc;

impl Receiver for Link {
    fn receive(self: Rc<Self>, message: Payload, cause: Option<u32>) {
        let mut invalid = None;
        let mut route = |message: Payload| {
            if !route(&self, &message, cause) {
                invalid = Some(message);
            }
        };
        if message.is_array() {
            message.items().for_each(route);
        } else {
            route(message);
        }
        if let Some(message) = invalid {
            let text = excerpt_of_json(&message);
            let warning = error!(
                Protocol,
                "The server sent something that is not JSON-RPC: {}", text
            );
            self.calls.context.warn(warning);
        }
    }

    fn trouble(self: Rc<Self>, error: Error) {
        // The cause of a closing connection reaches the app through the calls that it fails.
        // An HTTP transport of the app's reports the refusal of a probe, which negotiation deals with.
        let is_expected = error.is(Kind::Closed) || self.wiring.is_apps_http();
        let is_told_elsewhere = self.version().is_none() && is_expected || self.lost().is_some();
        if !fail_oversized(&self, &error) && !is_told_elsewhere {
            self.calls.context.warn(error);
        }
    }

    fn closed(self: Rc<Self>, error: Error) {
        self.close(&error, Closing::EndSession);
    }

    fn awaits(&self, id: u32) -> bool {
        self.pending.has(id)
    }
}

/// Fails the call whose answer was too large, or all that it may have been for. `false` if there is none.
fn fail_oversized(link: &Link, error: &Error) -> bool {
    let request_id = ErrorDataView(error.data()).request_id();
    if !error.is(Kind::Limit) {
        return false;
    } else if !request_id.is_null() {
        return numeric_id(&request_id)
            .is_some_and(|id| answer(link, id, Err(error.clone().into())));
    }
    let mut has_failed_any = false;
    for pending in link
        .pending
        .values()
        .filter(|pending| pending.call.subscription().is_none())
    {
        pending.response.fill(Err(error.clone().into()));
        has_failed_any = true;
    }
    has_failed_any
}

/// `false` if the message is not JSON-RPC.
fn route(link: &Rc<Link>, message: &Payload, cause: Option<u32>) -> bool {
    let Some(incoming) = Incoming::read(message, cause.is_some()) else {
        return false;
    };
    if link.contact.replace(Contact::Heard) == Contact::Suspect {
        link.calls.context.changes.notify();
    }
    let excess = excess(link, message);
    if excess.is_none() {
        link.show("in", message);
    }
    match (incoming, excess) {
        (Incoming::Response { id, outcome }, excess) => {
            let outcome = excess.map_or(outcome, Err).map_err(Failure::from);
            match (numeric_id(&id), outcome) {
                (Some(id), outcome) => _ = answer(link, id, outcome),
                (None, Err(failure)) if !id.is_present() => unaddressed(link, failure, cause),
                // A response to nothing is most likely a late one.
                (None, _) => {}
            }
        }
        (Incoming::Request { id, method, params }, excess) => {
            serve::begin(link, id, method, excess.map_or(Ok(params), Err), cause);
        }
        (Incoming::Notification { method, params }, None) => {
            notification(link, method, params, cause)
        }
        (Incoming::Notification { .. }, Some(error)) => link.calls.context.warn(error),
    }
    true
}

/// The limit that a message passes, if any. Byte streams have checked its size already; others cannot.
fn excess(link: &Link, message: &Payload) -> Option<Error> {
    let limits = &link.calls.context.options.limits;
    let template =
        "The server sent a message nested more than {} deep. Raise limits.maxDepth to accept it.";
    match Payload::weigh(message, limits.depth) {
        Ok(bytes) => (bytes > limits.message_bytes).then(|| too_large(limits.message_bytes)),
        Err(thrown) => Some(error!(Limit, template, limits.depth).with_cause(&thrown.into())),
    }
}

fn answer(link: &Link, id: u32, outcome: Outcome) -> bool {
    link.abandoned
        .update(|newest| newest.filter(|newest| *newest > id));
    if let Some(pending) = link.pending.get(id) {
        pending.call.is_answered.set(true);
        pending.response.fill(outcome);
    }
    link.pending.remove(id)
}

/// An error without an id. While negotiating there is only one request that it can be about.
fn unaddressed(link: &Link, failure: Failure, cause: Option<u32>) {
    match cause.or_else(|| link.pending.find(&|_| link.version().is_none())) {
        Some(id) => _ = answer(link, id, Err(failure)),
        None => link.calls.context.warn(failure.error),
    }
}

fn notification(link: &Link, method: Payload, params: Payload, cause: Option<u32>) {
    let fields = NotificationView(&params);
    if method.is("notifications/progress") {
        let token = numeric_id(&fields.progress_token());
        if let Some(call) = token.and_then(|id| link.calls.running.get(id)) {
            call.hear_progress(&params);
        }
        return;
    } else if method.is("notifications/cancelled") {
        return cancelled(link, &fields.request_id());
    }
    let named = numeric_id(&fields.subscription_id());
    let stream_id = named.or(cause).unwrap_or(0);
    let pending = link.pending.get(stream_id);
    let subscription = pending
        .as_ref()
        .and_then(|pending| pending.call.subscription());
    match subscription {
        Some(subscription) if method.is("notifications/subscriptions/acknowledged") => {
            subscription.open(stream_id, fields.filter());
        }
        Some(subscription) if subscription.is_replaced(stream_id) => {}
        // It is for a subscription that the client has cancelled.
        None if named.is_some() && link.is_stateless() => {}
        _ => (link.on_notification)(method, params),
    }
}

/// The server withdrew a request of its own, or ended a subscription.
fn cancelled(link: &Link, id: &Payload) {
    let reason = || error!(Closed, "The server ended the request.");
    let is_stream = |pending: Rc<Pending>| pending.call.subscription().is_some();
    if let Some(id) = numeric_id(id).filter(|id| link.pending.get(*id).is_some_and(is_stream)) {
        answer(link, id, Err(Delivery::Unknown.with(reason())));
    }
    // As text, since the id may have changed its type.
    let wanted = js::excerpt(id);
    for served in link.serving.values() {
        if js::same(&js::excerpt(&served.id), &wanted) {
            served.call.interrupt(CallState::Closed, reason());
        }
    }
}
