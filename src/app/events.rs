//! The events of a client.

use super::App;
use crate::js::{Error, JsValue, Result};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    ToolsChanged,
    PromptsChanged,
    ResourcesChanged,
    ResourceUpdated,
    ElicitationComplete,
    Log,
    Status,
    Warning,
    Message,
}

/// In the order of [`Event`].
pub(super) const NAMES: [&str; 9] = [
    "toolsChanged",
    "promptsChanged",
    "resourcesChanged",
    "resourceUpdated",
    "elicitationComplete",
    "log",
    "status",
    "warning",
    "message",
];

impl App {
    /// Returns the function that removes the listener.
    pub fn listen(self: &Rc<Self>, name: &JsValue, listener: &JsValue) -> Result {
        let app = Rc::downgrade(self);
        self.listeners.add(name, listener, move || {
            app.upgrade().map_or((), |app| app.changes.notify())
        })
    }

    pub fn is_heard(&self, event: Event) -> bool {
        self.heard_among(&[event]) != 0
    }

    /// A bit for each of these events that has a listener.
    pub fn heard_among(&self, events: &[Event]) -> u16 {
        self.listeners.heard()
            & events
                .iter()
                .fold(0, |bits, event| bits | 1 << *event as u16)
    }

    pub fn emit(&self, event: Event, value: &JsValue) {
        self.listeners.emit(NAMES[event as usize], value);
    }

    pub fn warn(&self, warning: Error) {
        self.listeners.warn(warning.into());
    }
}
