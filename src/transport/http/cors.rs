//! Why `fetch` failed. A browser says "Failed to fetch" for an outage and for every CORS fault alike, so
//! further, harmless requests tell them apart.

use super::Endpoint;
use crate::js::strings::Strings;
use crate::js::{self, Boxed, Error, JsValue, Json};
use crate::transport::{Failure, Fate};
use crate::{array, error, object, text};

const PROTOCOL_HEADERS: &str = "content-type, authorization, mcp-protocol-version, mcp-method, mcp-name, mcp-session-id, last-event-id";

impl Endpoint {
    pub(super) fn note_allowed(&self, headers: &JsValue) {
        if self.foreign_page.is_some() {
            let allowed = self.allowed_headers.take();
            self.allowed_headers.replace(allowed.merged(headers));
        }
    }

    pub(super) fn explain<'a>(
        &'a self,
        error: Error,
        url: &'a JsValue,
        headers: &'a JsValue,
    ) -> Boxed<'a, Failure> {
        Box::pin(async move {
            if error.is_ours() {
                return error.into();
            }
            let Some(page) = &self.foreign_page else {
                return self.unreachable(error, "");
            };
            let server = js::describe_url(&self.url);
            let is_first_contact = self.allowed_headers.borrow().is_undefined();
            if is_first_contact {
                // Without CORS the reply cannot be read, but its arrival shows that the server is up.
                let init = object! { "method" => "HEAD", "mode" => "no-cors", "credentials" => "omit", "cache" => "no-store" };
                if self.fetch(url, &init).await.is_err() {
                    return self.unreachable(
                        error,
                        " If it is up, check its CORS headers and this page's CSP.",
                    );
                }
                let with_cookies = self.app.options.get("credentials").is("include");
                let cookies = if with_cookies {
                    " Access-Control-Allow-Credentials: true,"
                } else {
                    ""
                };
                let template = "{} is up, but CORS blocks this page. It must answer OPTIONS, and send \
                                Access-Control-Allow-Origin: {},{} Access-Control-Allow-Headers: {} and \
                                Access-Control-Expose-Headers: mcp-session-id, www-authenticate.";
                return Fate::Blocked.with(error!(
                    Cors,
                    template,
                    server,
                    page,
                    cookies,
                    headers_to_allow(headers)
                ));
            }
            let (known, untried) = self.sort_headers(headers);
            if untried.keys().next().is_some() {
                // A blocked tool call is sent again, so one unlucky probe must not pass for a refused preflight.
                let all = known.merged(&untried);
                if !self.gets_through(url, &all).await
                    && self.is_only_obstacle(url, &known, &all).await
                {
                    let names = self.sort_headers(headers).1.key_list();
                    let template = "The CORS preflight of {} refuses a header that is needed. Add {} to its \
                                    Access-Control-Allow-Headers.";
                    if names.count() > 0 {
                        return Fate::Blocked.with(error!(
                            Cors,
                            template,
                            server,
                            names.joined(", ")
                        ));
                    }
                }
            }
            // The 404 for an unknown session often comes from a router, without CORS headers.
            let failure = self.unreachable(error, "");
            if known.has("mcp-session-id")
                && self
                    .is_only_obstacle(url, &known.without("mcp-session-id"), &known)
                    .await
            {
                return Fate::Expired.with(failure.error);
            }
            failure
        })
    }

    /// The headers that a preflight has allowed before, and the others. A preflight sees only names, so those
    /// get a value that no gateway acts on.
    fn sort_headers(&self, headers: &JsValue) -> (JsValue, JsValue) {
        let (allowed, known, untried) = (
            self.allowed_headers.borrow().clone(),
            object! {},
            object! {},
        );
        for name in headers.keys() {
            if allowed.get_key(&name).is_present() {
                known.set_key(&name, &headers.get_key(&name));
            } else {
                untried.set_key(&name, crate::js::untyped::literal("ping"));
            }
        }
        (known, untried)
    }

    fn is_only_obstacle<'a>(
        &'a self,
        url: &'a JsValue,
        without: &'a JsValue,
        with: &'a JsValue,
    ) -> Boxed<'a, bool> {
        Box::pin(async move {
            self.gets_through(url, without).await && !self.gets_through(url, with).await
        })
    }

    fn gets_through<'a>(&'a self, url: &'a JsValue, headers: &'a JsValue) -> Boxed<'a, bool> {
        Box::pin(async move { self.fetch(url, &self.harmless_init(headers)).await.is_ok() })
    }

    fn unreachable(&self, error: Error, advice: &'static str) -> Failure {
        // Node keeps the real reason in the cause.
        let code = error.old().get("cause").get("code");
        let reason = code
            .clone()
            .or(&error.old().get("cause").get("message"))
            .or(&error.message());
        let fate = if code.is_any(&["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"]) {
            Fate::Unsent
        } else {
            Fate::Lost
        };
        let template = "Could not reach {} ({}). Check the URL, and that the server is running.{}";
        fate.with(
            error!(
                Network,
                template,
                js::describe_url(&self.url),
                reason,
                advice
            )
            .with("cause", &error),
        )
    }
}

fn headers_to_allow(sent: &JsValue) -> JsValue {
    let mut list = crate::js::untyped::literal(PROTOCOL_HEADERS).clone();
    let protocol = list.ask("split", array![", "]);
    for name in sent
        .keys()
        .filter(|name| !name.is("accept") && !protocol.includes(&name))
    {
        list = text!("{}, {}", list, name);
    }
    list
}
