//! Messages between the tabs of an origin. They get through where COOP has severed `window.opener`.

use crate::array;
use crate::js::{JsValue, Json, Table, construct, function, on_drop, page_origin};
use std::rc::Rc;

type Listener = Rc<dyn Fn(&JsValue)>;

thread_local! {
    static LISTENERS: Table<Listener> = const { Table::new() };
    static CHANNEL: JsValue = open();
}

/// `undefined` outside a browser, where an open channel would keep the process alive.
fn open() -> JsValue {
    let channel =
        page_origin().and_then(|_| construct("BroadcastChannel", array!["mcp-wasm-client"]).ok());
    let channel = channel.unwrap_or_default();
    let deliver = function(|event| {
        for listener in LISTENERS.with(Table::values) {
            listener(&event.get("data"));
        }
    });
    channel.set("onmessage", &deliver);
    channel
}

/// Reaches every other tab, and not this one.
pub fn post(message: &JsValue) {
    CHANNEL.with(|channel| channel.ask("postMessage", array![message]));
}

/// Listens until the guard is dropped.
#[must_use]
pub fn listen(listener: Listener) -> impl Drop {
    CHANNEL.with(|_| ());
    let id = LISTENERS.with(|listeners| listeners.insert(listener));
    on_drop(move || _ = LISTENERS.with(|listeners| listeners.remove(id)))
}
