//! The events of a host.

use super::Host;
use crate::js::{Error, JsValue, Listeners, Result};
use crate::object;
use std::rc::Rc;

const NAMES: [&str; 7] = [
    "status",
    "removed",
    "toolsChanged",
    "resourcesChanged",
    "promptsChanged",
    "audit",
    "warning",
];

pub fn listeners() -> Rc<Listeners> {
    Listeners::new(&NAMES, |error| object! { "error" => error })
}

impl Host {
    /// Returns the function that removes the listener.
    pub fn on(&self, name: &JsValue, listener: &JsValue) -> Result {
        self.events.add(name, listener, || ())
    }

    pub fn warn(&self, server: &JsValue, error: &Error) {
        self.events
            .warn(object! { "server" => server, "error" => error });
    }
}
