//! When a server is started. Each attempt is one task, which lasts until another takes its place.

use super::attempt::ConnectAttempt;
use super::connection::{ConnectionPhase, ServerConnection};
use super::live::LiveServer;
use super::record::HostedServer;
use super::restore::{claim_snapshot, restore};
use super::sign_in::SignInWatch;
use crate::host::client::ListKind;
use crate::host::connector::ClientSetup;
use crate::host::rules::recovery::{ServerStatus, SignInNews, SignInStep, after_sign_in_news};
use crate::host::server_config::ServerAddress;
use crate::js::{error, first, object, sleep_in_background};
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
        return server.set_status(ServerStatus::Disabled, None);
    }
    let previous = server.connection();
    server.end_connection(ConnectionPhase::Closing);
    let connection = Rc::<ServerConnection>::default();
    connection.is_reconnection.set(cause == StartCause::Afresh);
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
    };
    let added_in = previous.added_in.take();
    let task = Box::pin(run(Rc::new(attempt), cause, previous));
    match added_in.filter(|_| cause == StartCause::Needed) {
        Some(added_in) => added_in.spawn(server.context.counted(task)),
        None => server.context.spawn(task),
    }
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

async fn run(attempt: Rc<ConnectAttempt>, cause: StartCause, previous: Rc<ServerConnection>) {
    let server = &attempt.server;
    let setup = server.context.connector.setup(&server.name);
    let watch = setup
        .as_ref()
        .ok()
        .and_then(|setup| watch_sign_in(server, setup));
    let life = async {
        if cause == StartCause::Added {
            restore(server, &attempt.connection, watch.as_ref()).await;
        }
        let resume = match cause {
            StartCause::Added | StartCause::Needed => {
                claim_snapshot(server, &attempt.connection).await
            }
            StartCause::Afresh | StartCause::Retry { .. } => None,
        };
        attempt.serve(setup, resume, &previous).await;
        let replaced = server.changes.until(|| attempt.is_replaced());
        first(replaced, Box::pin(retry_when_due(&attempt))).await;
    };
    first(
        Box::pin(follow_sign_in(&attempt, watch.as_ref())),
        Box::pin(life),
    )
    .await;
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

fn watch_sign_in(server: &HostedServer, setup: &Rc<dyn ClientSetup>) -> Option<SignInWatch> {
    let ServerAddress::Url(url) = &server.config.address else {
        return None;
    };
    let watch = SignInWatch::new(setup, url);
    watch
        .map_err(|error| server.warn(error.blaming("auth provider")))
        .ok()?
}

/// Never ends. The provider is asked from this task, so in the async context of this host's user.
async fn follow_sign_in(attempt: &ConnectAttempt, watch: Option<&SignInWatch>) {
    let ConnectAttempt {
        server, connection, ..
    } = attempt;
    let Some(watch) = watch else {
        return pending().await;
    };
    connection.is_signed_in.set(watch.is_signed_in().await);
    loop {
        watch.next_announcement().await;
        let is_signed_in = watch.is_signed_in().await;
        let Some(announced) = is_signed_in else {
            continue;
        };
        let was_signed_in = connection.is_signed_in.replace(is_signed_in);
        if attempt.is_replaced() {
            continue;
        }
        let news = SignInNews {
            announced,
            is_signed_in,
            was_signed_in,
        };
        let live = LiveServer::of(server);
        match (
            after_sign_in_news(news, server.status(), live.is_some()),
            live,
        ) {
            (SignInStep::Connect, _) => start(server, StartCause::Afresh),
            (SignInStep::ListAgain, Some(live)) => {
                live.note_answer(None);
                for kind in ListKind::ALL {
                    live.note_change(kind);
                }
            }
            (SignInStep::ForgetUser, _) => server.forget_user(),
            (SignInStep::ForgetUserAndDisconnect, _) => sign_out(server, watch),
            (SignInStep::Ignore | SignInStep::ListAgain, _) => {}
        }
    }
}

/// A call that was sent may be about to sign in again, so it is left to end.
fn sign_out(server: &HostedServer, watch: &SignInWatch) {
    let has_calls = !server.connection().calls_in_flight.is_none();
    server.end_connection(if has_calls {
        ConnectionPhase::Draining
    } else {
        ConnectionPhase::Closing
    });
    server.withdraw_tools();
    server.forget_user();
    let data = object! { "signInNeeded" => true, "server" => watch.url };
    let error = error!(Auth, "The user is signed out of \"{}\".", server.name).with_data(data);
    server.set_status(ServerStatus::NeedsAuth, Some(error));
}
