//! Connecting, reconnecting and closing.

use super::state::{ATTEMPTS_PER_CALL, Session};
use super::{handshake, liveness, revalidation, settings, streams};
use crate::events::{EventKind, Status};
use crate::js::{self, Boxed, Error, JsString, Payload, Result, error, on_drop, text};
use crate::options::CallOptions;
use crate::protocol::ServerFacts;
use crate::protocol::view::ImplementationView;
use crate::rpc::{Call, CallState, Link};
use crate::transport::{Closing, Outcome};
use crate::wire::backoff_ms;
use js_sys::Math;
use std::cell::Cell;
use std::rc::Rc;
use web_sys::AbortSignal;

const FIRST_RECONNECT_MS: f64 = 100.0;
/// While a call waits, attempts are at most this far apart.
const HURRIED_RECONNECT_MS: f64 = 600.0;
/// A link that lasts this long shows that the server is healthy, and resets the backoff.
const STEADY_MS: f64 = 5000.0;
/// An aborted `connect()` waits only this long for its process to go.
const ABORT_PATIENCE_MS: f64 = 200.0;

/// What an earlier client negotiated.
#[derive(Clone)]
pub struct Negotiated {
    pub facts: ServerFacts,
    pub session_id: Option<JsString>,
    /// Whether this client can carry on where that one stopped, with no handshake.
    pub is_resumable: bool,
}

pub async fn connect(
    session: &Rc<Session>,
    signal: Option<AbortSignal>,
    earlier: Option<Negotiated>,
) -> Result<()> {
    let options = CallOptions {
        signal,
        ..CallOptions::default()
    };
    let call = session.calls.admit(Call::new(
        &session.context,
        js::literal("connect()"),
        options,
    ));
    let is_connected = Cell::new(false);
    // A Rust app gives up by dropping this future.
    let _close_if_dropped = on_drop(|| {
        if !is_connected.get() {
            drop(close(session, Closing::EndSession));
        }
    });
    let had_sessions = |earlier: &Negotiated| !earlier.facts.version.is_stateless();
    session
        .prefers_sessions
        .set(earlier.as_ref().is_some_and(had_sessions));
    let resumed = earlier
        .filter(|earlier| earlier.is_resumable && call.is_running())
        .and_then(|earlier| Some((session.source.resume(earlier.session_id)?, earlier.facts)));
    match resumed {
        Some((transport, facts)) => {
            session.calls.running.remove(call.id);
            let link = session.propose(transport);
            link.adopt(facts)?;
            link.resume(Math::random());
            take_candidate(session, link.clone());
            session.suspect_handshake(&link);
        }
        None => {
            if let Err(failure) = establish(session, &call).await {
                let is_aborted = call.state() == CallState::Aborted;
                let patience = if is_aborted {
                    ABORT_PATIENCE_MS
                } else {
                    f64::INFINITY
                };
                js::within(patience, close(session, Closing::EndSession)).await;
                return Err(call.locate(failure.error));
            }
        }
    }
    is_connected.set(true);
    let session = session.clone();
    js::spawn(async move {
        js::first(session.context.until_closed(), supervise(&session)).await;
    });
    Ok(())
}

async fn establish(session: &Session, call: &Rc<Call>) -> Outcome<()> {
    let work = Box::pin(async {
        let _abandon = on_drop(|| session.drop_candidate());
        let link = handshake::negotiate(session, call).await?;
        if !link.is_stateless() && session.link().is_some() {
            js::out_of_line(settings::restore(session, &link, call)).await?;
        }
        take_candidate(session, link);
        Ok(())
    });
    session.calls.run(call, work).await
}

fn take_candidate(session: &Session, link: Rc<Link>) {
    session.candidate.take();
    session.is_handshake_stale.set(false);
    session.meta.refresh(&session.calls, &link);
    if !link.is_stateless() {
        session.prefers_sessions.set(true);
    }
    if !session.source.is_url() {
        let name = ImplementationView(&link.server_info()).name();
        session
            .context
            .server_label
            .replace(name.map(|name| js::excerpt(&name)));
    }
    for watch in session.watches.all.values() {
        // Calls wait for the streams that the new link needs.
        if watch.filter(&link).is_some() {
            watch.revise();
        }
    }
    session.link.replace(Some(link));
    session.attempts.ended.notify();
}

