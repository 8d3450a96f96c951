//! Reading server-sent events.

use super::endpoint::{Endpoint, HttpRequest};
use super::{event_source, refusal};
use crate::js::{self, Body, Boxed, Deadline, JsValue, Json, ToJs};
use crate::transport::{Failure, Fate, Frame, Framer, Outcome};
use crate::wire::{EventType, Sse, header};
use crate::{error, object};

/// How far a stream has been read, for resuming it.
#[derive(Default)]
pub struct Cursor(Sse);

impl Cursor {
    /// The wait that the server asked for before a reconnection.
    pub fn retry_ms(&self) -> Option<f64> {
        self.0.retry_ms.map(f64::from)
    }

    pub fn forget_id(&mut self) {
        self.0.last_id.clear();
    }

    pub(super) fn last_id(&self) -> Option<JsValue> {
        (!self.0.last_id.is_empty()).then(|| header::byte_string(&self.0.last_id).to_js())
    }
}

pub(super) trait Listener {
    fn opened(&self) {}
    fn frame(&self, frame: Frame);
    /// Bytes of a message arrived, rather than only comments.
    fn active(&self) {}
    /// Checked after each chunk.
    fn has_enough(&self) -> bool {
        false
    }
    /// Whether the stream carries the answers to several calls.
    fn is_shared(&self) -> bool {
        true
    }
}

pub(super) fn is_event_stream(body: &Body) -> bool {
    refusal::content_type(body).matches("^text/event-stream")
}

impl Endpoint {
    /// Reads until the listener has enough, or fails because the stream ended first.
    pub(super) fn read_events<'a>(
        &'a self,
        body: &'a mut Body,
        cursor: &'a mut Cursor,
        listener: &'a dyn Listener,
    ) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            cursor.0.reconnect();
            let mut framer = Framer::new(self.app.limits.message_bytes, listener.is_shared());
            let ended_cleanly = loop {
                let chunk = match body.chunk().await {
                    Ok(Some(chunk)) => chunk,
                    end => break end.is_ok(),
                };
                let mut is_active = false;
                framer.push(&mut cursor.0, &chunk, &mut |frame| {
                    is_active |= matches!(frame, Ok((EventType::Message, _)));
                    listener.frame(frame);
                });
                if listener.has_enough() {
                    return Ok(());
                } else if is_active || framer.is_midway() {
                    listener.active();
                }
            };
            // Some servers leave out the last blank line. Whole JSON shows that nothing else is missing.
            if ended_cleanly && framer.is_midway() && !listener.is_shared() {
                framer.end(EventType::Message, &mut |frame| {
                    if frame
                        .as_ref()
                        .is_ok_and(|(_, text)| js::parse_json(text).is_ok())
                    {
                        listener.frame(frame);
                    }
                });
            }
            if listener.has_enough() {
                Ok(())
            } else {
                Err(self.cut_off())
            }
        })
    }

    pub(super) fn cut_off(&self) -> Failure {
        Fate::Lost.with(error!(
            Network,
            "The connection to {} ended before its reply did.",
            js::describe_url(&self.url)
        ))
    }

    /// Opens a stream with a GET, after the cursor if that has an id.
    pub(super) fn open_stream<'a>(
        &'a self,
        headers: &JsValue,
        cursor: &Cursor,
        deadline: &'a Deadline,
        interactive: bool,
    ) -> Boxed<'a, Outcome<Body>> {
        let resume = cursor.last_id().unwrap_or_default();
        let headers =
            headers.merged(&object! { "accept" => "text/event-stream", "last-event-id" => resume });
        Box::pin(async move {
            let request = HttpRequest {
                verb: "GET",
                url: None,
                headers,
                body: JsValue::UNDEFINED,
                deadline,
                interactive,
            };
            let body = self.request(&request).await?;
            if is_event_stream(&body) {
                Ok(body)
            } else {
                Err(refusal::not_mcp(self, &body).into())
            }
        })
    }

    /// Opens a long-lived stream and reads it to its end.
    pub(super) fn follow<'a>(
        &'a self,
        headers: JsValue,
        cursor: &'a mut Cursor,
        deadline: &'a Deadline,
        interactive: bool,
        listener: &'a dyn Listener,
    ) -> Boxed<'a, Outcome<()>> {
        let needs_fetch = self.has_credentials()
            || self.app.has("fetch")
            || self.app.options.get("credentials").is("omit")
            || headers.keys().next().is_some()
            || !js::global("EventSource").is_function();
        Box::pin(async move {
            if !needs_fetch && let Some(failure) = event_source::follow(self, listener).await {
                return Err(failure);
            }
            let mut body = self
                .open_stream(&headers, cursor, deadline, interactive)
                .await?;
            listener.opened();
            self.read_events(&mut body, cursor, listener).await
        })
    }
}
