//! Messages between the tabs of an origin. They get through where COOP has severed `window.opener`.

use crate::js::{Payload, Table, browser_origin, closure, on_drop};
use js_sys::Function;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type BroadcastChannel;
    #[wasm_bindgen(catch, constructor)]
    fn new(name: &str) -> Result<BroadcastChannel, JsValue>;
    #[wasm_bindgen(method, setter)]
    fn set_onmessage(this: &BroadcastChannel, listener: &Function);
    /// It throws only on a closed channel or a value that is not JSON.
    #[wasm_bindgen(method, js_name = postMessage)]
    fn post_message(this: &BroadcastChannel, message: &Payload);
}

type ChannelListener = Rc<dyn Fn(&Payload)>;

thread_local! {
    static LISTENERS: Table<ChannelListener> = const { Table::new() };
    static CHANNEL: Option<BroadcastChannel> = open();
}

/// `None` outside a browser, where an open channel would keep the process alive.
fn open() -> Option<BroadcastChannel> {
    browser_origin()?;
    let channel = BroadcastChannel::new("mcp-wasm-client").ok()?;
    channel.set_onmessage(&closure(|event| {
        let message = event.unchecked_ref::<Payload>().get("data");
        for listener in LISTENERS.with(Table::values) {
            listener(&message);
        }
    }));
    Some(channel)
}

/// Reaches every other tab, and not this one.
pub fn post(message: &Payload) {
    CHANNEL.with(|channel| {
        channel
            .as_ref()
            .map(|channel| channel.post_message(message))
    });
}

/// Listens until the guard is dropped.
#[must_use]
pub fn listen(listener: ChannelListener) -> impl Drop {
    CHANNEL.with(|_| ());
    let id = LISTENERS.with(|listeners| listeners.insert(listener));
    on_drop(move || _ = LISTENERS.with(|listeners| listeners.remove(id)))
}
