//! When a server is started. Each attempt is one task, which lasts until another takes its place.

use super::asker::follow_asker;
use super::attempt::ConnectAttempt;
use super::connection::{ConnectionPhase, ServerConnection};
use super::live::LiveServer;
use super::record::HostedServer;
use super::restore::{claim_for_asker, restore};
use super::sessions::SessionHold;
use super::sign_in::SignInWatch;
use crate::host::client::ClientSnapshot;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::{AskerChange, SignedInAs};
use crate::host::server_config::ServerAddress;
use crate::js::{first, now, sleep_in_background};
use std::cell::Cell;
use std::future::pending;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum StartCause {
    /// It was added or switched on, so the stores are read first.
    Added,
    /// A call or a list needs a lazy server.
    Needed,
    /// Nothing is taken from the cache.
    Afresh,
    /// It stays `failed` unless this succeeds.
    Retry { earlier_failures: u32 },
}

/// Ends the server's connection and, unless the server is switched off, starts another.
pub fn start(server: &Rc<HostedServer>, cause: StartCause) {
    if server.is_disabled() {
        server.stop();
        server.dismiss_guests();
        return server.set_status(ServerStatus::Disabled, None);
    }
    let previous = server.connection();
    server.end_connection(ConnectionPhase::Closing);
    let connection = Rc::<ServerConnection>::default();
    connection.started_at.set(now());
    connection.is_reconnection.set(cause == StartCause::Afresh);
    connection.is_for_next_asker.set(previous.is_former());
    server.connection.replace(connection.clone());
    let earlier_failures = match cause {
        StartCause::Retry { earlier_failures } => earlier_failures,
        StartCause::Added | StartCause::Needed | StartCause::Afresh => {
            server.set_status(ServerStatus::Connecting, None);
            0
        }
    };
    if cause == StartCause::Added {
        server.context.restoring.begin();
    }
    let attempt = ConnectAttempt {
        server: server.clone(),
        connection,
        earlier_failures,
        retry_ms: Cell::new(None),
        session: SessionHold::default(),
    };
    let task = run(Rc::new(attempt), cause, previous);
    server.home().spawn(server.context.counted(task));
}

/// Starts a lazy server, and hurries one whose cached tools are on offer. Returns whether it is worth waiting for.
pub fn wake(server: &Rc<HostedServer>) -> bool {
    if server.connection().phase() == ConnectionPhase::Idle {
        start(server, StartCause::Needed);
    }
    let connection = server.connection();
    let is_expected = server.catalogue().is_some()
        || connection.is_reconnection.get()
        || matches!(server.config.address, ServerAddress::Functions(_));
    let is_coming = connection.is_connecting() && is_expected;
    if is_coming && !connection.is_wanted.replace(true) {
        server.changes.notify();
    }
    is_coming
}

/// Whether the server has left a former asker's connection, and is about to start one for the next.
pub fn is_changing_hands(server: &HostedServer) -> bool {
    let connection = server.connection();
    connection.is_former()
        && connection.has_ended()
        && server.status() == ServerStatus::Connecting
        && !server.is_guest()
        && !server.is_removed()
}

async fn run(attempt: Rc<ConnectAttempt>, cause: StartCause, previous: Rc<ServerConnection>) {
    let server = &attempt.server;
    let setup = match server.setup().filter(|_| server.is_guest()) {
        Some(chosen) => Ok(chosen),
        None => server.context.connector.setup(&server.name),
    };
    server.setup.replace(setup.clone().ok());
    let watch = SignInWatch::of(server);
    let life = async {
        if cause == StartCause::Added {
            restore(server, &attempt.connection).await;
        }
        claim_for_asker(server, &attempt.connection).await;
        let resume = match cause {
            StartCause::Added | StartCause::Needed => claim_snapshot(&attempt).await,
            StartCause::Afresh | StartCause::Retry { .. } => None,
        };
        attempt.serve(setup, resume, &previous).await;
        if !server.is_guest() {
            let replaced = server.changes.until(|| attempt.is_replaced());
            first(replaced, retry_when_due(&attempt)).await;
        }
    };
    let follow = first(
        follow_sign_ins(&attempt, watch.as_ref()),
        connect_for_next_asker(&attempt),
    );
    first(follow, life).await;
}

/// Spares the handshake of a server whose cached tools are on offer.
async fn claim_snapshot(attempt: &ConnectAttempt) -> Option<ClientSnapshot> {
    let server = &attempt.server;
    if !server.config.address.is_url()
        || !attempt.connection.is_connecting()
        || server.catalogue().is_none()
    {
        return None;
    }
    attempt.session.claim(&*server.cache()?).await
}

/// Never ends if there is to be no retry, so that the task stays to hear of a sign-in.
async fn retry_when_due(attempt: &ConnectAttempt) {
    sleep_in_background(attempt.retry_ms.get().unwrap_or(f64::INFINITY)).await;
    if attempt.server.status() != ServerStatus::Failed {
        return pending().await;
    }
    let earlier_failures = attempt.earlier_failures.saturating_add(1);
    start(&attempt.server, StartCause::Retry { earlier_failures });
}

/// Never ends.
async fn connect_for_next_asker(attempt: &ConnectAttempt) {
    let server = &attempt.server;
    let is_due = || !attempt.is_replaced() && is_changing_hands(server);
    server.changes.until(is_due).await;
    start(server, StartCause::Afresh);
    pending().await
}

/// Never ends. The provider is asked from this task, so in the async context of the server's own asker.
async fn follow_sign_ins(attempt: &ConnectAttempt, watch: Option<&SignInWatch>) {
    let server = &attempt.server;
    while let Some(watch) = watch {
        let announced = watch.next_news().await;
        if attempt.is_replaced() {
            break;
        }
        let change = match follow_asker(server).await {
            Ok(change) => change,
            // A store that fails says nothing of who is signed in. The next request asks again.
            Err(error) => {
                server.warn(error);
                continue;
            }
        };
        let is_renewed = match &server.scope().asker.account {
            Some(SignedInAs::SignIn(id)) => announced.contains(id),
            Some(SignedInAs::Token(_)) => true,
            None => false,
        };
        if change != Some(AskerChange::SignedIn) && !is_renewed || attempt.is_replaced() {
            continue;
        }
        // The client goes on, since one of its calls may be what signed in.
        if let Some(live) = LiveServer::of(server) {
            live.note_answer(None);
            live.note_server();
        } else if server.status() == ServerStatus::NeedsAuth && !server.is_guest() {
            start(server, StartCause::Afresh);
        }
    }
    pending().await
}
