//! The reply to one POSTed request, resumed if it breaks off and can be.

use super::endpoint::Endpoint;
use super::events::{self, Chunk, EventSink};
use super::refusal;
use crate::js::http::{Headers, Response};
use crate::js::{self, Error, JsString, Payload, error};
use crate::transport::failure::{Delivery, Outcome};
use crate::transport::framer::{Frame, too_large};
use crate::transport::inbox::Inbox;
use crate::transport::interface::Sender;
use crate::transport::stream_position::StreamPosition;
use crate::version::Version;
use crate::wire::{EventType, backoff_ms};
use std::cell::OnceCell;

/// Attempts in a row that may fail to reopen the stream.
const MOST_FAILED_RESUMES: u32 = 5;
const FIRST_RESUME_MS: f64 = 60.0;
const LONGEST_RESUME_MS: f64 = 1000.0;

pub struct ReplyReader<'a> {
    pub endpoint: &'a Endpoint,
    pub inbox: &'a Inbox,
    pub sender: Sender<'a>,
    pub id: u32,
    /// `None` while negotiating.
    pub version: Option<Version>,
    /// What a GET that resumes the reply must carry.
    pub session_headers: Headers,
    /// A call's reply is alive while its message arrives. A notification stream is alive while its lines end.
    pub is_notification_stream: bool,
    /// Why the stream is not worth reading on.
    pub fault: OnceCell<Error>,
}

impl ReplyReader<'_> {
    pub async fn read(&self, response: Response) -> Outcome<()> {
        if events::is_event_stream(&response) {
            js::out_of_line(self.read_stream(response)).await
        } else {
            self.read_json(response).await
        }
    }

    /// The content type is not trusted: servers label JSON in many ways.
    async fn read_json(&self, mut response: Response) -> Outcome<()> {
        let patience = match refusal::is_html(&response) {
            true => refusal::BODY_PATIENCE_MS,
            false => f64::INFINITY,
        };
        let delivery = match js::within(patience, self.parse(&mut response))
            .await
            .transpose()?
        {
            Some(Ok(message)) => {
                self.inbox.deliver(Ok(message), Some(self.id));
                Delivery::Answered
            }
            // A proxy may end a reply cleanly although the server behind it broke off.
            Some(Err(text)) if js::matches(&text, r"^\s*[{\[]") => Delivery::Unknown,
            _ => Delivery::Answered,
        };
        match self.inbox.awaits(self.id) {
            true => Err(delivery.with(refusal::not_mcp(&self.endpoint.remote, &response))),
            false => Ok(()),
        }
    }

    /// The body as JSON, or else its text.
    async fn parse(&self, response: &mut Response) -> Outcome<Result<Payload, JsString>> {
        let remote = &self.endpoint.remote;
        let max_bytes = remote.context.options.limits.message_bytes;
        let cut_off = |thrown| remote.cut_off(Some(thrown));
        let at_once = response.json_at_once(max_bytes).await;
        if let Some(message) = at_once.map_err(cut_off)? {
            return Ok(Ok(message));
        }
        let text = response
            .text(max_bytes, &|| self.sender.deadline.restart())
            .await;
        let text = text.map_err(cut_off)?;
        let text = text.ok_or_else(|| too_large(max_bytes))?;
        Ok(Payload::parse(&text).map_err(|_| text))
    }

    async fn read_stream(&self, mut response: Response) -> Outcome<()> {
        let mut position = StreamPosition::default();
        let mut resumption = Resumption::default();
        loop {
            let resumed_from = position.scanner.last_id.clone();
            let ended = events::read(self.endpoint, &mut response, &mut position, self).await;
            if let Some(error) = self.fault.get() {
                return Err(error.clone().into());
            }
            let Err(cut) = ended else {
                self.endpoint.drain(response);
                return Ok(());
            };
            if !position.has_id() || self.version.is_some_and(Version::is_stateless) {
                return Err(cut);
            }
            resumption.stream_ended(
                position.scanner.last_id != resumed_from,
                position.retry_ms(),
            );
            response = loop {
                let Some(wait_ms) =
                    resumption.next_wait_ms(position.retry_ms(), js_sys::Math::random())
                else {
                    return Err(cut);
                };
                js::sleep(wait_ms).await;
                match events::open(self.endpoint, &self.session_headers, &position, self.sender)
                    .await
                {
                    Ok(response) => break response,
                    Err(failure) if is_passing(failure.delivery, failure.error.status()) => {}
                    Err(failure) => {
                        return Err(Delivery::Unknown.with(cut.error.with_cause(&failure.error)));
                    }
                }
            };
        }
    }
}

