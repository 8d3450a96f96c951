//! URLs, parsed by the platform.

use super::text::{matches, text};
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The platform's `URL`. Unlike web-sys's, it leaves its strings in JS.
    #[derive(Clone)]
    #[wasm_bindgen(js_name = URL)]
    pub type Url;
    #[wasm_bindgen(catch, constructor, js_class = "URL")]
    fn new(url: &JsString, base: &JsValue) -> Result<Url, JsValue>;
    #[wasm_bindgen(method, getter)]
    pub fn href(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn protocol(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn username(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn password(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn host(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn hostname(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn pathname(this: &Url) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn search(this: &Url) -> JsString;
    #[wasm_bindgen(method, setter)]
    pub fn set_hash(this: &Url, hash: &JsString);
}

impl Url {
    /// `None` if it is not a URL.
    pub fn parse(url: &JsString, base: Option<&JsString>) -> Option<Self> {
        Self::new(url, base.map_or(&JsValue::UNDEFINED, |base| base)).ok()
    }

    pub fn is_loopback(&self) -> bool {
        matches(
            &self.hostname(),
            r"^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$",
        )
    }

    /// https, or http on loopback: the only addresses that may be shown to a user or sent a credential.
    pub fn is_secure(&self) -> bool {
        let protocol = self.protocol();
        matches(&protocol, "^https:") || matches(&protocol, "^http:") && self.is_loopback()
    }

    /// For messages: without the query, which often holds a key.
    pub fn describe(&self) -> JsString {
        text!("{}{}", self.origin(), self.pathname())
    }
}
