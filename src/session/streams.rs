//! Keeping a notification stream open for as long as one is wanted.

use super::rules::reopening::{Reopenings, StreamEnd};
use super::state::Session;
use super::stream::Stream;
use super::watches::{Interest, Watch, check_agreed};
use crate::js::{self, Error, JsString, Payload, Result};
use crate::protocol::is_empty_json;
use crate::rpc::{Link, Subscription};
use crate::transport::{ConnectionUse, Failure, Reservation, StreamPosition};
use std::cell::Cell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

/// Another tab may free a connection, and cannot say so.
const RESERVATION_POLL_MS: f64 = 1000.0;

const UNHEARD: &str =
    "Without its notification stream the client hears no changes; calls still work.";

struct Keeper<'a> {
    session: &'a Session,
    link: &'a Rc<Link>,
    watch: &'a Watch,
    reservation: Option<Reservation>,
    stream: Option<Stream<'a>>,
    /// Stays open until its successor is, so that changing a subscription leaves no gap.
    previous: Option<Stream<'a>>,
    newest_open: Rc<Cell<u32>>,
    position: StreamPosition,
    /// The filter that the server will not serve, and its answer.
    refused: Option<(JsString, Result<Payload>)>,
    reopenings: Reopenings,
    has_gap: bool,
}

/// Whether [`keep_all`] has anything to do.
pub fn are_wanted(session: &Session) -> bool {
    !session.watches.main.is_settled() || session.watches.all.len() > 1
}

/// Keeps every watch's stream on this link, each in a task of its own. Never resolves.
pub async fn keep_all(session: &Rc<Session>, link: &Rc<Link>) {
    let watches = &session.watches.all;
    let changes = &session.context.changes;
    let mut started = 0;
    loop {
        changes.until(|| watches.has(started + 1)).await;
        started += 1;
        let Some(watch) = watches.get(started) else {
            continue;
        };
        let session = session.clone();
        let link = link.clone();
        js::spawn(async move {
            let context = &session.context;
            let ended = context
                .changes
                .until(|| link.lost().is_some() || context.is_closed());
            js::first(ended, keep(&session, &link, &watch)).await;
            watch.is_open.set(false);
        });
    }
}

async fn keep(session: &Session, link: &Rc<Link>, watch: &Watch) {
    let mut keeper = Keeper {
        session,
        link,
        watch,
        reservation: None,
        stream: None,
        previous: None,
        newest_open: Rc::default(),
        position: StreamPosition::default(),
        refused: None,
        reopenings: Reopenings::default(),
        has_gap: false,
    };
    loop {
        let interest = watch.interest();
        let wait_ms = match watch.filter(link) {
            // Boxed, so that an idle client holds none of it.
            Some(filter) => js::out_of_line(keeper.serve(interest, filter)).await,
            None => {
                keeper.has_gap = false;
                keeper.position = StreamPosition::default();
                keeper.do_without(interest, Ok(Payload::default()))
            }
        };
        js::within(
            wait_ms,
            watch.changes.until(|| watch.interest() != interest),
        )
        .await;
    }
}

impl<'a> Keeper<'a> {
    /// Runs until something changes, and says how long to wait unless the app's interest changes first.
    async fn serve(&mut self, interest: Interest, filter: Payload) -> f64 {
        let Ok(key) = filter.stringify() else {
            return f64::INFINITY;
        };
        if let Some((_, answer)) = self
            .refused
            .clone()
            .filter(|(refused, _)| js::same(refused, &key))
        {
            return self.do_without(interest, answer);
        }
        if let Err(error) = self.reserve().await {
            self.has_gap = true;
            if self.reopenings.take_warning() {
                self.warn(&error);
            }
            self.watch.settle(interest, Ok(Payload::default()));
            return RESERVATION_POLL_MS;
        }
        let stream = match self.stream.take() {
            Some(stream) if js::same(&stream.key, &key) => stream,
            outdated => {
                self.previous = outdated
                    .filter(|stream| stream.subscription.agreed().is_some())
                    .or(self.previous.take());
                let position = std::mem::take(&mut self.position);
                let subscription = Rc::new(Subscription::new(self.newest_open.clone()));
                Stream::open(
                    self.session,
                    self.link,
                    filter,
                    key.clone(),
                    position,
                    subscription,
                )
            }
        };
        match self.read(interest, stream).await {
            Some((failure, lasted_ms)) => self.after_end(interest, key, failure, lasted_ms),
            None => 0.0,
        }
    }

