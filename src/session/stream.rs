//! Keeping a notification stream open for as long as one is wanted: a GET, or `subscriptions/listen`.

use super::Session;
use super::watch::Interest;
use crate::error::Kind;
use crate::js::{self, Boxed, Error, JsValue, Json};
use crate::protocol::{Request, method};
use crate::rpc::{Call, Link};
use crate::transport::http::{Cursor, Seat};
use crate::transport::{Failure, Fate};
use crate::wire::backoff_ms;
use crate::{error, object};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

const FIRST_REOPEN_MS: f64 = 250.0;
/// A stream that lasts this long resets the backoff.
const STEADY_MS: f64 = 2000.0;
/// Another tab may free a seat, and cannot say so.
const SEAT_POLL_MS: f64 = 1000.0;

const UNHEARD: &str =
    "Without its notification stream the client hears no changes; calls still work.";

struct Stream<'a> {
    /// Its filter as JSON.
    key: JsValue,
    call: Rc<Call>,
    since: f64,
    until_ended: Boxed<'a, (Failure, Cursor)>,
}

impl Stream<'_> {
    fn agreed(&self) -> Option<&JsValue> {
        self.call.acknowledged.get()
    }
}

struct Keeper<'a> {
    session: &'a Session,
    link: &'a Rc<Link>,
    seat: Option<Seat>,
    stream: Option<Stream<'a>>,
    /// Stays open until its successor is, so that changing a subscription leaves no gap.
    previous: Option<Stream<'a>>,
    cursor: Cursor,
    /// The filter that the server will not serve, and its answer.
    refused: Option<(JsValue, js::Result)>,
    failures: u32,
    has_opened: bool,
    has_gap: bool,
    has_warned: bool,
}

impl Session {
    /// Never resolves.
    pub(super) fn keep_stream<'a>(&'a self, link: &'a Rc<Link>) -> Boxed<'a, ()> {
        let mut keeper = Keeper {
            session: self,
            link,
            seat: None,
            stream: None,
            previous: None,
            cursor: Cursor::default(),
            refused: None,
            failures: 0,
            has_opened: false,
            has_gap: false,
            has_warned: false,
        };
        Box::pin(async move {
            loop {
                let interest = self.interest();
                // Boxed, so that an idle client holds none of it.
                let rest_ms = Box::pin(keeper.step(interest)).await;
                js::within(
                    rest_ms,
                    self.app.changes.until(|| self.interest() != interest),
                )
                .await;
            }
        })
    }
}

impl<'a> Keeper<'a> {
    /// Runs until something changes, and says how long to rest unless the app's interest changes first.
    async fn step(&mut self, interest: Interest) -> f64 {
        let session = self.session;
        let Some(filter) = session.stream_filter(self.link) else {
            (self.has_gap, self.cursor) = (false, Cursor::default());
            return self.do_without(interest, Ok(JsValue::UNDEFINED));
        };
        let key = js::stringify(&filter).unwrap_or_default();
        if let Some((_, answer)) = self
            .refused
            .clone()
            .filter(|(refused, _)| refused.same(&key))
        {
            return self.do_without(interest, answer);
        }
        if !js::out_of_line(self.take_seat()).await {
            session.settle_stream(interest, Ok(JsValue::UNDEFINED));
            return SEAT_POLL_MS;
        }
        if !self
            .stream
            .as_ref()
            .is_some_and(|stream| stream.key.same(&key))
        {
            self.previous = self
                .stream
                .take()
                .filter(|stream| stream.agreed().is_some())
                .or(self.previous.take());
            self.stream = Some(self.open(filter, key.clone()));
        }
        match js::out_of_line(self.run(interest)).await {
            Some((failure, lasted_ms)) => {
                js::out_of_line(self.after_end(interest, key, failure, lasted_ms)).await
            }
            None => 0.0,
        }
    }

    fn do_without(&mut self, interest: Interest, answer: js::Result) -> f64 {
        (self.stream, self.previous, self.seat) = (None, None, None);
        self.session.settle_stream(interest, answer);
        f64::INFINITY
    }

    async fn take_seat(&mut self) -> bool {
        let Some(http) = self
            .link
            .transport
            .as_streamable()
            .filter(|_| self.seat.is_none())
        else {
            return true;
        };
        self.seat = http.endpoint.take_stream_seat(0.0).await;
        if self.seat.is_none() {
            let template = "The browser has no connection to spare for a stream to {} (limits.maxStreamsPerOrigin).";
            self.has_gap = true;
            self.warn_once(&error!(
                Limit,
                template,
                js::describe_url(&http.endpoint.url)
            ));
        }
        self.seat.is_some()
    }

