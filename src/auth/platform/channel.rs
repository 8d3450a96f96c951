//! Messages between the tabs of an origin. They get through where COOP has severed `window.opener`.

use crate::js::{JsString, Payload, Table, browser_origin, closure, object, on_drop};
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

/// A sign-in that began or ended.
#[derive(Clone)]
pub struct SignInChange {
    pub server: JsString,
    pub signed_in: bool,
    /// A tab of release 0.2.0 sends none.
    pub sign_in_id: Option<String>,
}

impl SignInChange {
    /// The value of the `change` event.
    pub fn to_payload(&self) -> Payload {
        object! { "server" => self.server, "signedIn" => self.signed_in, "signInId" => self.sign_in_id }
    }
}

pub enum TabMessage {
    /// A record of some store was written.
    StoreChanged,
    /// `session` is the name of its record.
    SessionChanged {
        session: JsString,
        change: SignInChange,
    },
    /// With the flow's `state`, and what that step carries.
    Popup(PopupStep, JsString, JsString),
}

#[derive(Clone, Copy, PartialEq)]
pub enum PopupStep {
    /// From the callback page to the tab that holds the flow, with its URL.
    Callback,
    /// That tab's answer, with the server.
    Receipt,
}

/// A tab that was opened before the app was updated sends and reads the same fields.
impl TabMessage {
    fn read(message: &Payload) -> Option<Self> {
        let text = |key| message.get(key).text();
        Some(if let Some(state) = text("state") {
            Self::Popup(PopupStep::Callback, state, text("callback")?)
        } else if let Some(state) = text("received") {
            Self::Popup(PopupStep::Receipt, state, text("server")?)
        } else if let Some(session) = text("session") {
            let change = SignInChange {
                server: text("server")?,
                signed_in: message.get("signedIn").is_true(),
                sign_in_id: text("signInId").map(String::from),
            };
            Self::SessionChanged { session, change }
        } else {
            Self::StoreChanged
        })
    }

    fn write(&self) -> Payload {
        match self {
            Self::StoreChanged => object! { "changed" => true },
            Self::SessionChanged { session, change } => {
                change.to_payload().with_field("session", session)
            }
            Self::Popup(PopupStep::Callback, state, url) => {
                object! { "state" => state, "callback" => url }
            }
            Self::Popup(PopupStep::Receipt, state, server) => {
                object! { "received" => state, "server" => server }
            }
        }
    }
}

type ChannelListener = Rc<dyn Fn(&TabMessage)>;

thread_local! {
    static LISTENERS: Table<ChannelListener> = const { Table::new() };
    static CHANNEL: Option<BroadcastChannel> = open();
}

/// `None` outside a browser, where an open channel would keep the process alive.
fn open() -> Option<BroadcastChannel> {
    browser_origin()?;
    let channel = BroadcastChannel::new("mcp-wasm-client").ok()?;
    channel.set_onmessage(&closure(|event| {
        let Some(message) = TabMessage::read(&event.unchecked_ref::<Payload>().get("data")) else {
            return;
        };
        for listener in LISTENERS.with(Table::values) {
            listener(&message);
        }
    }));
    Some(channel)
}

/// Reaches every other tab, and not this one.
pub fn post(message: TabMessage) {
    CHANNEL.with(|channel| {
        if let Some(channel) = channel {
            channel.post_message(&message.write());
        }
    });
}

/// Listens until the guard is dropped.
#[must_use]
pub fn listen(listener: ChannelListener) -> impl Drop {
    CHANNEL.with(|_| ());
    let id = LISTENERS.with(|listeners| listeners.insert(listener));
    on_drop(move || _ = LISTENERS.with(|listeners| listeners.remove(id)))
}
