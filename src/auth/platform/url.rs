//! Parsing URLs, and writing their parameters.

use crate::auth::rules::address::Address;
use crate::auth::rules::callback::CallbackParameters;
use crate::js::{JsString, Payload, Url, text};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A `URLSearchParams`: the query of a URL, or a form.
    #[wasm_bindgen(js_name = URLSearchParams)]
    pub type Parameters;
    #[wasm_bindgen(constructor, js_class = "URLSearchParams")]
    pub fn new() -> Parameters;
    #[wasm_bindgen(method)]
    pub fn get(this: &Parameters, name: &str) -> Payload;
    #[wasm_bindgen(method, js_name = toString)]
    pub fn encode(this: &Parameters) -> JsString;
    #[wasm_bindgen(method)]
    fn set(this: &Parameters, name: &JsString, value: &JsValue);
    #[wasm_bindgen(method)]
    fn delete(this: &Parameters, name: &JsString);

    type UrlWithQuery;
    #[wasm_bindgen(method, getter, js_name = searchParams)]
    fn search_params(this: &UrlWithQuery) -> Parameters;
}

impl Parameters {
    /// Changes to these change the URL.
    pub fn of(url: &Url) -> Self {
        url.unchecked_ref::<UrlWithQuery>().search_params()
    }

    /// Sets each field, and removes those that are `null`.
    pub fn apply(&self, fields: &Payload) {
        for name in fields.keys() {
            match fields.get_key(&name).present() {
                Some(value) => self.set(&name, &text!("{}", value)),
                None => self.delete(&name),
            }
        }
    }
}

/// `None` unless it is a URL, absolute or relative to `base`.
pub fn parse(url: &str, base: Option<&JsString>) -> Option<Url> {
    Url::parse(&url.into(), base)
}

/// `target` as an absolute URL. What is no URL stays as it is, for a check to refuse.
pub fn resolve(target: &str, base: &str) -> String {
    match parse(target, Some(&base.into())) {
        Some(url) => url.href().into(),
        None => target.into(),
    }
}

pub fn address_of(url: &Url) -> Address {
    Address {
        origin: url.origin().into(),
        host: url.hostname().into(),
        path: url.pathname().into(),
        query: url.search().into(),
        is_secure: url.is_secure(),
    }
}

/// `None` unless it is an absolute URL.
pub fn address(url: &str) -> Option<Address> {
    Some(address_of(&parse(url, None)?))
}

pub fn read_callback(url: &Url) -> CallbackParameters {
    let query = Parameters::of(url);
    let read = |name| query.get(name).as_string();
    CallbackParameters {
        state: read("state"),
        iss: read("iss"),
        code: read("code"),
        error: read("error"),
        description: read("error_description"),
    }
}
