//! A stream through the browser's `EventSource`, for when no header is needed.

use super::Endpoint;
use super::stream::Listener;
use crate::js::{JsValue, Json};
use crate::transport::Failure;
use crate::wire::EventType;
use futures_core::Stream;
use gloo_net::eventsource::State;
use gloo_net::eventsource::futures::EventSourceBuilder;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

/// In the order in which they happen. Any error ends the stream: left alone, `EventSource` would
/// reconnect by itself, and the gap would go unnoticed.
const EVENTS: [&str; 4] = ["open", "endpoint", "message", "error"];

/// `None` if the stream was refused, for which `EventSource` gives no reason.
pub async fn follow(endpoint: &Endpoint, listener: &dyn Listener) -> Option<Failure> {
    let url = endpoint.target.borrow().as_string().unwrap_or_default();
    let with_cookies = endpoint.app.options.get("credentials").is("include");
    let mut source = EventSourceBuilder::new()
        .with_credentials(with_cookies)
        .build(&url)
        .ok()?;
    let mut subscriptions = Vec::new();
    for name in EVENTS {
        subscriptions.extend(source.subscribe(name).ok());
    }
    poll_fn(|context| {
        for subscription in &mut subscriptions {
            while let Poll::Ready(Some(Ok((name, event)))) =
                Pin::new(&mut *subscription).poll_next(context)
            {
                let data = JsValue::from(event).get("data");
                match name.as_str() {
                    "open" => listener.opened(),
                    "endpoint" => listener.frame(Ok((EventType::Endpoint, data))),
                    "message" => listener.frame(Ok((EventType::Message, data))),
                    // The server named an event "error".
                    _ if data.is_string() => {}
                    _ if source.state() == State::Closed => return Poll::Ready(None),
                    _ => return Poll::Ready(Some(endpoint.cut_off())),
                }
            }
        }
        Poll::Pending
    })
    .await
}
