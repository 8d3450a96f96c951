//! A stream through the browser's `EventSource`, for when no header is needed.

use crate::js::{JsString, JsValue, Payload};
use crate::wire::EventType;
use futures_core::Stream;
use gloo_net::eventsource::State;
use gloo_net::eventsource::futures::EventSourceBuilder;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;
use wasm_bindgen::JsCast;

/// In the order in which they happen. Any error ends the stream: left alone, `EventSource` would
/// reconnect by itself, and the gap would go unnoticed.
const EVENTS: [&str; 4] = ["open", "endpoint", "message", "error"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceEnding {
    /// `EventSource` gives no reason.
    Refused,
    CutOff,
}

pub async fn follow(
    url: &JsString,
    with_cookies: bool,
    on_open: &dyn Fn(),
    on_event: &dyn Fn(EventType, JsString),
) -> SourceEnding {
    let builder = EventSourceBuilder::new().with_credentials(with_cookies);
    let Ok(mut source) = builder.build(&url.as_string().unwrap_or_default()) else {
        return SourceEnding::Refused;
    };
    let mut subscriptions = Vec::new();
    for name in EVENTS {
        subscriptions.extend(source.subscribe(name).ok());
    }
    poll_fn(|context| {
        for subscription in &mut subscriptions {
            while let Poll::Ready(Some(Ok((name, event)))) =
                Pin::new(&mut *subscription).poll_next(context)
            {
                let data = JsValue::from(event).unchecked_into::<Payload>().get("data");
                match (name.as_str(), data.text()) {
                    ("open", _) => on_open(),
                    ("endpoint", Some(data)) => on_event(EventType::Endpoint, data),
                    ("message", Some(data)) => on_event(EventType::Message, data),
                    // The server named an event "error".
                    (_, Some(_)) => {}
                    _ if source.state() == State::Closed => {
                        return Poll::Ready(SourceEnding::Refused);
                    }
                    _ => return Poll::Ready(SourceEnding::CutOff),
                }
            }
        }
        Poll::Pending
    })
    .await
}
