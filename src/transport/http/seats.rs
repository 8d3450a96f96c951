//! Sharing out a browser's six HTTP/1.1 connections to an origin, so that streams never starve calls.

use super::Endpoint;
use crate::array;
use crate::js::{self, AbortOnDrop, Changes, JsValue, Json, Table};

/// One of the six stays free, for answering what the server asks in the middle of a call.
const SEATS_IN_ALL: usize = 5;

thread_local! {
    /// The origin of each seat that is taken, and its number if it holds a stream.
    static TAKEN: Table<(JsValue, Option<u32>)> = const { Table::new() };
    static FREED: &'static Changes = Box::leak(Box::default());
}

/// The right to hold a connection open, until this is dropped.
#[derive(Default)]
pub struct Seat {
    id: Option<u32>,
    /// Other tabs share the six connections, and see this Web Lock.
    lock: Option<AbortOnDrop>,
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            TAKEN.with(|taken| taken.remove(id));
            FREED.with(|freed| freed.notify());
        }
    }
}

impl Endpoint {
    /// `None` if all are taken. `spare` is how many may be used beyond `maxStreamsPerOrigin`.
    pub async fn take_stream_seat(&self, spare: f64) -> Option<Seat> {
        if js::page_origin().is_none() || self.http_version().matches("^h[23]") {
            return Some(Seat::default());
        }
        let origin = self.url.get("origin");
        for number in 0..(self.app.limits.streams_per_origin + spare) as u32 {
            if TAKEN
                .with(|taken| taken.find(&|seat| seat.1 == Some(number) && seat.0.same(&origin)))
                .is_none()
            {
                let mut seat = take(&origin, Some(number));
                seat.lock =
                    js::try_lock(&js::text!("mcp-wasm-client stream {} {}", number, origin)).await;
                if seat.lock.is_some() {
                    return Some(seat);
                }
            }
        }
        None
    }

    /// Waits for room for a call whose reply stays open until the client has POSTed an answer.
    pub async fn take_call_seat(&self) -> Seat {
        if js::page_origin().is_none() || !self.http_version().matches("^http/1") {
            return Seat::default();
        }
        let origin = self.url.get("origin");
        let in_use =
            || TAKEN.with(|taken| taken.values().filter(|seat| seat.0.same(&origin)).count());
        let streams = self.app.limits.streams_per_origin;
        FREED
            .with(|freed| *freed)
            .until(|| in_use() < SEATS_IN_ALL || streams >= SEATS_IN_ALL as f64)
            .await;
        take(&origin, None)
    }

    /// Empty if unknown: across origins a browser tells only with `Timing-Allow-Origin`.
    fn http_version(&self) -> JsValue {
        if self.url.get("protocol").is("http:") {
            return crate::js::untyped::literal("http/1.1").clone();
        }
        js::global("performance")
            .ask("getEntriesByName", array![self.url.get("href")])
            .at(0)
            .get("nextHopProtocol")
    }
}

fn take(origin: &JsValue, number: Option<u32>) -> Seat {
    Seat {
        id: Some(TAKEN.with(|taken| taken.insert((origin.clone(), number)))),
        lock: None,
    }
}
