//! Connecting, reconnecting and closing.

use super::{Session, Status};
use crate::app::{App, Event};
use crate::error::Kind;
use crate::js::{self, Boxed, Error, JsValue, Json, Result, on_drop};
use crate::rpc::{Call, Link};
use crate::transport::http::is_from_provider;
use crate::transport::{Fate, Outcome};
use crate::wire::backoff_ms;
use crate::{error, object, text};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const FIRST_RECONNECT_MS: f64 = 100.0;
/// While a call waits, attempts are at most this far apart, and the call fails after so many of them.
const HURRIED_RECONNECT_MS: f64 = 600.0;
const ATTEMPTS_PER_CALL: u32 = 5;
/// A link that lasts this long shows that the server is healthy, and resets the backoff.
const STEADY_MS: f64 = 5000.0;
/// An aborted `connect()` waits only this long for its process to go.
const ABORT_PATIENCE_MS: f64 = 200.0;

#[derive(Default)]
pub(super) struct Attempts {
    waiting_calls: Cell<u32>,
    failures: Cell<u32>,
    last_error: RefCell<Option<Error>>,
}

impl Session {
    pub async fn connect(server: JsValue, options: JsValue) -> Result<Rc<Self>> {
        let session = Self::new(&server, App::new(&options)?)?;
        let signal = options.get("signal");
        let call = session.calls.begin(
            crate::js::untyped::literal("connect()"),
            &object! { "signal" => signal },
        )?;
        if let Err(error) = session.establish(call).await {
            let patience = if signal.get("aborted").is_true() {
                ABORT_PATIENCE_MS
            } else {
                f64::INFINITY
            };
            js::within(patience, session.close()).await;
            return Err(error);
        }
        let this = session.clone();
        js::spawn(Box::pin(async move {
            js::first(this.app.until_closed(), Box::pin(this.supervise())).await
        }));
        Ok(session)
    }

    fn establish<'a>(self: &'a Rc<Self>, call: Rc<Call>) -> Boxed<'a, Result> {
        call.clone().run(Box::pin(async move {
            let _abandon = on_drop(|| self.drop_candidate());
            let link = self.negotiate(&call).await?;
            self.refresh_meta(&link);
            self.restore_settings(&link, &call).await?;
            self.candidate.take();
            if !link.is_stateless() {
                self.prefers_sessions.set(true);
            }
            self.link.replace(Some(link));
            self.watch.restart();
            Ok(JsValue::UNDEFINED)
        }))
    }

    async fn supervise(self: &Rc<Self>) {
        let mut setbacks = 0;
        while let Some(link) = self.link() {
            let since = js::now();
            js::first(
                self.app.changes.until(|| link.lost().is_some()),
                self.keep_stream(&link),
            )
            .await;
            let Some(reason) = link.lost() else { return };
            if !self.source.can_reopen() {
                self.calls
                    .closed_because
                    .get_or_init(|| text!("{} ", reason.message()));
                return self.begin_closing(reason.clone());
            } else if link.transport.as_streamable().is_none() {
                link.close(reason);
            }
            self.outdate_all();
            self.set_status(Status::Reconnecting);
            if js::now() - since > STEADY_MS {
                setbacks = 0;
            }
            js::out_of_line(self.reconnect(&mut setbacks)).await;
            self.set_status(Status::Connected);
            self.announce_gap();
        }
    }

    async fn reconnect(self: &Rc<Self>, setbacks: &mut u32) {
        let attempts = &self.attempts;
        let mut needs_user = false;
        loop {
            let backoff = if *setbacks == 0 {
                0.0
            } else {
                backoff_ms(FIRST_RECONNECT_MS, *setbacks - 1, js_sys::Math::random())
            };
            let hurried = Box::pin(async {
                self.app
                    .changes
                    .until(|| attempts.waiting_calls.get() > 0)
                    .await;
                js::sleep(backoff.min(HURRIED_RECONNECT_MS)).await;
            });
            // Nobody is asked to sign in a second time until the app makes a call.
            js::within(if needs_user { f64::INFINITY } else { backoff }, hurried).await;
            *setbacks += 1;
            let call = self.calls.begin_own(
                crate::js::untyped::literal("Reconnecting"),
                self.app.timeout_ms,
            );
            let Err(error) = self.establish(call).await else {
                return;
            };
            needs_user = error.is(Kind::Auth) || is_from_provider(&error);
            attempts
                .failures
                .set(attempts.failures.get() + if needs_user { ATTEMPTS_PER_CALL } else { 1 });
            attempts.last_error.replace(Some(error.clone()));
            self.app.changes.notify();
            self.app.warn(error);
            // Lets the calls that gave up leave before they are counted again.
            js::sleep(1.0).await;
        }
    }

    pub(super) fn ready_link(&self) -> Option<Rc<Link>> {
        self.link()
            .filter(|link| link.lost().is_none() && self.is_stream_settled())
    }

    pub(super) fn wait_for_link(&self) -> Boxed<'_, Outcome<Rc<Link>>> {
        Box::pin(async move {
            let attempts = &self.attempts;
            let give_up_at = attempts.failures.get() + ATTEMPTS_PER_CALL;
            let live_link = || self.link().filter(|link| link.lost().is_none());
            attempts.waiting_calls.set(attempts.waiting_calls.get() + 1);
            let _leave = on_drop(|| attempts.waiting_calls.set(attempts.waiting_calls.get() - 1));
            if attempts.waiting_calls.get() == 1 {
                self.app.changes.notify();
            }
            loop {
                self.app
                    .changes
                    .until(|| live_link().is_some() || attempts.failures.get() >= give_up_at)
                    .await;
                if let Some(error) = attempts
                    .last_error
                    .borrow()
                    .clone()
                    .filter(|_| live_link().is_none())
                {
                    return Err(Fate::Unsent.with(error));
                }
                self.let_stream_open().await;
                if let Some(link) = live_link() {
                    return Ok(link);
                }
            }
        })
    }

    fn set_status(&self, status: Status) {
        if self.status() != Status::Closed {
            self.status.set(status);
            self.app
                .emit(Event::Status, crate::js::untyped::literal(status.name()));
        }
    }

    /// Rejects every call now, and returns the wait until all is released.
    pub fn close(self: &Rc<Self>) -> Boxed<'static, ()> {
        self.begin_closing(error!(
            Closed,
            "The client was closed while this call was pending."
        ));
        let this = self.clone();
        Box::pin(async move {
            this.app
                .changes
                .until(|| this.link().is_none_or(|link| link.is_closed()))
                .await;
            this.calls.until_transports_closed().await;
        })
    }

    fn begin_closing(self: &Rc<Self>, reason: Error) {
        if self.app.is_closed() {
            return;
        }
        self.app.mark_closed();
        self.calls.interrupt_all(&reason);
        self.drop_candidate();
        self.set_status(Status::Closed);
        let this = self.clone();
        js::spawn(Box::pin(async move {
            this.calls.finish_farewells().await;
            if let Some(link) = this.link() {
                // Not `reason`: the link keeps this, and that one's stack would keep the app's client alive.
                link.close(&error!(Closed, "The client is closed."));
            }
            this.calls.until_transports_closed().await;
            this.app.release();
        }));
    }
}