async fn supervise(session: &Rc<Session>) {
    let mut failed_attempts = 0;
    while let Some(link) = session.link() {
        let since = js::now();
        maintain(session, &link).await;
        let Some(reason) = link.lost() else { return };
        if !session.source.can_reopen() {
            session
                .calls
                .closed_because
                .get_or_init(|| text!("{} ", reason.message()));
            return begin_closing(session, &reason, Closing::EndSession);
        } else if !link.wiring.is_connectionless() {
            link.close(&reason, Closing::EndSession);
        }
        session.notices.outdate_all();
        session.set_status(Status::Reconnecting);
        if js::now() - since > STEADY_MS {
            failed_attempts = 0;
        }
        js::out_of_line(reconnect(session, &mut failed_attempts)).await;
        session.set_status(Status::Connected);
        if session
            .link()
            .is_some_and(|new| !new.meets_same_server_as(&link))
        {
            let context = &session.context;
            context.emit(EventKind::ServerChanged, Payload::default());
        }
        session.notices.announce_gap();
    }
}

/// Keeps the link's streams and probes it, until it is lost.
async fn maintain(session: &Rc<Session>, link: &Rc<Link>) {
    let changes = &session.context.changes;
    let is_lost = || link.lost().is_some();
    // Most clients over HTTP never need either, and so hold no memory for them.
    let has_work = || {
        streams::are_wanted(session)
            || liveness::is_standing(session, link)
            || link.is_suspect()
            || session.is_handshake_stale.get()
    };
    changes.until(|| is_lost() || has_work()).await;
    let checks = js::first(
        liveness::monitor(session, link),
        revalidation::monitor(session, link),
    );
    let work = js::first(streams::keep_all(session, link), checks);
    js::first(changes.until(is_lost), work).await;
}

async fn reconnect(session: &Session, failed_attempts: &mut u32) {
    let attempts = &session.attempts;
    let context = &session.context;
    let mut needs_user = false;
    loop {
        let backoff = match failed_attempts.checked_sub(1) {
            Some(failures) => backoff_ms(FIRST_RECONNECT_MS, failures, Math::random()),
            None => 0.0,
        };
        let hurried = Box::pin(async {
            context
                .changes
                .until(|| attempts.waiting_calls.get() > 0)
                .await;
            js::sleep(backoff.min(HURRIED_RECONNECT_MS)).await;
        });
        // Nobody is asked to sign in a second time until the app makes a call.
        js::within(if needs_user { f64::INFINITY } else { backoff }, hurried).await;
        *failed_attempts += 1;
        let call = session
            .calls
            .admit_own("Reconnecting", context.options.timeout_ms);
        let Err(failure) = establish(session, &call).await else {
            return;
        };
        needs_user = failure.symptoms().needs_sign_in();
        let weight = if needs_user { ATTEMPTS_PER_CALL } else { 1 };
        attempts.failures.set(attempts.failures.get() + weight);
        attempts.last_error.replace(Some(failure.error.clone()));
        attempts.ended.notify();
        context.warn(failure.error);
        // Lets the calls that gave up leave before they are counted again.
        js::sleep(1.0).await;
    }
}

/// Rejects every call now, and returns the wait until all is released.
pub fn close(session: &Rc<Session>, closing: Closing) -> Boxed<'static, ()> {
    begin_closing(
        session,
        &error!(Closed, "The client was closed while this call was pending."),
        closing,
    );
    let session = session.clone();
    Box::pin(async move {
        let is_closed = || session.link().is_none_or(|link| link.is_closed());
        session.context.changes.until(is_closed).await;
        session.calls.until_transports_closed().await;
    })
}

fn begin_closing(session: &Rc<Session>, reason: &Error, closing: Closing) {
    if session.context.is_closed() {
        return;
    }
    session.context.mark_closed();
    session.calls.interrupt_all(reason);
    session.drop_candidate();
    session.set_status(Status::Closed);
    let session = session.clone();
    js::spawn(async move {
        session.calls.finish_cleanups().await;
        if let Some(link) = session.link() {
            link.close(&error!(Closed, "The client is closed."), closing);
        }
        session.calls.until_transports_closed().await;
        session.context.release();
        // Its cause may be a value of the app's, which may name the client.
        session.attempts.last_error.take();
    });
}
