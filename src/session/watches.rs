//! What the app wants to hear, and how far the notification streams have caught up with that.

use super::notices::LISTS;
use crate::context::ClientContext;
use crate::events::EventKind;
use crate::js::{self, Changes, JsValue, Payload, Result, Table, error, on_drop};
use crate::protocol::view::SubscriptionFilterView;
use crate::rpc::Link;
use js_sys::{Array, Set};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;

/// A call waits this long for a stream that is opening, so that what the call causes is heard.
/// Some proxies hold back a stream's headers until its first event.
const CALL_PATIENCE_MS: f64 = 500.0;
const SUBSCRIBE_PATIENCE_MS: f64 = 3000.0;
/// A stateless stream is sent its whole list at every change, so a long list is spread over several.
const URIS_PER_STREAM: u32 = 128;

/// The events that can arrive unasked.
const STREAMED: [EventKind; 6] = [
    EventKind::ToolsChanged,
    EventKind::PromptsChanged,
    EventKind::ResourcesChanged,
    EventKind::ResourceUpdated,
    EventKind::Log,
    EventKind::Notification,
];

/// Differs whenever what a stream is wanted for may.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Interest {
    revision: u32,
    /// A bit for each streamed event that has a listener.
    events: u8,
}

/// What one stream is for.
pub struct Watch {
    context: Rc<ClientContext>,
    /// The main watch also follows the app's listeners, and so shares the client's.
    pub changes: Rc<Changes>,
    uris: Set,
    revision: Cell<u32>,
    /// Tasks whose progress is wanted. Before 2026-07-28 it may come on the stream.
    followed_tasks: Cell<u32>,
    /// The interest for which a stream last opened or failed to, and what the server agreed to.
    answered: Cell<Interest>,
    answer: RefCell<Result<Payload>>,
    /// The interest for which calls have stopped waiting.
    waived: Cell<Interest>,
    /// Calls that wait to hear whether the server agrees to their URI.
    subscribers: Cell<u32>,
    pub is_open: Cell<bool>,
}

impl Watch {
    fn new(context: &Rc<ClientContext>, changes: Rc<Changes>) -> Rc<Self> {
        Rc::new(Self {
            context: context.clone(),
            changes,
            uris: Set::default(),
            revision: Cell::new(0),
            followed_tasks: Cell::new(0),
            answered: Cell::default(),
            answer: RefCell::new(Ok(Payload::default())),
            waived: Cell::default(),
            subscribers: Cell::new(0),
            is_open: Cell::new(false),
        })
    }

    fn is_main(&self) -> bool {
        Rc::ptr_eq(&self.changes, &self.context.changes)
    }

    pub fn interest(&self) -> Interest {
        let is_heard = |event: &EventKind| self.is_main() && self.context.is_heard(*event);
        let events = STREAMED
            .iter()
            .fold(0, |bits, event| bits << 1 | u8::from(is_heard(event)));
        Interest {
            revision: self.revision.get(),
            events,
        }
    }

    pub fn revise(&self) {
        self.revision.set(self.revision.get().wrapping_add(1));
        self.changes.notify();
    }

    pub fn uris(&self) -> Payload {
        Array::from(&self.uris).unchecked_into()
    }

    pub fn has(&self, uri: &JsValue) -> bool {
        self.uris.has(uri)
    }

    pub fn add(&self, uri: &JsValue) {
        self.uris.add(uri);
        self.revise();
    }

    pub fn remove(&self, uri: &JsValue) {
        self.uris.delete(uri);
        self.revise();
    }

    /// Asks for the stream until the guard is dropped.
    #[must_use]
    pub fn follow_task(&self) -> impl Drop {
        let set = |count| {
            if self.followed_tasks.replace(count).min(count) == 0 {
                self.revise();
            }
        };
        set(self.followed_tasks.get() + 1);
        on_drop(move || set(self.followed_tasks.get() - 1))
    }

    /// What to ask a stream for; `None` if no stream is needed.
    pub fn filter(&self, link: &Link) -> Option<Payload> {
        let filter = Payload::object();
        let has_uris = self.uris.size() > 0;
        if !link.is_stateless() {
            let is_wanted = self.interest().events != 0
                || has_uris
                || self.context.answers_anything()
                || self.followed_tasks.get() > 0;
            return (is_wanted && self.is_main() && link.wiring.is_connectionless())
                .then_some(filter);
        }
        for list in LISTS
            .iter()
            .filter(|list| self.is_main() && self.context.is_heard(list.event))
        {
            filter.set(list.filter_key, &true);
        }
        if has_uris {
            filter.set("resourceSubscriptions", &self.uris());
        }
        (filter.keys().len() > 0).then_some(filter)
    }

    /// `answer` is what the server agreed to, absent if it has not said, or why there is no stream.
    pub fn settle(&self, interest: Interest, answer: Result<Payload>) {
        self.answered.set(interest);
        *self.answer.borrow_mut() = answer;
        self.changes.notify();
    }

    pub fn is_settled(&self) -> bool {
        [self.answered.get(), self.waived.get()].contains(&self.interest())
    }

    pub async fn let_stream_open(&self) {
        js::within(CALL_PATIENCE_MS, self.changes.until(|| self.is_settled())).await;
        self.waived.set(self.interest());
    }

    pub fn has_subscribers(&self) -> bool {
        self.subscribers.get() > 0
    }

    /// Fails if the server refuses. A stream that is merely late or down will carry the URI when it opens.
    pub async fn until_subscribed(&self, uri: &Payload) -> Result<()> {
        self.subscribers.set(self.subscribers.get() + 1);
        let _leave = on_drop(|| self.subscribers.set(self.subscribers.get() - 1));
        let answered = self
            .changes
            .until(|| self.answered.get() == self.interest());
        if js::within(SUBSCRIBE_PATIENCE_MS, answered).await.is_none() {
            return Ok(());
        }
        let agreed = self.answer.borrow().clone()?;
        check_agreed(&agreed, uri)
    }
}

/// Fails if the server has said what it will send, and left this out.
pub fn check_agreed(agreed: &Payload, uri: &Payload) -> Result<()> {
    let uris = SubscriptionFilterView(agreed).resources();
    let is_watched = uris.is_array() && uris.unchecked_ref::<Array>().includes(uri, 0);
    if agreed.is_object() && !is_watched {
        return Err(error!(
            Unsupported,
            "The server does not offer updates of {}.", uri
        ));
    }
    Ok(())
}

pub struct Watches {
    pub main: Rc<Watch>,
    /// The main one first. None is ever removed.
    pub all: Table<Rc<Watch>>,
}

impl Watches {
    pub fn new(context: &Rc<ClientContext>) -> Self {
        let main = Watch::new(context, context.changes.clone());
        let all = Table::new();
        all.insert(main.clone());
        Self { main, all }
    }

    /// The watch that has this URI, or else one for it to go to.
    pub fn for_uri(&self, uri: &JsValue, may_spread: bool) -> Rc<Watch> {
        let has_room = |watch: &Rc<Watch>| !may_spread || watch.uris.size() < URIS_PER_STREAM;
        let id = self
            .all
            .find(&|watch| watch.has(uri))
            .or_else(|| self.all.find(&has_room));
        id.and_then(|id| self.all.get(id)).unwrap_or_else(|| {
            let context = &self.main.context;
            let watch = Watch::new(context, Rc::default());
            self.all.insert(watch.clone());
            context.changes.notify();
            watch
        })
    }
}
