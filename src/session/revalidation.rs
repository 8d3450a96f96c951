//! Checking that a server without sessions is still the one that was met. Nothing else shows that it was replaced.

use super::handshake;
use super::state::Session;
use crate::js::{self, error, on_drop};
use crate::rpc::Link;
use crate::transport::SignIn;

/// The check waits for a pause this long in the app's calls, so that it delays none of the first.
const IDLE_MS: f64 = 500.0;
const MOST_POSTPONEMENTS: u32 = 5;

/// Resolves once it has retired the link.
pub async fn monitor(session: &Session, link: &Link) {
    let changes = &session.context.changes;
    loop {
        changes.until(|| session.is_handshake_stale.get()).await;
        until_idle(session).await;
        session.is_handshake_stale.set(false);
        if js::out_of_line(has_changed(session, link)).await {
            return link.retire(&error!(Closed, "The server was replaced."));
        }
    }
}

async fn until_idle(session: &Session) {
    let calls = &session.calls.running;
    for _ in 0..MOST_POSTPONEMENTS {
        let next_id = calls.next_id();
        js::sleep_in_background(IDLE_MS).await;
        if calls.is_empty() && calls.next_id() == next_id {
            return;
        }
    }
}

/// A server that cannot be reached is left for the app's calls to meet.
async fn has_changed(session: &Session, link: &Link) -> bool {
    let call = session
        .calls
        .admit_own("", session.context.options.timeout_ms);
    call.sign_in.set(SignIn::Never);
    let compare = Box::pin(async {
        let _discard = on_drop(|| session.drop_candidate());
        let fresh = handshake::negotiate(session, &call).await?;
        let is_same = fresh.meets_same_server_as(link) && fresh.transport.session_id().is_none();
        Ok(!is_same)
    });
    session.calls.run(&call, compare).await.unwrap_or(false)
}
