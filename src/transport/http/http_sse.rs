//! 2024-11-05's HTTP+SSE: one stream brings everything, and its first event says where to POST.

use super::connection_slots;
use super::endpoint::Endpoint;
use super::events::{self, EventSink};
use super::{redirect, refusal};
use crate::deadline::Deadline;
use crate::js::http::Headers;
use crate::js::{self, Boxed, JsString, Result, Url, error};
use crate::transport::failure::{Delivery, Failure, Outcome};
use crate::transport::framer::Frame;
use crate::transport::inbox::Inbox;
use crate::transport::interface::{
    Closing, ConnectionUse, Outgoing, Reservation, Sender, SignIn, Transport, Wiring,
};
use crate::transport::stream_position::StreamPosition;
use crate::version::Version;
use crate::wire::EventType;
use std::cell::{Cell, OnceCell};
use std::future::ready;
use std::rc::Rc;

/// The first event comes at once, so a stream without it is some other kind of stream.
const ENDPOINT_PATIENCE_MS: f64 = 5000.0;

pub struct HttpSse {
    endpoint: Rc<Endpoint>,
    inbox: OnceCell<Inbox>,
    post_url: OnceCell<JsString>,
    version: Cell<Option<Version>>,
    ended: OnceCell<Failure>,
    is_open: Cell<bool>,
    /// Paused while the user signs in to open the stream.
    opening: Deadline,
}

impl HttpSse {
    pub fn new(endpoint: Rc<Endpoint>) -> Self {
        Self {
            opening: Deadline::new(endpoint.remote.context.options.timeout_ms),
            endpoint,
            inbox: OnceCell::new(),
            post_url: OnceCell::new(),
            version: Cell::new(None),
            ended: OnceCell::new(),
            is_open: Cell::new(false),
        }
    }

    fn end(&self, failure: Failure) {
        if self.ended.set(failure.clone()).is_ok()
            && let Some(inbox) = self.inbox.get()
        {
            self.notify();
            inbox.closed(failure.error);
        }
    }

    fn notify(&self) {
        self.endpoint.remote.context.changes.notify();
    }

    /// Also resolves when the stream has ended.
    fn until(&self, condition: fn(&Self) -> bool) -> Boxed<'_, ()> {
        let changes = &self.endpoint.remote.context.changes;
        changes.until(move || condition(self) || self.ended.get().is_some())
    }

    async fn read(&self) -> Outcome<()> {
        let remote = &self.endpoint.remote;
        // This transport cannot work without its stream, so it may take the spare connections too.
        let Some(_reservation) = connection_slots::for_stream(remote, 2.0).await else {
            let template = "The browser has no connection left for a stream to {}. Close other clients or tabs, or \
                            serve it over HTTP/2 and raise limits.maxStreamsPerOrigin.";
            return Err(error!(Limit, template, remote.label()).into());
        };
        let sender = Sender::without_call(&self.opening, SignIn::WithUser);
        let position = &mut StreamPosition::default();
        events::follow(&self.endpoint, Headers::default(), position, sender, self).await
    }

    fn set_post_url(&self, given: &JsString) {
        let remote = &self.endpoint.remote;
        let url = Url::parse(given, Some(&self.endpoint.target()));
        let url = url.map(|url| redirect::on_https(remote, url));
        match url.filter(|url| remote.is_own_origin(url)) {
            Some(url) => _ = self.post_url.set(url.href()),
            None => {
                let template =
                    "{} asked for messages to be sent to another origin, which is never done.";
                self.end(error!(Protocol, template, remote.label()).into());
            }
        }
        self.notify();
    }
}

impl EventSink for HttpSse {
    fn opened(&self) {
        self.is_open.set(true);
        self.notify();
    }

    fn frame(&self, frame: Frame) {
        match (frame, self.inbox.get()) {
            (Ok((EventType::Endpoint, url)), _) => self.set_post_url(&url),
            (Ok((EventType::Message, text)), Some(inbox)) => inbox.deliver_text(&text, None),
            (Err(error), Some(inbox)) => inbox.deliver(Err(error), None),
            _ => {}
        }
    }
}

impl Transport for HttpSse {
    fn wiring(&self) -> Wiring {
        Wiring::HttpSse
    }

    fn start<'a>(self: Rc<Self>, inbox: Inbox, deadline: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        _ = self.inbox.set(inbox);
        let this = self.clone();
        js::spawn(async move {
            let read = async {
                this.read()
                    .await
                    .unwrap_or_else(|failure| this.end(failure))
            };
            js::first(this.until(|_| false), read).await;
        });
        Box::pin(async move {
            let _paused = deadline.paused();
            let too_slow = self.opening.silence(deadline.silence_ms);
            js::unless(too_slow, self.until(|this| this.is_open.get())).await;
            if self.is_open.get() {
                let patience = ENDPOINT_PATIENCE_MS.min(deadline.silence_ms);
                js::within(patience, self.until(|this| this.post_url.get().is_some())).await;
            }
            if let Some(failure) = self.ended.get() {
                return Err(failure.clone());
            }
            let template = "{} sent no endpoint event to say where to POST.";
            match self.post_url.get() {
                Some(_) => Ok(()),
                None => Err(error!(Timeout, template, self.endpoint.remote.label()).into()),
            }
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let endpoint = &self.endpoint;
            let version = endpoint.version_header(self.version.get());
            let headers = Headers::default().with("mcp-protocol-version", &version);
            let failure = match endpoint.post(self.post_url.get(), headers, &outgoing).await {
                Ok(response) => {
                    endpoint.drain(response);
                    return Ok(());
                }
                Err(failure) => failure,
            };
            let is_session_gone = match failure.error.status() {
                _ if failure.delivery == Delivery::NoCredentials => false,
                Some(400) => refusal::mentions_session(&endpoint.remote, &failure.error),
                status => status == Some(404),
            };
            Err(if is_session_gone {
                endpoint.remote.lost_session(failure.error)
            } else {
                failure
            })
        })
    }

    fn close(&self, _: Closing) -> Boxed<'_, ()> {
        self.end(self.endpoint.remote.cut_off(None));
        Box::pin(ready(()))
    }

    fn set_version(&self, version: Version) -> Result<()> {
        self.version.set(Some(version));
        Ok(())
    }

    /// No POST stays open here, so only the number of calls is rationed.
    fn reserve(&self, _: ConnectionUse) -> Option<Boxed<'_, Result<Reservation>>> {
        connection_slots::reserve(&self.endpoint.remote, ConnectionUse::BriefPost)
    }
}
