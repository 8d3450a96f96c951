//! Sending a request.

use super::headers::Headers;
use super::response::Response;
use crate::js::abort::AbortOnDrop;
use crate::js::error::{Error, Result};
use crate::js::payload::{Payload, object};
use crate::js::promise::wait;
use crate::js::task::Boxed;
use crate::js::to_js::ToJs;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/http/fetch.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn send(
        custom: &JsValue,
        url: &JsString,
        init: &Payload,
    ) -> std::result::Result<JsValue, JsValue>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    #[default]
    Get,
    Post,
    Delete,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Delete => "DELETE",
        }
    }
}

/// `fetch`'s `credentials`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cookies {
    Omit,
    SameOrigin,
    Include,
}

impl Cookies {
    pub const CHOICES: [(&'static str, Self); 3] = [
        ("omit", Self::Omit),
        ("same-origin", Self::SameOrigin),
        ("include", Self::Include),
    ];

    fn name(self) -> Option<&'static str> {
        let (name, _) = Self::CHOICES.iter().find(|(_, choice)| *choice == self)?;
        Some(name)
    }
}

/// `fetch`'s `redirect`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redirects {
    #[default]
    Follow,
    /// A browser then gives status 0, and hides the address.
    Manual,
}

#[derive(Clone, Default)]
pub struct RequestInit {
    pub verb: Verb,
    pub headers: Headers,
    pub body: Option<JsString>,
    pub cookies: Option<Cookies>,
    pub redirects: Redirects,
}

/// The app's `fetch`, or by default the global one.
#[derive(Clone, Default)]
pub struct Fetch(JsValue);

impl Fetch {
    pub fn custom(function: JsValue) -> Self {
        Self(function)
    }

    pub fn is_custom(&self) -> bool {
        !self.0.is_undefined()
    }

    /// Where its requests really go, if it says so, as `relayFetch()` does.
    pub fn via(&self) -> Option<JsString> {
        Payload::of(&self.0).get("via").text()
    }

    /// Dropping the future or the response hangs up. What `fetch` throws comes back as it is.
    pub fn send(&self, url: &JsString, init: &RequestInit) -> Boxed<'static, Result<Response>> {
        let init = object! {
            "method" => init.verb.name(),
            "headers" => init.headers,
            "body" => init.body,
            "credentials" => init.cookies.and_then(Cookies::name),
            "redirect" => (init.redirects == Redirects::Manual).then_some("manual"),
            // Chromium's cache makes a second GET of a URL wait for the first, which may never end.
            "cache" => (init.verb != Verb::Post).then_some("no-store"),
        };
        self.start(url, init)
    }

    /// In a browser, tells a server without CORS from one that is down: its reply cannot be read, but it arrives.
    pub async fn is_up(&self, url: &JsString) -> bool {
        let init = object! {
            "method" => "HEAD",
            "mode" => "no-cors",
            "credentials" => "omit",
            "cache" => "no-store",
        };
        self.start(url, init).await.is_ok()
    }

    fn start(&self, url: &JsString, init: Payload) -> Boxed<'static, Result<Response>> {
        let abort = AbortOnDrop::default();
        init.set("signal", &abort.signal());
        let response = wait(send(&self.0, url, &init).map_err(Error::from));
        Box::pin(async { Response::new(response.await?, abort) })
    }
}

/// `undefined` for the global one.
impl ToJs for Fetch {
    fn to_js(&self) -> JsValue {
        self.0.clone()
    }
}
