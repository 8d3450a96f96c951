//! JS functions as listeners. Whatever one does, the others and the emitter go on.

use crate::js::{self, Callback, Emitter, Error, Event, Payload, Result, ToJs, array, error};
use js_sys::Function;
use std::rc::{Rc, Weak};
use wasm_bindgen::JsValue;

/// An event whose [`ToJs`] is the value that its listeners get.
pub trait JsEvent: Event + ToJs {
    /// The event that reports a failure of one of the app's functions.
    fn warning(error: Error) -> Self;
}

/// `on(name, listener)`. Returns the function that removes the listener.
pub fn listen<E: JsEvent>(
    emitter: &Rc<Emitter<E>>,
    name: &Payload,
    listener: JsValue,
) -> Result<Function> {
    let kind = E::NAMES.iter().position(|known| name.is(known));
    let (Some(kind), Some(listener)) = (kind, Callback::new(listener)) else {
        let names: Payload = E::NAMES.iter().collect();
        return Err(error!(
            Usage,
            "on(\"{}\") needs a function, and one of these events: {}.", name, names
        ));
    };
    let weak = Rc::downgrade(emitter);
    // A warning about a warning listener would go round for ever.
    let warned = if name.is("warning") {
        Weak::new()
    } else {
        weak.clone()
    };
    let id = emitter.add(
        kind,
        Rc::new(move |event| tell(&warned, "listener", &listener, &event.to_js())),
    );
    Ok(js::closure(move |_| {
        if let Some(emitter) = weak.upgrade() {
            emitter.remove(id);
        }
    }))
}

/// Calls a function whose result nobody waits for. Its failure is a warning about `role`.
pub fn tell<E: JsEvent>(
    warned: &Weak<Emitter<E>>,
    role: &'static str,
    callback: &Callback,
    value: &JsValue,
) {
    let outcome = callback.call(array![value]);
    let warned = warned.clone();
    js::on_rejection(outcome, move |thrown| {
        if let Some(emitter) = warned.upgrade() {
            emitter.emit_or_keep(E::warning(thrown.blaming(role)));
        }
    });
}
