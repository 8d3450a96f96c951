//! An app's event listeners. Whatever one does, the others and the caller go on.

use crate::js::{Error, JsValue, Json, Result, Table, function, spawn};
use crate::{array, error, object};
use std::cell::Cell;
use std::rc::Rc;

/// Warnings from starting up come before the app can listen, so the last few are kept for it.
const KEPT_WARNINGS: u32 = 32;

pub struct Listeners {
    /// At most 16, of which one is "warning".
    names: &'static [&'static str],
    /// The value of the warning about a listener that failed.
    as_warning: fn(Error) -> JsValue,
    /// By name, an array of `[listener]` entries. It is replaced on every change, so emitting needs no copy.
    entries: JsValue,
    heard: Cell<u16>,
    unheard: Table<JsValue>,
}

impl Listeners {
    pub fn new(names: &'static [&'static str], as_warning: fn(Error) -> JsValue) -> Rc<Self> {
        Rc::new(Self {
            names,
            as_warning,
            entries: object! {},
            heard: Cell::new(0),
            unheard: Table::new(),
        })
    }

    /// Returns the function that removes the listener. `on_change` is called on adding and on removing.
    pub fn add(
        self: &Rc<Self>,
        name: &JsValue,
        listener: &JsValue,
        on_change: impl Fn() + 'static,
    ) -> Result {
        let known = self
            .names
            .iter()
            .copied()
            .enumerate()
            .find(|(_, known)| name.is(known));
        let Some((index, name)) = known.filter(|_| listener.is_function()) else {
            let names = array![];
            self.names
                .iter()
                .for_each(|known| names.push(crate::js::untyped::literal(known)));
            return Err(error!(
                Usage,
                "on(\"{}\") needs a function, and one of these events: {}.", name, names
            ));
        };
        let (entry, this) = (array![listener], self.clone());
        self.replace(index, name, Some(&entry));
        on_change();
        spawn(Box::pin(async move {
            this.unheard.take().for_each(|warning| this.warn(warning))
        }));
        let this = Rc::downgrade(self);
        Ok(function(move |_| {
            entry.set("length", &0);
            if let Some(this) = this.upgrade() {
                this.replace(index, name, None);
                on_change();
            }
        }))
    }

    /// Leaves out the entries that were emptied.
    fn replace(&self, index: usize, name: &'static str, added: Option<&JsValue>) {
        let entries = array![];
        for entry in self
            .entries
            .get(name)
            .items()
            .chain(added.cloned())
            .filter(|entry| entry.count() > 0)
        {
            entries.push(&entry);
        }
        self.entries.set(name, &entries);
        self.heard
            .set(self.heard.get() & !(1 << index) | u16::from(entries.count() > 0) << index);
    }

    pub fn clear(&self) {
        self.names.iter().for_each(|name| self.entries.remove(name));
    }

    /// A bit for each name, in order, that has a listener.
    pub fn heard(&self) -> u16 {
        self.heard.get()
    }

    pub fn emit(self: &Rc<Self>, name: &'static str, value: &JsValue) {
        // A warning about a warning listener would go round for ever.
        let role = (name != "warning").then_some("listener");
        for entry in self.entries.get(name).items() {
            self.call(role, &entry.at(0), value);
        }
    }

    pub fn warn(self: &Rc<Self>, warning: JsValue) {
        if self.entries.get("warning").count() > 0 {
            self.emit("warning", &warning);
        } else {
            self.unheard
                .remove(self.unheard.insert(warning).wrapping_sub(KEPT_WARNINGS));
        }
    }

    /// Calls a function, if it is one, whose result nobody waits for. Its failure is a warning about `role`.
    pub fn tell(self: &Rc<Self>, role: &'static str, listener: &JsValue, value: &JsValue) {
        self.call(Some(role), listener, value);
    }

    fn call(self: &Rc<Self>, role: Option<&'static str>, listener: &JsValue, value: &JsValue) {
        if !listener.is_function() {
            return;
        }
        let report = move |this: &Rc<Self>, thrown: Error| {
            if let Some(role) = role {
                this.warn((this.as_warning)(thrown.blaming(role)));
            }
        };
        match listener.call(array![value]) {
            Err(thrown) => report(self, thrown),
            Ok(promise) if promise.has("catch") => {
                let this = self.clone();
                promise.ask(
                    "catch",
                    array![function(move |thrown| report(&this, Error::from(thrown)))],
                );
            }
            Ok(_) => {}
        }
    }
}
