//! Streamable HTTP: a POST for each message, answered with JSON or with a stream.

use super::endpoint::{Endpoint, HARMLESS_BODY, HttpRequest};
use super::refusal;
use super::reply::Reply;
use super::stream::{Cursor, Listener};
use crate::error::Kind;
use crate::js::{self, Body, Boxed, Deadline, JsValue, Json};
use crate::protocol::method;
use crate::transport::{Failure, Fate, Frame, Mailbox, Outcome, Outgoing, Transport, serialize};
use crate::version::Version;
use crate::wire::EventType;
use crate::{error, object};
use std::cell::Cell;
use std::future::ready;
use std::rc::Rc;

/// How long `close()` waits for the server to end the session.
const DELETE_PATIENCE_MS: f64 = 800.0;

pub struct Streamable {
    pub endpoint: Rc<Endpoint>,
    pub(super) mailbox: Mailbox,
    /// The session id and the revision, once they are known.
    pub(super) headers: JsValue,
    pub(super) version: Cell<Option<Version>>,
}

impl Streamable {
    pub fn new(endpoint: Rc<Endpoint>, mailbox: Mailbox) -> Self {
        Self {
            endpoint,
            mailbox,
            headers: object! {},
            version: Cell::new(None),
        }
    }

    /// Reads the GET stream, on which a server with sessions speaks unasked, until it ends.
    pub async fn listen(
        &self,
        cursor: &mut Cursor,
        deadline: &Deadline,
        on_open: &dyn Fn(),
    ) -> Outcome<()> {
        let listener = Unasked {
            mailbox: &self.mailbox,
            on_open,
        };
        let ended = self
            .endpoint
            .follow(self.headers.clone(), cursor, deadline, false, &listener)
            .await;
        ended.map_err(|failure| self.judge(failure))
    }

    pub fn has_session(&self) -> bool {
        self.headers.has("mcp-session-id")
    }

    async fn post(&self, outgoing: &Outgoing<'_>) -> Outcome<Body> {
        let (request, body) = (
            outgoing.request.map(|(request, _)| request),
            serialize(&outgoing.message)?,
        );
        loop {
            let mut headers =
                object! { "accept" => "application/json, text/event-stream", "content-type" => "application/json" }
                    .merged(&self.headers);
            if let Some(request) = request {
                headers = headers.merged(&request.headers);
            }
            let interactive = !request.is_some_and(|request| request.method.is(&method::LISTEN));
            let (body, deadline) = (body.clone(), outgoing.deadline);
            let post = HttpRequest {
                verb: "POST",
                url: None,
                headers,
                body,
                deadline,
                interactive,
            };
            match self.endpoint.request(&post).await {
                // Servers with sessions do not insist on this header, and older allow-lists lack it.
                Err(Failure {
                    fate: Fate::Blocked,
                    ..
                }) if request.is_none() && self.headers.has("mcp-protocol-version") => {
                    self.headers.remove("mcp-protocol-version");
                }
                Err(failure) => {
                    let mut failure = self.judge(failure);
                    if failure.fate == Fate::Suspect && self.has_session() {
                        let ping = self
                            .endpoint
                            .request(&HttpRequest {
                                body: crate::js::untyped::literal(HARMLESS_BODY).clone(),
                                ..post
                            })
                            .await;
                        let is_gone = ping.is_err_and(|refusal| {
                            matches!(self.judge(refusal).fate, Fate::Stale | Fate::Suspect)
                        });
                        failure.fate = if is_gone { Fate::Stale } else { Fate::Final };
                    }
                    return Err(failure);
                }
                body => return body,
            }
        }
    }

    /// Recognises a refusal that is about the session rather than the request.
    fn judge(&self, failure: Failure) -> Failure {
        let Some(version) = self
            .version
            .get()
            .filter(|_| !super::is_from_provider(&failure.error))
        else {
            return failure;
        };
        let error = &failure.error;
        let mentions_session = refusal::mentions_session(&self.endpoint, error);
        let is_about_session = match error.status_or_zero() {
            400 => mentions_session,
            404 | 410 => self.has_session(),
            _ => false,
        };
        if !is_about_session {
            failure
        } else if self.has_session() {
            // A tool's own error may come under either status, and may speak of some other session.
            let is_certain =
                !error.is(Kind::Rpc) || mentions_session && error.status_or_zero() != 400;
            (if is_certain {
                Fate::Stale
            } else {
                Fate::Suspect
            })
            .with(failure.error)
        } else if version.is_stateless() || self.endpoint.foreign_page.is_none() {
            Fate::Suspect.with(failure.error)
        } else {
            let template = "{} needs a session, but CORS hides its id from this page. Add mcp-session-id to its \
                            Access-Control-Expose-Headers.";
            error!(Cors, template, js::describe_url(&self.endpoint.url))
                .with("cause", error)
                .into()
        }
    }
}

impl Transport for Streamable {
    fn start<'a>(self: Rc<Self>, _: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        Box::pin(ready(Ok(())))
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let body = self.post(&outgoing).await?;
            let Some((request, id)) = outgoing.request else {
                self.endpoint.drain(body);
                return Ok(());
            };
            if request.method.is(&method::INITIALIZE) {
                let session = js::header(&body.response, "mcp-session-id");
                if session.is_truthy() {
                    self.headers.set("mcp-session-id", &session);
                }
            }
            Reply::new(self, id, outgoing.deadline).read(body).await
        })
    }

    fn close(&self) -> Boxed<'_, ()> {
        Box::pin(async {
            if self.has_session() {
                let (headers, deadline) =
                    (self.headers.clone(), &Deadline::new(DELETE_PATIENCE_MS));
                let delete = HttpRequest {
                    verb: "DELETE",
                    url: None,
                    headers,
                    body: JsValue::UNDEFINED,
                    deadline,
                    interactive: false,
                };
                js::within(DELETE_PATIENCE_MS, self.endpoint.request(&delete)).await;
            }
        })
    }

    fn set_version(&self, version: Version) {
        self.version.set(Some(version));
        if version.has_version_header() {
            self.headers.set("mcp-protocol-version", &version.name());
        }
    }

    fn as_streamable(&self) -> Option<&Self> {
        Some(self)
    }
}

struct Unasked<'a> {
    mailbox: &'a Mailbox,
    on_open: &'a dyn Fn(),
}

impl Listener for Unasked<'_> {
    fn opened(&self) {
        (self.on_open)();
    }

    fn frame(&self, frame: Frame) {
        match frame {
            Ok((EventType::Message, text)) => self.mailbox.deliver_text(&text, None),
            Ok(_) => {}
            // No call's answer travels on this stream, so none is failed.
            Err(error) => self
                .mailbox
                .deliver(Err(error.with("data", &JsValue::UNDEFINED)), None),
        }
    }
}
