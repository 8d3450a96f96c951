//! Sharing out a browser's connections.
//!
//! It has six HTTP/1.1 connections to an origin, so streams must not starve calls. It queues further
//! requests unseen, and fails them once a page has a few thousand open. So calls wait their turn here, where
//! their clocks stand still.

use super::remote::Remote;
use crate::js::{
    self, Boxed, Changes, JsString, Payload, Table, WaitingLine, error, on_drop, text,
};
use crate::transport::interface::{ConnectionUse, Reservation};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

const CONNECTIONS_PER_ORIGIN: u32 = 6;
/// One of the six stays free, for answering what the server asks in the middle of a call.
const HELD_PER_ORIGIN: usize = 5;
/// Each origin has its own queue, so that a server which hangs holds up no other.
const CALLS_PER_ORIGIN: u32 = 256;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = performance, js_name = getEntriesByName)]
    fn timing_entries(url: &JsString) -> Result<Payload, JsValue>;
}

/// The page's connections to one origin.
struct OriginSlots {
    origin: JsString,
    /// Those that may be held for long: the number of a stream, or `None` for a call.
    held: Table<Option<u32>>,
    freed: Changes,
    calls: Rc<WaitingLine>,
    /// Under HTTP/1.1, every call and stream has a place here.
    connections: Rc<WaitingLine>,
}

thread_local! {
    static ORIGINS: Table<&'static OriginSlots> = const { Table::new() };
}

impl OriginSlots {
    fn of(remote: &Remote) -> &'static Self {
        let origin = remote.first_hop.origin();
        ORIGINS.with(|all| {
            let known = all.values().find(|slots| js::same(&slots.origin, &origin));
            known.unwrap_or_else(|| {
                let slots = Box::leak(Box::new(Self {
                    origin,
                    held: Table::new(),
                    freed: Changes::default(),
                    calls: WaitingLine::new(CALLS_PER_ORIGIN),
                    connections: WaitingLine::new(CONNECTIONS_PER_ORIGIN),
                }));
                all.insert(slots);
                slots
            })
        })
    }

    fn hold(&'static self, stream: Option<u32>) -> impl Drop {
        let id = self.held.insert(stream);
        on_drop(move || {
            self.held.remove(id);
            self.freed.notify();
        })
    }
}

/// Whether a page has so few connections to this server that a client should keep to one stream.
pub fn streams_are_rationed(remote: &Remote) -> bool {
    remote.is_in_browser && !js::matches(&http_version(remote), "^h[23]")
}

/// [`Transport::reserve`](crate::transport::Transport::reserve) over HTTP.
pub fn reserve(
    remote: &Remote,
    purpose: ConnectionUse,
) -> Option<Boxed<'_, js::Result<Reservation>>> {
    if !remote.is_in_browser {
        return None;
    }
    Some(Box::pin(async move {
        if purpose != ConnectionUse::Stream {
            return Ok(for_call(remote, purpose).await);
        }
        let template = "The browser has no connection to spare for a stream to {} (limits.maxStreamsPerOrigin).";
        let reservation = for_stream(remote, 0.0).await;
        reservation.ok_or_else(|| error!(Limit, template, remote.label()))
    }))
}

/// `None` if all are taken. `spare` is how many may be used beyond `maxStreamsPerOrigin`.
pub async fn for_stream(remote: &Remote, spare: f64) -> Option<Reservation> {
    if !streams_are_rationed(remote) {
        return Some(Box::new(()) as Reservation);
    }
    let slots = OriginSlots::of(remote);
    for number in 0..(remote.context.options.limits.streams_per_origin + spare) as u32 {
        if slots.held.find(&|held| *held == Some(number)).is_some() {
            continue;
        }
        let held = slots.hold(Some(number));
        // Other tabs share the six connections, and see this Web Lock.
        let lock = js::try_lock(&text!("mcp-wasm-client stream {} {}", number, slots.origin)).await;
        if lock.is_some() {
            // It does not wait for its turn, which may be behind thousands of calls.
            let connection = (number < HELD_PER_ORIGIN as u32).then(|| slots.connections.join());
            return Some(Box::new((held, lock, connection)));
        }
    }
    None
}

/// Waits for a call's turn.
async fn for_call(remote: &Remote, purpose: ConnectionUse) -> Reservation {
    let slots = OriginSlots::of(remote);
    let place = slots.calls.join();
    place.until_served().await;

    let has_room = remote.context.options.limits.streams_per_origin >= HELD_PER_ORIGIN as f64;
    if purpose == ConnectionUse::BriefPost
        || has_room
        || !js::matches(&http_version(remote), "^http/1")
    {
        return Box::new(place);
    }
    let mut held = None;
    if purpose == ConnectionUse::CallWithCallbacks {
        slots
            .freed
            .until(|| slots.held.len() < HELD_PER_ORIGIN)
            .await;
        held = Some(slots.hold(None));
    }
    let connection = slots.connections.join();
    connection.until_served().await;
    Box::new((place, held, connection))
}

/// Absent if unknown: across origins a browser tells only with `Timing-Allow-Origin`.
fn http_version(remote: &Remote) -> Payload {
    if js::matches(&remote.first_hop.protocol(), "^http:") {
        return Payload::of(&"http/1.1");
    }
    let entries = timing_entries(&remote.first_hop.href()).unwrap_or_default();
    entries.at(0).get("nextHopProtocol")
}
