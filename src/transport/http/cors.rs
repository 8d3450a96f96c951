//! Why `fetch` failed. A browser says "Failed to fetch" for an outage and for every CORS fault alike, so
//! further, harmless requests tell them apart.

use super::remote::Remote;
use crate::js::http::{Cookies, Headers, NetworkError, unused_proxy_advice};
use crate::js::{self, Error, JsString, error, text};
use crate::transport::failure::{Delivery, Failure};
use std::cell::RefCell;

const PROTOCOL_HEADERS: &str = "content-type, authorization, mcp-protocol-version, mcp-method, mcp-name, mcp-session-id, last-event-id";

/// The headers that a preflight has let through; `None` before any request has.
#[derive(Default)]
pub struct AllowedHeaders(RefCell<Option<Headers>>);

impl AllowedHeaders {
    pub fn add(&self, headers: &Headers) {
        let allowed = self.0.take().unwrap_or_default();
        self.0.replace(Some(allowed.merged(headers)));
    }

    /// The headers that are allowed, and the others. A preflight sees only names, so those get a value that no
    /// gateway acts on.
    fn split(&self, headers: &Headers) -> (Headers, Headers) {
        let allowed = self.0.borrow().clone().unwrap_or_default();
        let mut known = Headers::default();
        let mut untried = Headers::default();
        for name in headers.names() {
            match allowed.get(&name).and(headers.get(&name)) {
                Some(value) => known = known.with_named(&name, &value),
                None => untried = untried.with_named(&name, js::literal("ping")),
            }
        }
        (known, untried)
    }
}

pub struct FailedFetch<'a> {
    pub remote: &'a Remote,
    pub allowed: &'a AllowedHeaders,
    pub url: &'a JsString,
    pub headers: &'a Headers,
    pub error: Error,
}

impl FailedFetch<'_> {
    pub async fn explain(self) -> Failure {
        if self.error.is_ours() {
            return self.error.into();
        }
        let Some(page) = &self.remote.foreign_page else {
            return self.unreachable("");
        };
        if self.allowed.0.borrow().is_none() {
            return match self.remote.context.hooks().fetch.is_up(self.url).await {
                true => Delivery::BlockedByCors.with(self.without_cors(page)),
                false => {
                    self.unreachable(" If it is up, check its CORS headers and this page's CSP.")
                }
            };
        }
        let (known, untried) = self.allowed.split(self.headers);
        let all = known.merged(&untried);
        // A blocked tool call is sent again, so one unlucky probe must not pass for a refused preflight.
        if !untried.is_empty()
            && !self.gets_through(&all).await
            && self.gets_through(&known).await
            && !self.gets_through(&all).await
            && let Some(error) = self.refused_header()
        {
            return Delivery::BlockedByCors.with(error);
        }
        let mut failure = self.unreachable("");
        // The 404 for an unknown session often comes from a router, without CORS headers.
        if known.has("mcp-session-id")
            && self.gets_through(&known.without("mcp-session-id")).await
            && !self.gets_through(&known).await
        {
            failure.delivery = Delivery::UnknownAndSessionGone;
        }
        failure
    }

    async fn gets_through(&self, headers: &Headers) -> bool {
        let probe = self.remote.harmless_post(headers);
        self.remote.fetch(self.url, &probe).await.is_ok()
    }

    fn without_cors(&self, page: &JsString) -> Error {
        let cookies = match self.remote.context.options.cookies {
            Some(Cookies::Include) => " Access-Control-Allow-Credentials: true,",
            _ => "",
        };
        let mut names = js::literal(PROTOCOL_HEADERS).clone();
        for name in self.headers.names() {
            if !js::matches(
                &name,
                "^(accept|content-type|authorization|last-event-id|mcp-(protocol-version|method|name|session-id))$",
            ) {
                names = text!("{}, {}", names, name);
            }
        }
        let template = "{} is up, but CORS blocks this page. It must answer OPTIONS, and send \
                        Access-Control-Allow-Origin: {},{} Access-Control-Allow-Headers: {} and \
                        Access-Control-Expose-Headers: mcp-session-id, www-authenticate. If you cannot change \
                        the server, reach it through mcp-wasm-client/relay.";
        error!(Cors, template, self.remote.label(), page, cookies, names)
    }

    /// `None` if another request has got the headers through meanwhile.
    fn refused_header(&self) -> Option<Error> {
        let (_, refused) = self.allowed.split(self.headers);
        let names = refused
            .names()
            .reduce(|names, name| text!("{}, {}", names, name))?;
        let template = "The CORS preflight of {} refuses a header that is needed. Add {} to its \
                        Access-Control-Allow-Headers.";
        Some(error!(Cors, template, self.remote.label(), names))
    }

    fn unreachable(&self, more_advice: &'static str) -> Failure {
        let cause = NetworkError::of(&self.error);
        let delivery = match cause.is_unconnected() {
            true => Delivery::NeverSent,
            false => Delivery::Unknown,
        };
        let reason = cause.reason().or(self.error.message());
        let advice = match (cause.advice(), self.remote.has_succeeded.get()) {
            (Some(advice), _) => js::literal(advice).clone(),
            (None, true) => {
                text!(" It answered before, so the server, a proxy or the network has failed.")
            }
            (None, false) => text!(
                "{} Check the URL, and that the server is running.",
                unused_proxy_advice().as_ref().unwrap_or(js::literal(""))
            ),
        };
        let template = "Could not reach {} ({}).{}{}";
        let error = error!(
            Network,
            template,
            self.remote.label(),
            reason,
            advice,
            more_advice
        );
        delivery.with(error.with_cause(&self.error))
    }
}
