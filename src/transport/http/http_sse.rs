//! 2024-11-05's HTTP+SSE: one stream brings everything, and its first event says where to POST.

use super::endpoint::{Endpoint, HttpRequest};
use super::refusal;
use super::stream::{Cursor, Listener};
use crate::js::{self, Boxed, Deadline, JsValue};
use crate::transport::{Failure, Fate, Frame, Mailbox, Outcome, Outgoing, Transport, serialize};
use crate::wire::EventType;
use crate::{error, object};
use std::cell::{Cell, OnceCell};
use std::future::ready;
use std::rc::Rc;

/// The first event comes at once, so a stream without it is some other kind of stream.
const ENDPOINT_PATIENCE_MS: f64 = 5000.0;

pub struct HttpSse {
    endpoint: Rc<Endpoint>,
    mailbox: Mailbox,
    post_url: OnceCell<JsValue>,
    ended: OnceCell<Failure>,
    is_open: Cell<bool>,
    /// Paused while the user signs in to open the stream.
    opening: Deadline,
}

impl HttpSse {
    pub fn new(endpoint: Rc<Endpoint>, mailbox: Mailbox) -> Self {
        let opening = Deadline::new(endpoint.app.timeout_ms);
        Self {
            endpoint,
            mailbox,
            post_url: OnceCell::new(),
            ended: OnceCell::new(),
            is_open: Cell::new(false),
            opening,
        }
    }

    fn end(&self, failure: Failure) {
        if self.ended.set(failure.clone()).is_ok() {
            self.endpoint.app.changes.notify();
            self.mailbox.closed(failure.error);
        }
    }

    fn until<'a>(&'a self, condition: fn(&Self) -> bool) -> Boxed<'a, ()> {
        self.endpoint
            .app
            .changes
            .until(move || condition(self) || self.ended.get().is_some())
    }

    async fn read(&self) -> Outcome<()> {
        // This transport cannot work without its stream, so it may take the spare seats too.
        let Some(_seat) = self.endpoint.take_stream_seat(2.0).await else {
            let template = "The browser has no connection left for a stream to {}. Close other clients or tabs, or \
                            serve it over HTTP/2 and raise limits.maxStreamsPerOrigin.";
            return Err(error!(Limit, template, js::describe_url(&self.endpoint.url)).into());
        };
        self.endpoint
            .follow(
                JsValue::UNDEFINED,
                &mut Cursor::default(),
                &self.opening,
                true,
                self,
            )
            .await
    }
}

impl Listener for HttpSse {
    fn opened(&self) {
        self.is_open.set(true);
        self.endpoint.app.changes.notify();
    }

    fn frame(&self, frame: Frame) {
        match frame {
            Ok((EventType::Message, text)) => self.mailbox.deliver_text(&text, None),
            Ok((EventType::Endpoint, url)) => {
                let base = self.endpoint.target.borrow().clone();
                match self.endpoint.resolve(&url, &base) {
                    Some(url) => drop(self.post_url.set(url)),
                    None => {
                        let template = "{} asked for messages to be sent to another origin, which is never done.";
                        self.end(
                            error!(Protocol, template, js::describe_url(&self.endpoint.url)).into(),
                        );
                    }
                }
                self.endpoint.app.changes.notify();
            }
            Ok(_) => {}
            Err(error) => self.mailbox.deliver(Err(error), None),
        }
    }
}

impl Transport for HttpSse {
    fn start<'a>(self: Rc<Self>, deadline: &'a Deadline) -> Boxed<'a, Outcome<()>> {
        let this = self.clone();
        js::spawn(Box::pin(async move {
            let read = Box::pin(async {
                this.read()
                    .await
                    .unwrap_or_else(|failure| this.end(failure))
            });
            js::first(this.until(|_| false), read).await;
        }));
        Box::pin(async move {
            let _paused = deadline.paused();
            let too_slow = Box::pin(async {
                self.opening
                    .expiry(deadline.silence_ms, f64::INFINITY)
                    .await;
            });
            js::first(self.until(|this| this.is_open.get()), too_slow).await;
            if self.is_open.get() {
                let patience = ENDPOINT_PATIENCE_MS.min(deadline.silence_ms);
                js::within(patience, self.until(|this| this.post_url.get().is_some())).await;
            }
            match (self.ended.get(), self.post_url.get()) {
                (Some(failure), _) => Err(failure.clone()),
                (None, Some(_)) => Ok(()),
                (None, None) => Err(error!(
                    Timeout,
                    "{} sent no endpoint event to say where to POST.",
                    js::describe_url(&self.endpoint.url)
                )
                .into()),
            }
        })
    }

    fn send<'a>(&'a self, outgoing: Outgoing<'a>) -> Boxed<'a, Outcome<()>> {
        Box::pin(async move {
            let post = HttpRequest {
                verb: "POST",
                url: self.post_url.get(),
                headers: object! { "content-type" => "application/json" },
                body: serialize(&outgoing.message)?,
                deadline: outgoing.deadline,
                interactive: true,
            };
            match self.endpoint.request(&post).await {
                Ok(body) => self.endpoint.drain(body),
                Err(Failure { error, .. })
                    if error.status_or_zero() == 404
                        || error.status_or_zero() == 400
                            && refusal::mentions_session(&self.endpoint, &error) =>
                {
                    return Err(Fate::Stale.with(error));
                }
                Err(failure) => return Err(failure),
            }
            Ok(())
        })
    }

    fn confirms_delivery(&self) -> bool {
        true
    }

    fn close(&self) -> Boxed<'_, ()> {
        self.end(self.endpoint.cut_off());
        Box::pin(ready(()))
    }
}
