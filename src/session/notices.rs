//! What the server announces, as events for the app and as generations for the cache.

use crate::events::EventKind;
use crate::js::{Payload, object};
use crate::protocol::Topic;
use crate::protocol::view::NotificationView;
use crate::rpc::Calls;
use std::cell::Cell;
use std::rc::Rc;

pub struct ChangingList {
    notification: &'static str,
    /// Its key in a stateless subscription.
    pub filter_key: &'static str,
    pub event: EventKind,
    topic: Topic,
}

pub static LISTS: [ChangingList; 3] = [
    ChangingList {
        notification: "notifications/tools/list_changed",
        filter_key: "toolsListChanged",
        event: EventKind::ToolsChanged,
        topic: Topic::Tools,
    },
    ChangingList {
        notification: "notifications/prompts/list_changed",
        filter_key: "promptsListChanged",
        event: EventKind::PromptsChanged,
        topic: Topic::Prompts,
    },
    ChangingList {
        notification: "notifications/resources/list_changed",
        filter_key: "resourcesListChanged",
        event: EventKind::ResourcesChanged,
        topic: Topic::Resources,
    },
];

pub struct Notices {
    calls: Rc<Calls>,
    /// For each [`Topic`], how often it has changed.
    generations: [Cell<u32>; 4],
}

impl Notices {
    pub fn new(calls: Rc<Calls>) -> Self {
        Self {
            calls,
            generations: Default::default(),
        }
    }

    pub fn hear(&self, method: Payload, params: Payload) {
        let context = &self.calls.context;
        if context.is_closed() {
            return;
        }
        if method.is("notifications/message") {
            context.emit(EventKind::Log, params);
        } else if method.is("notifications/resources/updated") {
            // The URI may name a part of what was read, so no cached read is spared.
            self.outdate(Topic::Contents);
            if NotificationView(&params).uri().is_string() {
                context.emit(EventKind::ResourceUpdated, params.without("_meta"));
            }
        } else if method.is("notifications/elicitation/complete") {
            if self.calls.responder.link_offers.complete(&params) {
                context.changes.notify();
                context.emit(EventKind::ElicitationComplete, params);
            }
        } else if let Some(list) = LISTS.iter().find(|list| method.is(list.notification)) {
            self.outdate(list.topic);
            context.emit(list.event, Payload::default());
        } else {
            context.emit(
                EventKind::Notification,
                object! { "method" => method, "params" => params },
            );
        }
    }

    /// Changes whenever a result on this topic may have.
    pub fn generation(&self, topic: Topic) -> u32 {
        self.counter(topic).get()
    }

    fn counter(&self, topic: Topic) -> &Cell<u32> {
        let [tools, prompts, resources, contents] = &self.generations;
        match topic {
            Topic::Tools => tools,
            Topic::Prompts => prompts,
            Topic::Resources => resources,
            Topic::Contents => contents,
        }
    }

    pub fn outdate(&self, topic: Topic) {
        self.counter(topic)
            .set(self.generation(topic).wrapping_add(1));
        if topic == Topic::Resources {
            self.outdate(Topic::Contents);
        }
    }

    pub fn outdate_all(&self) {
        LISTS.iter().for_each(|list| self.outdate(list.topic));
    }

    /// The client could not hear for a while, so everything counts as changed.
    pub fn announce_gap(&self) {
        self.outdate_all();
        for list in &LISTS {
            self.calls.context.emit(list.event, Payload::default());
        }
    }
}