    fn do_without(&mut self, interest: Interest, answer: Result<Payload>) -> f64 {
        self.stream = None;
        self.previous = None;
        self.reservation = None;
        self.watch.is_open.set(false);
        self.watch.settle(interest, answer);
        f64::INFINITY
    }

    async fn reserve(&mut self) -> Result<()> {
        if self.reservation.is_none()
            && let Some(reservation) = self.link.transport.reserve(ConnectionUse::Stream)
        {
            self.reservation = Some(reservation.await?);
        }
        Ok(())
    }

    /// Reads the streams. Gives the failure and how long the stream was open if it ended, else `None`.
    async fn read(
        &mut self,
        interest: Interest,
        mut stream: Stream<'a>,
    ) -> Option<(Failure, Option<f64>)> {
        let watch = self.watch;
        let mut is_open = false;
        loop {
            let mut changed = watch.changes.until(|| watch.interest() != interest);
            let ended = poll_fn(|context| {
                self.previous
                    .take_if(|previous| previous.until_ended.as_mut().poll(context).is_ready());
                if let Poll::Ready(ended) = stream.until_ended.as_mut().poll(context) {
                    return Poll::Ready(Some(ended));
                } else if is_open != stream.subscription.agreed().is_some() {
                    return Poll::Ready(None);
                }
                stream.subscription.wake_on_open(context);
                changed.as_mut().poll(context).map(|()| None)
            })
            .await;
            if let Some(agreed) = stream.subscription.agreed().filter(|_| !is_open) {
                is_open = true;
                self.opened(interest, &agreed);
                if is_empty_json(&agreed) {
                    self.refused = Some((stream.key, Ok(agreed)));
                    return None;
                }
            }
            if let Some((failure, position)) = ended {
                self.position = position;
                return Some((failure, is_open.then(|| js::now() - stream.since)));
            } else if watch.interest() != interest {
                self.stream = Some(stream);
                return None;
            }
        }
    }

    fn opened(&mut self, interest: Interest, agreed: &Payload) {
        let Self { session, watch, .. } = *self;
        self.previous = None;
        self.reopenings.has_opened = true;
        watch.is_open.set(true);
        // A subscription that is being made hears of a refusal itself.
        let refusal = |uri| check_agreed(agreed, &uri).err();
        if !watch.has_subscribers()
            && let Some(error) = watch.uris().items().find_map(refusal)
        {
            session.context.warn(error);
        }
        watch.settle(interest, Ok(agreed.clone()));
        if std::mem::take(&mut self.has_gap) {
            session.note_gap(self.link);
        }
    }

    fn after_end(
        &mut self,
        interest: Interest,
        key: JsString,
        failure: Failure,
        lasted_ms: Option<f64>,
    ) -> f64 {
        let Self {
            session,
            link,
            watch,
            ..
        } = *self;
        let is_stateless = link.is_stateless();
        watch.is_open.set(false);
        // A stateless server may refuse this one method in any words. That counts only once it has served it,
        // or if the server is known only from a snapshot.
        let may_end_link = !is_stateless || self.reopenings.has_opened || link.is_resumed();
        if may_end_link && session.renew_if_ended(link, &failure) {
            // The next link has a stream of its own.
            return f64::INFINITY;
        }
        let end = StreamEnd {
            failure: failure.symptoms(),
            lasted_ms,
            retry_ms: self.position.retry_ms(),
            has_event_id: self.position.has_id(),
            is_stateless,
        };
        let may_be_down = end.failure.is_outage() || end.failure.may_be_outage();
        if may_be_down && lasted_ms.is_none() && self.reopenings.has_opened {
            link.suspect();
        }
        let reopen = self.reopenings.after(end, js_sys::Math::random());
        if reopen.should_forget_id {
            self.position.forget_id();
        }
        if reopen.should_warn {
            self.warn(&failure.error);
        }
        let Some(wait_ms) = reopen.wait_ms else {
            self.refused = Some((key, Err(failure.error)));
            return 0.0;
        };
        self.previous = None;
        self.has_gap |= reopen.leaves_gap;
        watch.settle(interest, Ok(Payload::default()));
        wait_ms
    }

    fn warn(&self, cause: &Error) {
        self.session
            .context
            .warn(cause.noting(js::literal(UNHEARD)));
    }
}
