//! What the server announces, as events for the app and as generations for the cache.

use super::Session;
use crate::app::Event;
use crate::js::{JsValue, Json};
use crate::protocol::Topic;

/// Each list: its notification, its key in a stateless subscription, its event and its topic.
pub(super) const LISTS: [(&str, &str, Event, Topic); 3] = [
    (
        "notifications/tools/list_changed",
        "toolsListChanged",
        Event::ToolsChanged,
        Topic::Tools,
    ),
    (
        "notifications/prompts/list_changed",
        "promptsListChanged",
        Event::PromptsChanged,
        Topic::Prompts,
    ),
    (
        "notifications/resources/list_changed",
        "resourcesListChanged",
        Event::ResourcesChanged,
        Topic::Resources,
    ),
];

impl Session {
    pub(super) fn hear(&self, method: &JsValue, params: &JsValue) {
        if self.app.is_closed() {
        } else if method.is("notifications/message") {
            self.app.emit(Event::Log, params);
        } else if method.is("notifications/resources/updated") {
            // The URI may name a part of what was read, so no cached read is spared.
            self.outdate(Topic::Contents);
            if params.get("uri").is_string() {
                self.app
                    .emit(Event::ResourceUpdated, &params.without("_meta"));
            }
        } else if method.is("notifications/elicitation/complete") {
            self.app.complete_elicitation(params);
        } else if let Some((.., event, topic)) = LISTS.into_iter().find(|list| method.is(list.0)) {
            self.outdate(topic);
            self.app.emit(event, &JsValue::UNDEFINED);
        }
    }

    /// Changes whenever a result on this topic may have.
    pub fn generation(&self, topic: Topic) -> u32 {
        self.generations[topic as usize].get()
    }

    pub fn outdate(&self, topic: Topic) {
        self.generations[topic as usize].set(self.generation(topic).wrapping_add(1));
        if topic == Topic::Resources {
            self.outdate(Topic::Contents);
        }
    }

    pub(super) fn outdate_all(&self) {
        LISTS
            .into_iter()
            .for_each(|(.., topic)| self.outdate(topic));
    }

    /// The client could not hear for a while, so everything counts as changed.
    pub(super) fn announce_gap(&self) {
        self.outdate_all();
        LISTS
            .into_iter()
            .for_each(|(.., event, _)| self.app.emit(event, &JsValue::UNDEFINED));
    }
}
