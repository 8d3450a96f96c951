//! Redirects of requests that carry credentials.
//!
//! `fetch` would take custom headers along to any origin, so these are followed by hand, and only within
//! the server's origin.

use super::Endpoint;
use crate::js::{self, Body, JsValue, Json, Result};
use crate::{error, object};

impl Endpoint {
    pub(super) fn is_redirect(&self, body: &Body) -> bool {
        // From an address that has worked, a 302 may mean "done, see here", and the request must not be repeated.
        let has_moved = matches!(body.status, 0 | 301 | 307 | 308)
            || body.status == 302 && !self.has_succeeded.get();
        has_moved && self.has_credentials()
    }

    pub(super) async fn redirect_target(
        &self,
        from: &JsValue,
        body: &Body,
        verb: &'static str,
    ) -> Result {
        let mut location = js::header(&body.response, "location");
        if !location.is_string() {
            // A browser hides the address, so a request without credentials goes ahead to find it.
            let init = match verb {
                "POST" => self.harmless_init(&JsValue::UNDEFINED),
                _ => object! { "cache" => "no-store" },
            };
            init.set("redirect", &"follow");
            init.set("credentials", &"omit");
            let scout = self
                .fetch(from, &init)
                .await
                .map(|body| body.response.clone())
                .unwrap_or_default();
            location = if scout.get("redirected").is_true() {
                scout.get("url")
            } else {
                JsValue::UNDEFINED
            };
        }
        let location = Some(location).filter(JsValue::is_string);
        location.as_ref().and_then(|location| self.resolve(location, from)).ok_or_else(|| {
            let known = location.and_then(|location| js::parse_url(&location, from));
            let elsewhere = known
                .map(|url| js::describe_url(&url))
                .unwrap_or_default()
                .or(&"an address that the browser hides");
            let template = "{} redirects to {}. Credentials and headers are never sent to another origin: \
                            if you trust that address, connect to it directly.";
            let error = error!(Http, template, js::describe_url(&self.url), elsewhere);
            if body.status == 0 { error } else { error.with("status", &body.status) }
        })
    }
}
