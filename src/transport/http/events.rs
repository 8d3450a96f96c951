//! Reading server-sent events.

use super::endpoint::{Endpoint, HttpRequest};
use super::refusal;
use crate::js::http::{Cookies, Headers, Response, Verb};
use crate::js::{self, Payload};
use crate::transport::event_source::{EventSource, SourceEnding};
use crate::transport::failure::Outcome;
use crate::transport::framer::{Frame, Framer};
use crate::transport::interface::Sender;
use crate::transport::stream_position::{NextReader, StreamPosition};
use crate::wire::EventType;

/// What a chunk of a stream brought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chunk {
    Message,
    /// More of a message that has not ended, and perhaps never will.
    PartOfMessage,
    /// Nothing but what keeps a stream open.
    Comments,
}

pub trait EventSink {
    fn opened(&self) {}
    fn frame(&self, frame: Frame);
    fn heard(&self, _chunk: Chunk) {}
    /// Checked after each chunk.
    fn has_enough(&self) -> bool {
        false
    }
    /// Whether the stream carries the answers to several calls.
    fn is_shared(&self) -> bool {
        true
    }
}

pub fn is_event_stream(response: &Response) -> bool {
    js::matches(refusal::content_type(response), "^text/event-stream")
}

/// Reads until the sink has enough, or fails because the stream ended first.
pub async fn read(
    endpoint: &Endpoint,
    response: &mut Response,
    position: &mut StreamPosition,
    sink: &dyn EventSink,
) -> Outcome<()> {
    let scanner = &mut position.scanner;
    scanner.reconnect();
    let max_bytes = endpoint.remote.context.options.limits.message_bytes;
    let mut framer = Framer::new(max_bytes, sink.is_shared());
    let thrown = loop {
        let chunk = match response.chunk().await {
            Ok(Some(chunk)) => chunk,
            end => break end.err(),
        };
        let mut has_message = false;
        framer.push(scanner, &chunk, &mut |frame| {
            has_message |= matches!(frame, Ok((EventType::Message, _)));
            sink.frame(frame);
        });
        if sink.has_enough() {
            return Ok(());
        }
        sink.heard(match has_message {
            true => Chunk::Message,
            false if framer.is_midway() || framer.is_skipping() => Chunk::PartOfMessage,
            false => Chunk::Comments,
        });
    };
    // Some servers leave out the last blank line. Whole JSON shows that nothing else is missing.
    if thrown.is_none() && framer.is_midway() && !sink.is_shared() {
        framer.end(EventType::Message, &mut |frame| {
            if frame
                .as_ref()
                .is_ok_and(|(_, text)| Payload::parse(text).is_ok())
            {
                sink.frame(frame);
            }
        });
    }
    if sink.has_enough() {
        Ok(())
    } else {
        Err(endpoint.remote.cut_off(thrown))
    }
}

/// Opens a stream with a GET, after the position if that has an id.
pub async fn open(
    endpoint: &Endpoint,
    headers: &Headers,
    position: &StreamPosition,
    sender: Sender<'_>,
) -> Outcome<Response> {
    let headers = headers.with("accept", &"text/event-stream");
    let headers = headers.with("last-event-id", &position.last_id());
    let request = HttpRequest::new(Verb::Get, headers, sender);
    let response = endpoint.request(&request).await?;
    match is_event_stream(&response) {
        true => Ok(response),
        false => Err(refusal::not_mcp(&endpoint.remote, &response).into()),
    }
}

/// Opens a long-lived stream and reads it to its end.
pub async fn follow(
    endpoint: &Endpoint,
    headers: Headers,
    position: &mut StreamPosition,
    sender: Sender<'_>,
    sink: &dyn EventSink,
) -> Outcome<()> {
    let context = &endpoint.remote.context;
    let cookies = context.options.cookies;
    let needs_fetch = context.hooks().has_credentials()
        || context.hooks().fetch.is_custom()
        || cookies == Some(Cookies::Omit)
        || !headers.is_empty()
        || !js::global("EventSource").is_function();
    let source = match std::mem::replace(&mut position.next_reader, NextReader::Fetch) {
        NextReader::Reconnecting(source) => Some(source),
        NextReader::Either if !needs_fetch => {
            let with_cookies = cookies == Some(Cookies::Include);
            EventSource::open(&endpoint.target(), with_cookies).map(Box::new)
        }
        _ => None,
    };
    if let Some(mut source) = source {
        let on_event = |event_type, text| {
            sink.frame(Ok((event_type, text)));
            sink.heard(Chunk::Message);
        };
        let ending = source.follow(&|| sink.opened(), &on_event).await;
        position.scanner.last_id = source.last_id.clone().into_bytes();
        if ending == SourceEnding::CutOff {
            position.next_reader = NextReader::Reconnecting(source);
        }
        if ending != SourceEnding::Refused {
            return Err(endpoint.remote.cut_off(None));
        }
    }
    let mut response = open(endpoint, &headers, position, sender).await?;
    sink.opened();
    read(endpoint, &mut response, position, sink).await
}
