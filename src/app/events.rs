//! Listeners. Whatever one does, the others and the client go on.

use super::{App, callback_failed};
use crate::js::{self, Error, JsValue, Json, Result, Table};
use crate::{array, error};
use std::cell::Cell;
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
const NAMES: [&str; 9] = [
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

/// Warnings from connecting come before the app can listen, so a few are kept for it.
const KEPT_WARNINGS: usize = 16;

#[derive(Default)]
pub(super) struct Events {
    /// Each is an array of `[listener]` entries, replaced on every change, so that emitting needs no copy.
    listeners: [Cell<Option<JsValue>>; NAMES.len()],
    /// A bit for each event that has a listener.
    heard: Cell<u16>,
    unheard: Table<JsValue>,
}

impl Events {
    fn listeners(&self, event: usize) -> Option<JsValue> {
        let listeners = self.listeners[event].take();
        self.listeners[event].set(listeners.clone());
        listeners
    }
}

impl App {
    /// Returns the function that removes the listener.
    pub fn listen(self: &Rc<Self>, name: &JsValue, listener: &JsValue) -> Result {
        let event = NAMES.iter().position(|known| name.is(known)).filter(|_| listener.is_function());
        let event = event.ok_or_else(|| {
            let names = array![];
            NAMES.iter().for_each(|known| names.push(js::literal(known)));
            error!(Usage, "on(\"{}\") needs a function, and one of these events: {}.", name, names)
        })?;
        let entry = array![listener];
        self.replace_listeners(event, Some(&entry));
        if event == Event::Warning as usize {
            let app = self.clone();
            js::spawn(Box::pin(async move {
                app.events.unheard.take().for_each(|warning| app.warn(Error(warning)));
            }));
        }
        let app = Rc::downgrade(self);
        Ok(js::function(move |_| {
            entry.set("length", &0);
            if let Some(app) = app.upgrade() {
                app.replace_listeners(event, None);
            }
        }))
    }

    /// Leaves out the entries that were emptied.
    fn replace_listeners(&self, event: usize, added: Option<&JsValue>) {
        let listeners = array![];
        for entry in self.events.listeners(event).unwrap_or_default().items().chain(added.cloned()) {
            if entry.count() > 0 {
                listeners.push(&entry);
            }
        }
        let is_heard = listeners.count() > 0;
        self.events.heard.set(self.events.heard.get() & !(1 << event) | u16::from(is_heard) << event);
        self.events.listeners[event].set(is_heard.then_some(listeners));
        self.changes.notify();
    }

    pub(super) fn forget_listeners(&self) {
        self.events.listeners.iter().for_each(|listeners| listeners.set(None));
    }

    pub fn is_heard(&self, event: Event) -> bool {
        self.heard_among(&[event]) != 0
    }

    /// A bit for each of these events that has a listener.
    pub fn heard_among(&self, events: &[Event]) -> u16 {
        self.events.heard.get() & events.iter().fold(0, |bits, event| bits | 1 << *event as u16)
    }

    pub fn emit(self: &Rc<Self>, event: Event, value: &JsValue) {
        let Some(listeners) = self.events.listeners(event as usize) else { return };
        // A warning about a warning listener would go round for ever.
        let name = (event != Event::Warning).then_some("listener");
        for entry in listeners.items() {
            self.tell(name, &entry.at(0), value);
        }
    }

    pub fn warn(self: &Rc<Self>, warning: Error) {
        if self.is_heard(Event::Warning) {
            return self.emit(Event::Warning, &warning.0);
        }
        let id = self.events.unheard.insert(warning.0);
        self.events.unheard.remove(id.wrapping_sub(KEPT_WARNINGS as u32));
    }

    /// Calls a function, if it is one, whose result nobody waits for. Its failure is a warning about `name`.
    pub fn tell(self: &Rc<Self>, name: Option<&'static str>, listener: &JsValue, value: &JsValue) {
        if !listener.is_function() {
            return;
        }
        let report = move |app: &Rc<Self>, thrown| {
            if let Some(name) = name {
                app.warn(callback_failed(name, thrown));
            }
        };
        match listener.call(array![value]) {
            Err(thrown) => report(self, thrown),
            Ok(promise) if promise.is_object() && promise.get("catch").is_function() => {
                let app = self.clone();
                promise.ask("catch", array![js::function(move |thrown| report(&app, Error(thrown)))]);
            }
            Ok(_) => {}
        }
    }
}
