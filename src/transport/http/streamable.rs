//! Streamable HTTP: a POST for each message, answered with JSON or with a stream.

use super::connection_slots;
use super::endpoint::{Endpoint, HttpRequest};
use super::events::{self, Chunk, EventSink};
use super::refusal;
use super::remote::HARMLESS_BODY;
use super::reply::ReplyReader;
use super::session_refusal::{Meaning, Refusal};
use crate::deadline::Deadline;
use crate::js::http::{Headers, Response, Verb};
use crate::js::{self, Boxed, JsString, Payload, Result, error};
use crate::protocol::method;
use crate::transport::failure::{Delivery, Failure, Outcome};
use crate::transport::framer::Frame;
use crate::transport::inbox::Inbox;
use crate::transport::interface::{
    Closing, ConnectionUse, GetStream, Outgoing, Reservation, Sender, SignIn, Transport, Wiring,
};
use crate::transport::stream_position::StreamPosition;
use crate::version::Version;
use crate::wire::EventType;
use std::cell::{Cell, OnceCell, RefCell};
use std::future::ready;
use std::rc::Rc;

/// How long `close()` waits for the server to end the session.
const DELETE_PATIENCE_MS: f64 = 800.0;
const ACCEPT: &str = "application/json, text/event-stream";

pub struct Streamable {
    endpoint: Rc<Endpoint>,
    session_id: RefCell<Option<JsString>>,
    version: Cell<Option<Version>>,
    has_succeeded: Cell<bool>,
}

impl Streamable {
    /// `session_id` is that of a session to resume.
    pub fn new(endpoint: Rc<Endpoint>, session_id: Option<JsString>) -> Self {
        Self {
            endpoint,
            session_id: RefCell::new(session_id),
            version: Cell::new(None),
            has_succeeded: Cell::new(false),
        }
    }

    fn session_headers(&self) -> Headers {
        let version = self.endpoint.version_header(self.version.get());
        let headers = Headers::default().with("mcp-session-id", &self.session_id());
        headers.with("mcp-protocol-version", &version)
    }

    fn post_headers(&self) -> Headers {
        self.session_headers().with("accept", &ACCEPT)
    }

    async fn post(&self, outgoing: &Outgoing<'_>) -> Outcome<Response> {
        let failure = match self
            .endpoint
            .post(None, self.post_headers(), outgoing)
            .await
        {
            Err(failure) => self.judge(failure),
            response => return response,
        };
        if failure.delivery != Delivery::ServerMayHaveChanged || self.session_id().is_none() {
            return Err(failure);
        }
        Err(match self.ping(outgoing.sender).await {
            Delivery::SessionGone => self.endpoint.remote.lost_session(failure.error),
            _ => failure.error.into(),
        })
    }

    /// A ping has no errors of its own, so it shows whether a refusal was about the session.
    async fn ping(&self, sender: Sender<'_>) -> Delivery {
        let body = js::literal(HARMLESS_BODY).clone();
        let ping = HttpRequest::post(self.post_headers(), body, sender);
        let refusal = self.endpoint.request(&ping).await.err();
        match refusal.map_or(Delivery::Answered, |refusal| self.judge(refusal).delivery) {
            Delivery::ServerMayHaveChanged => Delivery::SessionGone,
            delivery => delivery,
        }
    }

    /// Recognises a refusal that is about the session rather than the request.
    fn judge(&self, failure: Failure) -> Failure {
        let remote = &self.endpoint.remote;
        let Some(version) = self.version.get() else {
            return failure;
        };
        let refusal = Refusal {
            symptoms: failure.symptoms(),
            mentions_session: refusal::mentions_session(remote, &failure.error),
            mentions_version: refusal::mentions(remote, &failure.error, "protocol.version"),
            has_session: self.session_id().is_some(),
            may_hide_session: !version.is_stateless() && remote.foreign_page.is_some(),
            is_from_snapshot: !self.has_succeeded.get(),
        };
        match refusal.meaning() {
            Meaning::AboutRequest => failure,
            Meaning::SessionGone => remote.lost_session(failure.error),
            Meaning::ServerMayHaveChanged => Delivery::ServerMayHaveChanged.with(failure.error),
            Meaning::SessionIdHidden => {
                let template = "{} needs a session, but CORS hides its id from this page. Add mcp-session-id to its \
                                Access-Control-Expose-Headers.";
                error!(Cors, template, remote.label())
                    .with_cause(&failure.error)
                    .into()
            }
        }
    }
}

impl Transport for Streamable {
    fn wiring(&self) -> Wiring {
        Wiring::Streamable
    }

    fn start<'a>(self: Rc<Self>, _: Inbox, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        Box::pin(ready(Ok(())))
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let response = self.post(&outgoing).await?;
            self.has_succeeded.set(true);
            let Some((request, id)) = outgoing.request else {
                self.endpoint.drain(response);
                return Ok(());
            };
            if request.method.is(&method::INITIALIZE) {
                let session_id = response.header("mcp-session-id")?;
                self.session_id
                    .replace(session_id.filter(|id| id.length() > 0));
            }
            let reader = ReplyReader {
                endpoint: &self.endpoint,
                inbox: outgoing.inbox,
                sender: outgoing.sender,
                id,
                version: self.version.get(),
                session_headers: self.session_headers(),
                is_notification_stream: request.method.is(&method::LISTEN),
                fault: OnceCell::new(),
            };
            reader.read(response).await
        })
    }

    fn close(&self, closing: Closing) -> Boxed<'_, ()> {
        Box::pin(async move {
            if closing == Closing::KeepSession || self.session_id().is_none() {
                return;
            }
            let deadline = &Deadline::new(DELETE_PATIENCE_MS);
            let sender = Sender::without_call(deadline, SignIn::Silently);
            let delete = HttpRequest::new(Verb::Delete, self.session_headers(), sender);
            js::within(DELETE_PATIENCE_MS, self.endpoint.request(&delete)).await;
        })
    }

    fn set_version(&self, version: Version) -> Result<()> {
        self.version.set(Some(version));
        Ok(())
    }

    fn session_id(&self) -> Option<JsString> {
        self.session_id.borrow().clone()
    }

    fn reserve(&self, purpose: ConnectionUse) -> Option<Boxed<'_, Result<Reservation>>> {
        connection_slots::reserve(&self.endpoint.remote, purpose)
    }

    fn listen<'a>(
        &'a self,
        position: &'a mut StreamPosition,
        sink: GetStream<'a>,
    ) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let headers = self.session_headers();
            let sender = Sender::without_call(sink.deadline, SignIn::Silently);
            let ended = events::follow(&self.endpoint, headers, position, sender, &sink).await;
            let Err(mut failure) = ended.map_err(|failure| self.judge(failure)) else {
                return Ok(());
            };
            // A server with no GET route says 404 too.
            if matches!(
                failure.delivery,
                Delivery::SessionGone | Delivery::ServerMayHaveChanged
            ) {
                failure.delivery = self.ping(sender).await;
            }
            Err(failure)
        })
    }
}

impl EventSink for GetStream<'_> {
    fn opened(&self) {
        (self.on_open)();
    }

    fn frame(&self, frame: Frame) {
        match frame {
            Ok((EventType::Message, text)) => self.inbox.deliver_text(&text, None),
            Ok(_) => {}
            // No call's answer travels on this stream, so none is failed.
            Err(error) => self
                .inbox
                .deliver(Err(error.with_data(Payload::default())), None),
        }
    }

    fn heard(&self, chunk: Chunk) {
        if chunk != Chunk::PartOfMessage {
            self.deadline.restart();
        }
    }
}