/// Whether a GET that failed in this way may work in a moment. 409 says that the old one still seems open.
fn is_passing(delivery: Delivery, status: Option<u16>) -> bool {
    matches!(
        delivery,
        Delivery::Unknown | Delivery::NeverSent | Delivery::Busy { .. }
    ) || status == Some(409)
}

/// When to try to resume a reply, and when to give up.
#[derive(Default)]
struct Resumption {
    /// Streams in a row that brought no new event.
    fruitless: u32,
    failures: u32,
}

impl Resumption {
    fn stream_ended(&mut self, has_advanced: bool, retry_ms: Option<f64>) {
        self.fruitless = if has_advanced { 0 } else { self.fruitless + 1 };
        // A server that asks to be polled may have nothing new for a while; the timeout bounds that.
        self.failures = if retry_ms.is_some() {
            0
        } else {
            self.fruitless
        };
    }

    fn next_wait_ms(&mut self, retry_ms: Option<f64>, random: f64) -> Option<f64> {
        let backoff = backoff_ms(FIRST_RESUME_MS, self.failures.max(self.fruitless), random);
        self.failures += 1;
        let wait_ms = retry_ms.unwrap_or(0.0).max(backoff.min(LONGEST_RESUME_MS));
        (self.failures <= MOST_FAILED_RESUMES).then_some(wait_ms)
    }
}

impl EventSink for ReplyReader<'_> {
    fn frame(&self, frame: Frame) {
        let fault = match frame {
            Ok((EventType::Message, text)) => return self.inbox.deliver_text(&text, Some(self.id)),
            // An HTTP+SSE server that opens its stream whatever the verb.
            Ok((EventType::Endpoint, _)) if self.version.is_none() => error!(
                Protocol,
                "The server answered a POST with an HTTP+SSE stream."
            )
            .with_status(200),
            Ok(_) => return,
            Err(error) => error.with_data(Payload::default()),
        };
        _ = self.fault.set(fault);
    }

    fn heard(&self, chunk: Chunk) {
        let is_alive = match chunk {
            Chunk::Message => true,
            Chunk::PartOfMessage => !self.is_notification_stream,
            Chunk::Comments => self.is_notification_stream,
        };
        if is_alive {
            self.sender.deadline.restart();
        }
    }

    fn has_enough(&self) -> bool {
        self.fault.get().is_some() || !self.inbox.awaits(self.id)
    }

    fn is_shared(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_cannot_be_reopened_is_given_up() {
        let mut resumption = Resumption::default();
        resumption.stream_ended(true, None);
        let waits: Vec<_> = std::iter::from_fn(|| resumption.next_wait_ms(None, 0.0)).collect();
        assert_eq!(waits, [60.0, 120.0, 240.0, 480.0, 960.0]);
    }

    #[test]
    fn streams_that_bring_nothing_count_as_failures_unless_the_server_asked_to_be_polled() {
        for (retry_ms, expected) in [(None, None), (Some(2000.0), Some(2000.0))] {
            let mut resumption = Resumption::default();
            (0..5).for_each(|_| resumption.stream_ended(false, retry_ms));
            assert_eq!(resumption.next_wait_ms(retry_ms, 0.0), expected);
        }
    }

    #[test]
    fn only_a_passing_failure_is_tried_again() {
        assert!(is_passing(Delivery::Unknown, Some(502)));
        assert!(is_passing(Delivery::Answered, Some(409)));
        assert!(!is_passing(Delivery::Answered, Some(404)));
        assert!(!is_passing(Delivery::NoCredentials, None));
    }
}
