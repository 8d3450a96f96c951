//! A stream through the browser's `EventSource`, for when no header is needed.

use crate::js::{JsString, Payload};
use crate::wire::EventType;
use futures_util::Stream;
use gloo_net::eventsource::State;
use gloo_net::eventsource::futures::{self, EventSourceBuilder, EventSourceSubscription};
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;
use wasm_bindgen::JsCast;

/// In the order in which they happen.
const EVENTS: [&str; 4] = ["open", "endpoint", "message", "error"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceEnding {
    /// `EventSource` gives no reason.
    Refused,
    /// It was open until now, and will reconnect by itself unless it is dropped.
    CutOff,
    /// It could not connect, or was cut off again before it was read.
    Failing,
}

pub struct EventSource {
    source: futures::EventSource,
    subscriptions: Vec<EventSourceSubscription>,
    /// Empty if no event has had an id.
    pub last_id: String,
}

impl EventSource {
    pub fn open(url: &JsString, with_cookies: bool) -> Option<Self> {
        let builder = EventSourceBuilder::new().with_credentials(with_cookies);
        let mut source = builder.build(&url.as_string()?).ok()?;
        let subscribe = |name| source.subscribe(name).ok();
        Some(Self {
            subscriptions: EVENTS.into_iter().filter_map(subscribe).collect(),
            source,
            last_id: String::new(),
        })
    }

    /// Reads until the connection ends, so that the gap is noticed.
    pub async fn follow(
        &mut self,
        on_open: &dyn Fn(),
        on_event: &dyn Fn(EventType, JsString),
    ) -> SourceEnding {
        let mut has_waited = false;
        let mut has_opened = false;
        poll_fn(|context| {
            for subscription in &mut self.subscriptions {
                while let Poll::Ready(Some(Ok((name, event)))) =
                    Pin::new(&mut *subscription).poll_next(context)
                {
                    let data = event.data().unchecked_into::<Payload>().text();
                    match (name.as_str(), data) {
                        ("open", _) => {
                            has_opened = true;
                            on_open();
                        }
                        ("endpoint", Some(data)) => on_event(EventType::Endpoint, data),
                        ("message", Some(data)) => {
                            self.last_id = event.last_event_id();
                            on_event(EventType::Message, data);
                        }
                        // The server named an event "error".
                        (_, Some(_)) => {}
                        _ if self.source.state() == State::Closed => {
                            return Poll::Ready(SourceEnding::Refused);
                        }
                        _ if has_opened && has_waited => return Poll::Ready(SourceEnding::CutOff),
                        _ => return Poll::Ready(SourceEnding::Failing),
                    }
                }
            }
            has_waited = true;
            Poll::Pending
        })
        .await
    }
}
