//! Noticing a link that has died without a word. `rules/probing.rs` decides what the probes show.

use super::rules::probing::{EarlierCalls, Echo, Health, Probes};
use super::send::send_once;
use super::settings::ping_request;
use super::state::Session;
use crate::error::Kind;
use crate::events::Status;
use crate::js::{self, error, object};
use crate::protocol::view::CapabilitiesView;
use crate::protocol::{Request, method};
use crate::rpc::{Call, Contact, Link};
use crate::transport::{Closing, SignIn};
use js_sys::Math;
use std::rc::Rc;

/// Whether the link holds anything open that could die unnoticed. A reply that a timeout will end does not count.
pub fn is_standing(session: &Session, link: &Link) -> bool {
    !link.wiring.is_connectionless()
        || session.watches.main.is_open.get()
        || link.had_endless_call.get()
}

/// Resolves once it has retired the link.
pub async fn monitor(session: &Session, link: &Rc<Link>) {
    let changes = &session.context.changes;
    while link.lost().is_none() {
        if link.contact.get() == Contact::Heard {
            link.contact.set(Contact::Quiet);
        }
        let period = async {
            changes.until(|| is_standing(session, link)).await;
            js::sleep_in_background(session.context.options.keep_alive_ms).await;
        };
        js::first(changes.until(|| link.is_suspect()), period).await;
        link.had_endless_call.set(link.has_call(&Call::is_endless));
        if link.is_suspect() || link.contact.get() != Contact::Heard && is_standing(session, link) {
            js::out_of_line(examine(session, link)).await;
        }
    }
}

/// Probes until the server is heard or the link is given up.
async fn examine(session: &Session, link: &Rc<Link>) {
    let options = &session.context.options;
    let can_reopen = session.source.can_reopen();
    let mut probes = Probes::new(options.timeout_ms, options.keep_alive_ms, can_reopen);
    let first_probe = session.calls.running.next_id();
    let until_heard = || session.context.changes.until(|| !link.is_suspect());
    link.contact.set(Contact::Suspect);
    loop {
        let heard = async {
            until_heard().await;
            Echo::Heard
        };
        let echo = js::first(heard, probe(session, link, &probes)).await;
        let earlier = earlier_calls(session, link, first_probe);
        match probes.after(echo, earlier, Math::random()) {
            Health::Alive => break,
            Health::Unsure => {}
            Health::Dead => return give_up(link),
            Health::Down { wait_ms } => {
                session.set_status(Status::Reconnecting);
                js::unless(js::sleep_in_background(wait_ms), until_heard()).await;
            }
        }
    }
    link.contact.set(Contact::Quiet);
    if session.status() == Status::Reconnecting && link.lost().is_none() {
        session.set_status(Status::Connected);
        session.note_gap(link);
    }
}

fn earlier_calls(session: &Session, link: &Link, first_probe: u32) -> EarlierCalls {
    let is_earlier = |call: &Call| (1..first_probe).contains(&call.id);
    // The calls may have taken all of a browser's connections, so that no probe has left.
    let may_block_probes = link.wiring.is_connectionless() && session.source.is_rationed();
    // Replacing a local process would kill it in the middle of its work.
    let may_be_process = !session.source.is_url() && !link.wiring.carries_headers();
    if !link.has_call(&is_earlier) {
        match may_be_process && link.owes_answer() {
            true => EarlierCalls::Endless,
            false => EarlierCalls::None,
        }
    } else if may_block_probes || link.has_call(&|call| is_earlier(call) && !call.is_endless()) {
        EarlierCalls::Timed
    } else {
        EarlierCalls::Endless
    }
}

fn give_up(link: &Link) {
    let reason = error!(Network, "The server stopped answering, even to pings.");
    // Over Streamable HTTP, a link that is only retired leaves its calls to their timeouts.
    if link.has_call(&Call::is_endless) {
        let advice = "If a tool blocks it for that long, give the call a finite timeout.";
        link.close(&reason.noting(js::literal(advice)), Closing::EndSession);
    }
    link.retire(&reason);
}

async fn probe(session: &Session, link: &Rc<Link>, probes: &Probes) -> Echo {
    // Some servers ignore what they do not know, pings included.
    let has_tools = link
        .facts()
        .is_some_and(|facts| CapabilitiesView(&facts.capabilities).tools().is_present());
    let request = match probes.count() == 1 && has_tools {
        true => Request::new(&method::LIST_TOOLS, object! {}),
        false => ping_request(link.is_stateless()),
    };
    let call = session.calls.admit_own("ping", probes.timeout_ms);
    call.sign_in.set(SignIn::Never);
    let ask = Box::pin(async {
        Ok(match send_once(session, link, &call, &request).await {
            Err(failure) if session.renew_if_ended(link, &failure) => Echo::Heard,
            // A server that asks the client to wait is there.
            Err(failure)
                if failure.symptoms().is_outage() && failure.error.status() != Some(429) =>
            {
                Echo::Unreachable
            }
            Err(failure) if failure.symptoms().may_be_outage() => Echo::ErrorPage,
            Err(failure) if failure.error.is(Kind::Closed) => Echo::Unreachable,
            _ => Echo::Heard,
        })
    });
    session.calls.run(&call, ask).await.unwrap_or(Echo::Silence)
}
