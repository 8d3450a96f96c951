//! One notification stream: a GET, or `subscriptions/listen`.

use super::rules::probing::PATIENT_PERIODS;
use super::send::send_once;
use super::state::Session;
use crate::js::{self, Boxed, JsString, Payload, error, object};
use crate::protocol::{Request, method};
use crate::rpc::{Call, CallRole, Link, Subscription};
use crate::transport::{Delivery, Failure, GetStream, SignIn, StreamPosition};
use std::rc::Rc;

pub struct Stream<'a> {
    /// Its filter as JSON.
    pub key: JsString,
    pub since: f64,
    /// Reads it. Gives why it ended, and how far it had come.
    pub until_ended: Boxed<'a, (Failure, StreamPosition)>,
    pub subscription: Rc<Subscription>,
}

impl<'a> Stream<'a> {
    pub fn open(
        session: &'a Session,
        link: &'a Rc<Link>,
        filter: Payload,
        key: JsString,
        mut position: StreamPosition,
        subscription: Rc<Subscription>,
    ) -> Self {
        let mut call = Call::own(&session.context, "", f64::INFINITY);
        call.role = CallRole::Stream(subscription.clone());
        call.sign_in.set(SignIn::Silently);
        let call = Rc::new(call);
        let until_ended = Box::pin(async move {
            // Over HTTP a stream can die unnoticed while requests work.
            let patience_ms = match link.wiring.is_connectionless() {
                true => session.context.options.keep_alive_ms * PATIENT_PERIODS,
                false => f64::INFINITY,
            };
            let read = read(session, link, &call, filter, &mut position);
            let failure = js::unless(call.deadline.silence(patience_ms), read).await;
            let ended = || Delivery::Unknown.with(error!(Closed, "The server ended the stream."));
            (failure.flatten().unwrap_or_else(ended), position)
        });
        Self {
            key,
            since: js::now(),
            until_ended,
            subscription,
        }
    }
}

async fn read(
    session: &Session,
    link: &Rc<Link>,
    call: &Rc<Call>,
    filter: Payload,
    position: &mut StreamPosition,
) -> Option<Failure> {
    if link.is_stateless() {
        let request = Request::new(&method::LISTEN, object! { "notifications" => filter });
        return send_once(session, link, call, &request).await.err();
    }
    let on_open = || {
        if let Some(subscription) = call.subscription() {
            subscription.open(0, Payload::default());
        }
    };
    let reader = GetStream {
        inbox: &link.inbox,
        deadline: &call.deadline,
        on_open: &on_open,
    };
    link.transport.listen(position, reader).await.err()
}
