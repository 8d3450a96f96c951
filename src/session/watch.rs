//! What the app wants to hear, and how far the notification stream has caught up with that.

use super::Session;
use super::notifications::LISTS;
use crate::app::Event;
use crate::js::strings::Strings;
use crate::js::{self, Boxed, JsValue, Json, Result};
use crate::rpc::Link;
use crate::{error, object};
use std::cell::{Cell, RefCell};

/// A call waits this long for a stream that is opening, so that what the call causes is heard.
/// Some proxies hold back a stream's headers until its first event.
const CALL_PATIENCE_MS: f64 = 500.0;
const SUBSCRIBE_PATIENCE_MS: f64 = 3000.0;

/// The events that can arrive unasked.
const STREAMED: [Event; 5] = [
    Event::ToolsChanged,
    Event::PromptsChanged,
    Event::ResourcesChanged,
    Event::ResourceUpdated,
    Event::Log,
];

/// Differs whenever what the app wants to hear may.
pub(super) type Interest = (u32, u16);

#[derive(Default)]
pub(super) struct Progress {
    revision: Cell<u32>,
    /// The interest for which a stream last opened or failed to, and what the server said.
    answered: Cell<Interest>,
    answer: RefCell<Option<Result>>,
    /// The interest for which calls have stopped waiting.
    waived: Cell<Interest>,
}

impl Progress {
    pub fn restart(&self) {
        self.revision.set(self.revision.get().wrapping_add(1));
    }
}

impl Session {
    pub(super) fn interest(&self) -> Interest {
        (self.watch.revision.get(), self.app.heard_among(&STREAMED))
    }

    /// What to ask a stream for; `None` if no stream is needed.
    pub(super) fn stream_filter(&self, link: &Link) -> Option<JsValue> {
        let (filter, uris) = (object! {}, js::list_of(&self.subscriptions));
        if !link.is_stateless() {
            let is_wanted = self.interest().1 != 0 || uris.count() > 0 || self.app.has_callbacks();
            return (is_wanted && link.transport.as_streamable().is_some()).then_some(filter);
        }
        for (_, key, ..) in LISTS
            .into_iter()
            .filter(|(.., event, _)| self.app.is_heard(*event))
        {
            filter.set(key, &true);
        }
        if uris.count() > 0 {
            filter.set("resourceSubscriptions", &uris);
        }
        filter.keys().next().map(|_| filter)
    }

    /// `answer` is what the server agreed to, or why there is no stream.
    pub(super) fn settle_stream(&self, interest: Interest, answer: Result) {
        self.watch.answered.set(interest);
        self.watch.answer.replace(Some(answer));
        self.app.changes.notify();
    }

    pub(super) fn is_stream_settled(&self) -> bool {
        [self.watch.answered.get(), self.watch.waived.get()].contains(&self.interest())
    }

    pub(super) fn let_stream_open(&self) -> Boxed<'_, ()> {
        Box::pin(async {
            js::within(
                CALL_PATIENCE_MS,
                self.app.changes.until(|| self.is_stream_settled()),
            )
            .await;
            self.watch.waived.set(self.interest());
        })
    }

    /// Fails if the server refuses. A stream that is merely late or down will carry the URI when it opens.
    pub(super) async fn until_subscribed(&self, uri: &JsValue) -> Result<()> {
        let answered = self
            .app
            .changes
            .until(|| self.watch.answered.get() == self.interest());
        if js::within(SUBSCRIBE_PATIENCE_MS, answered).await.is_none() {
            return Ok(());
        }
        let agreed = self
            .watch
            .answer
            .borrow()
            .clone()
            .unwrap_or(Ok(JsValue::UNDEFINED))?;
        if agreed.is_record() && !agreed.get("resourceSubscriptions").includes(&uri) {
            return Err(error!(
                Unsupported,
                "The server does not offer updates of {}.", uri
            ));
        }
        Ok(())
    }
}
