//! The listeners of a host.

use super::Host;
use crate::error::Kind;
use crate::js::collections::as_list;
use crate::js::{Error, JsValue, Json, Result, function};
use crate::{array, error, object};

const NAMES: [&str; 7] =
    ["status", "removed", "toolsChanged", "resourcesChanged", "promptsChanged", "audit", "warning"];
/// Nobody can listen before `createHost()` resolves, so this many warnings wait for the first listener.
const WARNINGS_KEPT: u32 = 32;

pub struct Events {
    /// A list of `{ listener }` for each name.
    listeners: JsValue,
    unheard: JsValue,
}

impl Default for Events {
    fn default() -> Self {
        Self { listeners: object! {}, unheard: array![] }
    }
}

impl Events {
    pub fn emit(&self, name: &'static str, value: &JsValue) {
        for entry in as_list(&self.listeners.get(name)).items() {
            self.tell(&entry.get("listener"), value);
        }
    }

    /// Calls the app, if it gave a function. What that throws changes nothing but is not lost.
    pub fn tell(&self, listener: &JsValue, value: &JsValue) {
        if listener.is_function()
            && let Err(error) = listener.call(array![value])
        {
            self.warn(&JsValue::UNDEFINED, &error.or_wrap(Kind::Usage, "A listener threw: {}"));
        }
    }

    pub fn warn(&self, server: &JsValue, error: &Error) {
        let (warning, listeners) =
            (object! { "server" => server, "error" => error.0 }, self.listeners.get("warning"));
        if listeners.count() == 0 && self.unheard.count() < WARNINGS_KEPT {
            self.unheard.push(&warning);
        }
        as_list(&listeners).items().for_each(|entry| drop(entry.get("listener").call(array![warning])));
    }
}

impl Host {
    /// Returns the function that removes the listener.
    pub fn on(&self, name: &JsValue, listener: &JsValue) -> Result {
        if !NAMES.iter().any(|known| name.is(known)) || !listener.is_function() {
            return Err(error!(
                Usage,
                "on() takes the name of a host event and a function, but got \"{}\".", name
            ));
        }
        let list = self.events.listeners.get_key(name).or(&array![]);
        self.events.listeners.set_key(name, &list);
        let entry = object! { "listener" => listener };
        list.push(&entry);
        if name.is("warning") {
            self.events
                .unheard
                .ask("splice", array![0])
                .items()
                .for_each(|warning| drop(listener.call(array![warning])));
        }
        Ok(function(move |_| {
            entry.remove("listener");
            if let Some(index) = list.items().position(|other| other.same(&entry)) {
                list.ask("splice", array![index, 1]);
            }
        }))
    }
}
