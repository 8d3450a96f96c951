//! The reply to one POSTed request, resumed if it breaks off and can be.

use super::stream::{Cursor, Listener, is_event_stream};
use super::{Endpoint, Streamable, refusal};
use crate::error;
use crate::js::{self, Body, Deadline, Error, JsValue, Json};
use crate::transport::{Fate, Frame, Outcome, too_large};
use crate::wire::{EventType, backoff_ms};
use std::cell::OnceCell;

/// Attempts in a row that may fail to reopen the stream.
const MOST_FAILED_RESUMES: u32 = 5;
const FIRST_RESUME_MS: f64 = 60.0;
const LONGEST_RESUME_MS: f64 = 1000.0;

/// Reading a reply to its end lets the connection be used again; past this, it is hung up on.
const DRAIN_MS: f64 = 100.0;

pub struct Reply<'a> {
    transport: &'a Streamable,
    id: u32,
    deadline: &'a Deadline,
    /// Why the stream is not worth reading on.
    fault: OnceCell<Error>,
}

impl<'a> Reply<'a> {
    pub fn new(transport: &'a Streamable, id: u32, deadline: &'a Deadline) -> Self {
        Self {
            transport,
            id,
            deadline,
            fault: OnceCell::new(),
        }
    }

    pub async fn read(&self, body: Body) -> Outcome<()> {
        if is_event_stream(&body) {
            js::out_of_line(self.read_stream(body)).await
        } else {
            self.read_json(body).await
        }
    }

    /// The content type is not trusted: servers label JSON in many ways.
    async fn read_json(&self, mut body: Body) -> Outcome<()> {
        let (endpoint, mailbox) = (&self.transport.endpoint, &self.transport.mailbox);
        let patience = if refusal::is_html(&body) {
            refusal::BODY_PATIENCE_MS
        } else {
            f64::INFINITY
        };
        let fate = match js::within(patience, self.parse(&mut body))
            .await
            .transpose()?
        {
            Some(Ok(message)) => {
                mailbox.deliver(Ok(message), Some(self.id));
                Fate::Final
            }
            // A proxy may end a reply cleanly although the server behind it broke off.
            Some(Err(text)) if text.matches(r"^\s*[{\[]") => Fate::Lost,
            _ => Fate::Final,
        };
        if mailbox.awaits(self.id) {
            Err(fate.with(refusal::not_mcp(endpoint, &body)))
        } else {
            Ok(())
        }
    }

    /// The body as JSON, or else its text.
    async fn parse(&self, body: &mut Body) -> Outcome<Result<JsValue, JsValue>> {
        let endpoint = &self.transport.endpoint;
        let max_bytes = endpoint.app.limits.message_bytes;
        if let Some(message) = body
            .json_at_once(max_bytes)
            .await
            .map_err(|_| endpoint.cut_off())?
        {
            return Ok(Ok(message));
        }
        let text = body.text(max_bytes, &|| self.deadline.restart()).await;
        let text = text
            .map_err(|_| endpoint.cut_off())?
            .ok_or_else(|| too_large(max_bytes))?;
        Ok(js::parse_json(&text).map_err(|_| text))
    }

    async fn read_stream(&self, mut body: Body) -> Outcome<()> {
        let Streamable {
            endpoint,
            headers,
            version,
            ..
        } = self.transport;
        let mut cursor = Cursor::default();
        let mut fruitless = 0;
        loop {
            let resumed_from = cursor.last_id().unwrap_or_default();
            let ended = endpoint.read_events(&mut body, &mut cursor, self).await;
            if let Some(error) = self.fault.get() {
                return Err(error.clone().into());
            }
            let Err(cut) = ended else {
                endpoint.drain(body);
                return Ok(());
            };
            let Some(last_id) = cursor
                .last_id()
                .filter(|_| !version.get().is_some_and(|v| v.is_stateless()))
            else {
                return Err(cut);
            };
            fruitless = if last_id.same(&resumed_from) {
                fruitless + 1
            } else {
                0
            };
            // A server that asks to be polled may have nothing new for a while; the timeout bounds that.
            let mut failures = if cursor.retry_ms().is_some() {
                0
            } else {
                fruitless
            };
            body = loop {
                if failures >= MOST_FAILED_RESUMES {
                    return Err(cut);
                }
                let backoff = backoff_ms(
                    FIRST_RESUME_MS,
                    failures.max(fruitless),
                    js_sys::Math::random(),
                );
                js::sleep(
                    cursor
                        .retry_ms()
                        .unwrap_or(0.0)
                        .max(backoff.min(LONGEST_RESUME_MS)),
                )
                .await;
                match endpoint
                    .open_stream(headers, &cursor, self.deadline, true)
                    .await
                {
                    Ok(body) => break body,
                    Err(failure)
                        if matches!(failure.fate, Fate::Final | Fate::Blocked | Fate::Expired)
                            && failure.error.status_or_zero() != 409 =>
                    {
                        return Err(Fate::Lost.with(cut.error.with("cause", &failure.error)));
                    }
                    Err(_) => failures += 1,
                }
            };
        }
    }
}

impl Listener for Reply<'_> {
    fn frame(&self, frame: Frame) {
        match frame {
            Ok((EventType::Message, text)) => {
                self.transport.mailbox.deliver_text(&text, Some(self.id))
            }
            // An HTTP+SSE server that opens its stream whatever the verb.
            Ok((EventType::Endpoint, _)) if self.transport.version.get().is_none() => {
                _ = self.fault.set(
                    error!(
                        Protocol,
                        "The server answered a POST with an HTTP+SSE stream."
                    )
                    .with("status", &200),
                );
            }
            Ok(_) => {}
            Err(error) => _ = self.fault.set(error.with("data", &JsValue::UNDEFINED)),
        }
    }

    fn active(&self) {
        self.deadline.restart();
    }

    fn has_enough(&self) -> bool {
        self.fault.get().is_some() || !self.transport.mailbox.awaits(self.id)
    }

    fn is_shared(&self) -> bool {
        false
    }
}

impl Endpoint {
    pub(super) fn drain(&self, mut body: Body) {
        let app = self.app.clone();
        js::spawn(Box::pin(async move {
            let read = Box::pin(async { while let Ok(Some(_)) = body.chunk().await {} });
            js::within(DRAIN_MS, js::first(app.until_closed(), read)).await;
        }));
    }
}