    fn open(&mut self, filter: JsValue, key: JsValue) -> Stream<'a> {
        let (session, link, mut cursor) =
            (self.session, self.link, std::mem::take(&mut self.cursor));
        let call = Rc::new(Call::new(
            &session.calls,
            &JsValue::UNDEFINED,
            f64::INFINITY,
        ));
        let stream_call = call.clone();
        let until_ended = Box::pin(async move {
            let failure = match link
                .transport
                .as_streamable()
                .filter(|_| !link.is_stateless())
            {
                Some(http) => {
                    let on_open = || {
                        call.acknowledged.get_or_init(|| JsValue::UNDEFINED);
                        session.app.changes.notify();
                    };
                    http.listen(&mut cursor, &call.deadline, &on_open)
                        .await
                        .err()
                }
                None => {
                    let request =
                        Request::new(&method::LISTEN, object! { "notifications" => filter });
                    session.send_on(link, &call, &request).await.err()
                }
            };
            (
                failure.unwrap_or_else(|| {
                    Fate::Lost.with(error!(Closed, "The server ended the stream."))
                }),
                cursor,
            )
        });
        Stream {
            key,
            call: stream_call,
            since: js::now(),
            until_ended,
        }
    }

    /// Reads the streams. Gives the failure and how long the stream was open if it ended, else `None`.
    async fn run(&mut self, interest: Interest) -> Option<(Failure, Option<f64>)> {
        let (session, mut stream) = (self.session, self.stream.take()?);
        let mut is_open = false;
        let ended = loop {
            let call = stream.call.clone();
            let mut changed = session.app.changes.until(move || {
                session.interest() != interest || is_open != call.acknowledged.get().is_some()
            });
            let ended = poll_fn(|context| {
                self.previous
                    .take_if(|previous| previous.until_ended.as_mut().poll(context).is_ready());
                match stream.until_ended.as_mut().poll(context) {
                    Poll::Ready(ended) => Poll::Ready(Some(ended)),
                    Poll::Pending => changed.as_mut().poll(context).map(|()| None),
                }
            })
            .await;
            if let Some(agreed) = stream.agreed().filter(|_| !is_open) {
                is_open = true;
                self.opened(interest, agreed);
                if agreed.is_record() && agreed.keys().next().is_none() {
                    self.refused = Some((stream.key.clone(), Ok(agreed.clone())));
                    return None;
                }
            }
            if ended.is_some() || session.interest() != interest {
                break ended;
            }
        };
        let Some((failure, cursor)) = ended else {
            self.stream = Some(stream);
            return None;
        };
        self.cursor = cursor;
        Some((failure, is_open.then(|| js::now() - stream.since)))
    }

    fn opened(&mut self, interest: Interest, agreed: &JsValue) {
        (self.previous, self.has_opened) = (None, true);
        self.session.settle_stream(interest, Ok(agreed.clone()));
        if std::mem::take(&mut self.has_gap) {
            self.session.announce_gap();
        }
    }

    async fn after_end(
        &mut self,
        interest: Interest,
        key: JsValue,
        mut failure: Failure,
        lasted_ms: Option<f64>,
    ) -> f64 {
        let session = self.session;
        if matches!(failure.fate, Fate::Stale | Fate::Suspect) && !self.link.is_stateless() {
            session.settle_stream(interest, Ok(JsValue::UNDEFINED));
            // A server with no GET route says 404 too. A request tells the two apart, and renews the session.
            let call = session
                .calls
                .begin_own(crate::js::untyped::literal("ping"), session.app.timeout_ms);
            let is_alive = call
                .clone()
                .run(Box::pin(session.ping(&call)))
                .await
                .is_ok();
            failure.fate = if is_alive { Fate::Final } else { Fate::Lost };
        } else if failure.fate == Fate::Expired || self.link.is_stateless() && self.has_opened {
            session.renew(self.link, &failure);
        }
        let error = &failure.error;
        let is_refusal = lasted_ms.is_none()
            && matches!(failure.fate, Fate::Final | Fate::Blocked | Fate::Suspect)
            && !matches!(error.status_or_zero(), 409 | 500..)
            && !error.is(Kind::Auth);
        if is_refusal {
            // The server may have forgotten the event that the stream was to resume from.
            self.cursor.forget_id();
            if !self.has_opened || error.is(Kind::Rpc) && self.link.is_stateless() {
                self.warn_once(error);
                self.refused = Some((key, Err(failure.error)));
                return 0.0;
            }
        }
        if lasted_ms.is_some_and(|ms| ms > STEADY_MS) {
            (self.failures, self.has_warned) = (0, false);
        } else if self.failures > 0 {
            self.warn_once(error);
        }
        (self.previous, self.has_gap) = (None, true);
        session.settle_stream(interest, Ok(JsValue::UNDEFINED));
        let asked_ms = failure.rest_ms().or(self.cursor.retry_ms()).unwrap_or(0.0);
        self.failures += 1;
        backoff_ms(FIRST_REOPEN_MS, self.failures - 1, js_sys::Math::random()).max(asked_ms)
    }

    fn warn_once(&mut self, cause: &Error) {
        if !std::mem::replace(&mut self.has_warned, true) {
            self.session.app.warn(cause.noting(js::literal(UNHEARD)));
        }
    }
}
