//! What the app sets up on a server: requests in the eras with sessions, local state in the stateless one.

use super::Session;
use super::send::repeat;
use crate::js::{self, Boxed, JsValue, Json, Result, on_drop};
use crate::protocol::{Request, code, method};
use crate::rpc::{Call, Link};
use crate::transport::Fate;
use crate::{array, error, object};
use std::cell::Cell;
use std::rc::Rc;

const LOG_LEVELS: [&str; 8] = [
    "debug",
    "info",
    "notice",
    "warning",
    "error",
    "critical",
    "alert",
    "emergency",
];

impl Session {
    pub async fn ping(&self, call: &Rc<Call>) -> Result {
        let method = if self.is_stateless() {
            &method::DISCOVER
        } else {
            &method::PING
        };
        let outcome = self.send(call, &Request::new(method, object! {})).await;
        tolerate_unknown_method(outcome.map_err(Into::into))
    }

    pub async fn set_log_level(&self, call: &Rc<Call>, request: Request) -> Result {
        let level = request.params.get("level");
        if !level.is_any(&LOG_LEVELS) {
            return Err(error!(
                Usage,
                "The log level must be one of debug, info, notice, warning, error, critical, alert or emergency."
            ));
        }
        if !self.is_stateless() {
            tolerate_unknown_method(self.send(call, &request).await.map_err(Into::into))?;
        }
        self.log_level.replace(level);
        if let Some(link) = self.link() {
            self.refresh_meta(&link);
        }
        Ok(JsValue::UNDEFINED)
    }

    pub async fn announce_roots(&self, call: &Rc<Call>) -> Result {
        // A stateless server asks whenever it needs them, and so does a new session.
        if let Some(link) = self
            .link()
            .filter(|link| !link.is_stateless() && link.lost().is_none())
            && let Err(failure) = link
                .post(
                    call,
                    object! { "method" => "notifications/roots/list_changed" },
                )
                .await
            && !self.renew(&link, &failure)
        {
            return Err(failure.error);
        }
        Ok(JsValue::UNDEFINED)
    }

    pub async fn subscribe(&self, call: &Rc<Call>, request: Request) -> Result {
        let uri = request.params.get("uri");
        let is_kept = Cell::new(self.subscriptions.ask("has", array![uri]).is_true());
        self.change_subscriptions("add", &uri);
        let _undo = on_drop(|| {
            if !is_kept.get() {
                self.change_subscriptions("delete", &uri);
            }
        });
        let result = if self.is_stateless() {
            self.until_subscribed(&uri).await.map(|()| object! {})
        } else {
            self.send(call, &request).await.map_err(Into::into)
        };
        is_kept.set(is_kept.get() || result.is_ok());
        result
    }

    pub async fn unsubscribe(&self, call: &Rc<Call>, request: Request) -> Result {
        self.change_subscriptions("delete", &request.params.get("uri"));
        if !self.is_stateless() {
            return Ok(self.send(call, &request).await?);
        }
        self.let_stream_open().await;
        Ok(object! {})
    }

    fn change_subscriptions(&self, change: &'static str, uri: &JsValue) {
        self.subscriptions.ask(change, array![uri]);
        self.watch.restart();
        self.app.changes.notify();
    }

    /// Tells a new session what the old one knew.
    pub(super) async fn restore_settings(&self, link: &Rc<Link>, call: &Rc<Call>) -> Result<()> {
        if link.is_stateless() {
            return Ok(());
        }
        let mut steps: Vec<Boxed<Result<()>>> = Vec::new();
        let mut restore = |request: Request| {
            let outcome = repeat(
                call,
                move || self.send_on(link, call, &request),
                |_| link.lost().is_none(),
            );
            steps.push(Box::pin(async move {
                match outcome.await {
                    Err(failure) if failure.fate == Fate::Stale || link.lost().is_some() => {
                        return Err(failure.error);
                    }
                    outcome => tolerate_unknown_method(outcome.map_err(Into::into))
                        .map_or_else(|error| self.app.warn(error), drop),
                }
                Ok(())
            }));
        };
        let level = self.log_level.borrow().clone();
        if level.is_present() {
            restore(Request::new(
                &method::SET_LOG_LEVEL,
                object! { "level" => level },
            ));
        }
        for uri in js::list_of(&self.subscriptions).items() {
            restore(Request::new(&method::SUBSCRIBE, object! { "uri" => uri }));
        }
        js::all(steps).await
    }
}

/// A server that says it has no ping has answered, and one without logging has nothing to log.
fn tolerate_unknown_method(outcome: Result) -> Result {
    match outcome {
        Err(error) if !error.has_code(code::METHOD_NOT_FOUND) => Err(error),
        _ => Ok(JsValue::UNDEFINED),
    }
}
