//! The headers of a request.

use crate::js::error::{Result, error};
use crate::js::payload::Payload;
use crate::js::to_js::ToJs;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/http/fetch.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn normalize(headers: &JsValue) -> std::result::Result<Payload, JsValue>;
}

/// Values by lower-case name, as the plain object that `fetch` is given. A change makes a new one.
#[derive(Clone, Default)]
pub struct Headers(Payload);

impl Headers {
    /// Reads any `HeadersInit`: an object, a `Headers`, a `Map` or pairs.
    pub fn read(headers: &JsValue) -> Result<Self> {
        // The platform's error is dropped, because it quotes the value.
        normalize(headers).map(Self).map_err(|_| {
            error!(
                Usage,
                "headers must be an object, and each header or token valid in HTTP."
            )
        })
    }

    /// `name` is in lower case. An absent value changes nothing.
    #[must_use]
    pub fn with(&self, name: &'static str, value: &impl ToJs) -> Self {
        Self(self.0.shallow_copy().with_field(name, value))
    }

    /// `name` is in lower case.
    #[must_use]
    pub fn with_named(&self, name: &JsString, value: &JsString) -> Self {
        let copy = self.0.shallow_copy();
        copy.set_key(name, value);
        Self(copy)
    }

    #[must_use]
    pub fn without(&self, name: &'static str) -> Self {
        Self(self.0.without(name))
    }

    /// Those of `other` win.
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        Self(self.0.merged(&other.0))
    }

    pub fn get(&self, name: &JsString) -> Option<JsString> {
        self.0.get_key(name).text()
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.0.has(name)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = JsString> + use<> {
        self.0.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.names().len() == 0
    }

    pub fn equals(&self, other: &Self) -> bool {
        let has_same_value = |name: JsString| self.0.get_key(&name).equals(&other.0.get_key(&name));
        self.names().len() == other.names().len() && self.names().all(has_same_value)
    }
}

/// A copy, which whoever gets it may change.
impl ToJs for Headers {
    fn to_js(&self) -> JsValue {
        self.0.shallow_copy().into()
    }
}
