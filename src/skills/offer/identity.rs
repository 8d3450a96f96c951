//! What makes a server the same one. Its own account of itself does not count.

use crate::js::{self, Fields, JsValue, Result, array};
use js_sys::{Object, WeakMap};
use wasm_bindgen::JsCast;

pub struct Identity {
    /// Its name in the host, and its URL or command line.
    pub address: String,
    /// Stands for the transport or the client of a server that the app reaches by itself. To hold that would keep
    /// whatever it names, the offer too, from being collected.
    channel: JsValue,
}

thread_local! {
    static TOKENS: WeakMap = WeakMap::new();
}

fn token_of(object: JsValue) -> JsValue {
    TOKENS.with(|tokens| {
        if !tokens.has(object.unchecked_ref()) {
            tokens.set(object.unchecked_ref(), &Object::new());
        }
        tokens.get(object.unchecked_ref())
    })
}

impl Identity {
    /// `config` is a `ServerConfig`.
    pub fn of(name: &String, config: &Fields) -> Result<Self> {
        let parts = array![name];
        for key in ["url", "command", "args", "cwd"] {
            parts.push(&config.value(key)?.unwrap_or_default());
        }
        let channel = config.value("transport")?.or(config.value("client")?);
        Ok(Self {
            address: parts.stringify()?.into(),
            channel: channel
                .filter(|channel| channel.is_object() || channel.is_function())
                .map_or(JsValue::UNDEFINED, token_of),
        })
    }

    pub fn is(&self, other: &Self) -> bool {
        self.address == other.address && js::same(&self.channel, &other.channel)
    }
}
