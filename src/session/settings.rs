//! What the app sets up on a server: requests in the eras with sessions, local state in the stateless one.

use super::send::send;
use super::state::Session;
use crate::js::{self, Error, Payload, Result, error, object, on_drop};
use crate::protocol::view::ParamsView;
use crate::protocol::{Request, code, method};
use crate::rpc::resend::Purpose;
use crate::rpc::{Call, Link};
use crate::transport::{Delivery, Outcome};
use futures_util::{TryStreamExt, stream};
use std::cell::Cell;
use std::rc::Rc;

const LOG_LEVELS: [&str; 8] = [
    "debug",
    "info",
    "notice",
    "warning",
    "error",
    "critical",
    "alert",
    "emergency",
];
/// Requests that restore a session at the same time.
const RESTORED_AT_ONCE: usize = 16;

pub(super) fn ping_request(is_stateless: bool) -> Request {
    let method = if is_stateless {
        &method::DISCOVER
    } else {
        &method::PING
    };
    Request::new(method, object! {})
}

pub async fn ping(session: &Session, call: &Rc<Call>) -> Result<Payload> {
    tolerate_unknown_method(send(session, call, &ping_request(session.is_stateless())).await)
}

pub async fn set_log_level(
    session: &Session,
    call: &Rc<Call>,
    request: Request,
) -> Result<Payload> {
    let level = ParamsView(&request.params).level();
    if !level.is_any(&LOG_LEVELS) {
        let levels: Payload = LOG_LEVELS.iter().collect();
        return Err(error!(Usage, "The log level must be one of {}.", levels));
    }
    if !session.is_stateless() {
        tolerate_unknown_method(send(session, call, &request).await)?;
    }
    session.meta.log_level.replace(level.text());
    if let Some(link) = session.link() {
        session.meta.refresh(&session.calls, &link);
    }
    Ok(Payload::default())
}

pub async fn announce_roots(session: &Session, call: &Call) -> Outcome {
    let notification = object! { "method" => "notifications/roots/list_changed" };
    // A stateless server asks whenever it needs them, and so does a new session.
    if let Some(link) = session.live_link().filter(|link| !link.is_stateless())
        && let Err(failure) = link.post(call, &notification).await
        && !session.renew_if_ended(&link, &failure)
    {
        return Err(failure);
    }
    Ok(Payload::default())
}

pub async fn subscribe(session: &Session, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let uri = ParamsView(&request.params).uri();
    if session.is_stateless() && call.sender().has_own_token() {
        let why = "Subscriptions share a stream, so one cannot have its own Authorization header.";
        return Err(error!(Usage, why));
    }
    let may_spread = session.is_stateless() && !session.source.is_rationed();
    let watch = session.watches.for_uri(&uri, may_spread);
    let is_kept = Cell::new(watch.has(&uri));
    watch.add(&uri);
    let _undo = on_drop(|| {
        if !is_kept.get() {
            watch.remove(&uri);
        }
    });
    loop {
        let was_stateless = session.is_stateless();
        let result = if was_stateless {
            watch.until_subscribed(&uri).await.map(|()| object! {})
        } else {
            send(session, call, &request).await.map_err(Error::from)
        };
        // A server that turned out to be of the other era was asked in the wrong way. A stream cannot be asked
        // with the call's own token.
        if session.is_stateless() == was_stateless || call.sender().has_own_token() {
            return result.inspect(|_| is_kept.set(true));
        }
    }
}

pub async fn unsubscribe(session: &Session, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let uri = ParamsView(&request.params).uri();
    let watch = session.watches.for_uri(&uri, false);
    watch.remove(&uri);
    if !session.is_stateless() {
        return Ok(send(session, call, &request).await?);
    }
    watch.let_stream_open().await;
    Ok(object! {})
}

/// Tells a new session what the old one knew.
pub(super) async fn restore(session: &Session, link: &Rc<Link>, call: &Rc<Call>) -> Result<()> {
    let mut requests = Vec::new();
    if let Some(level) = session.meta.log_level.borrow().as_ref() {
        requests.push(Request::new(
            &method::SET_LOG_LEVEL,
            object! { "level" => level },
        ));
    }
    for watch in session.watches.all.values() {
        for uri in watch.uris().items() {
            requests.push(Request::new(&method::SUBSCRIBE, object! { "uri" => uri }));
        }
    }
    let send = async |request| match link.request_here(call, request, Purpose::Read).await {
        Err(failure) if failure.delivery == Delivery::SessionGone || link.lost().is_some() => {
            Err(failure.error)
        }
        outcome => {
            if let Err(error) = tolerate_unknown_method(outcome) {
                session.context.warn(error);
            }
            Ok(())
        }
    };
    let requests = stream::iter(requests.into_iter().map(Ok));
    requests
        .try_for_each_concurrent(RESTORED_AT_ONCE, |request| js::out_of_line(send(request)))
        .await
}

/// A server that says it has no ping has answered, and one without logging has nothing to log.
fn tolerate_unknown_method(outcome: Outcome) -> Result<Payload> {
    match outcome {
        Err(failure) if !failure.error.has_code(code::METHOD_NOT_FOUND) => Err(failure.error),
        _ => Ok(Payload::default()),
    }
}
