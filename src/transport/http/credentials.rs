//! The app's headers and its `AuthProvider`.

use super::endpoint::{Endpoint, HttpRequest};
use crate::app::read_headers;
use crate::error::Kind;
use crate::js::{self, AbortOnDrop, Body, Boxed, JsValue, Json, Result};
use crate::{array, object, text};

#[derive(Default)]
pub struct Credentials {
    /// The app's headers and the provider's.
    pub all: JsValue,
    from_provider: JsValue,
    /// What the provider was told about the request.
    auth_request: JsValue,
}

impl Endpoint {
    pub(super) fn has_credentials(&self) -> bool {
        self.app.has("auth") || self.app.has("headers")
    }

    /// Whether the browser may add cookies, which say who is asking without the client seeing it.
    pub fn may_send_cookies(&self) -> bool {
        let mode = self.app.options.get("credentials");
        js::page_origin().is_some()
            && (mode.is("include") || !mode.is("omit") && self.foreign_page.is_none())
    }

    /// Brings [`identity`](Self::identity) up to date.
    pub async fn check_identity(&self) -> Result<()> {
        let url = self.target.borrow().clone();
        self.credentials("POST", &url).await.map(drop)
    }

    pub fn credentials<'a>(
        &'a self,
        verb: &'static str,
        url: &'a JsValue,
    ) -> Boxed<'a, Result<Credentials>> {
        Box::pin(async move {
            let (headers, auth) = (
                self.app.options.get("headers"),
                self.app.options.get("auth"),
            );
            if !headers.is_function() && !auth.is_present() {
                return Ok(Credentials {
                    all: headers,
                    ..Credentials::default()
                });
            }
            let mut credentials = Credentials {
                all: headers,
                ..Credentials::default()
            };
            if credentials.all.is_function() {
                let headers = js::wait(credentials.all.call(array![])).await;
                credentials.all =
                    read_headers(&headers.map_err(|thrown| thrown.blaming("headers"))?)?;
            }
            if auth.is_present() {
                credentials.auth_request = object! {
                    "serverUrl" => self.url.get("href"),
                    "url" => url,
                    "method" => verb,
                    "fetch" => self.app.options.get("fetch"),
                };
                let token = js::wait(auth.invoke("token", array![credentials.auth_request])).await;
                credentials.from_provider = token_headers(token.map_err(provider_failed)?)?;
                credentials.all = credentials.all.merged(&credentials.from_provider);
            }
            // A DPoP proof is new for every request.
            let fingerprint = js::stringify(&credentials.all.without("dpop"))?;
            if !self
                .fingerprint
                .replace(fingerprint.clone())
                .same(&fingerprint)
            {
                self.identity.set(self.identity.get().wrapping_add(1));
            }
            Ok(credentials)
        })
    }

    pub(super) fn show_response(&self, credentials: &Credentials, body: &Body) {
        let auth = self.app.options.get("auth");
        if auth.get("onResponse").is_function() {
            auth.ask(
                "onResponse",
                array![credentials.auth_request, body.response],
            );
        }
    }

    /// Whether the provider has new credentials to try.
    pub(super) async fn sign_in(
        &self,
        request: &HttpRequest<'_>,
        refused: &Credentials,
        body: &Body,
        attempt: u32,
    ) -> Result<bool> {
        let auth = self.app.options.get("auth");
        if !auth.get("onUnauthorized").is_function() {
            return Ok(false);
        }
        let (_paused, mut abort) = (request.deadline.paused(), AbortOnDrop::default());
        let challenge = refused.auth_request.merged(&object! {
            "response" => body.response,
            "sent" => refused.from_provider,
            "attempt" => attempt,
            "interactive" => request.interactive,
            "signal" => abort.signal(),
        });
        let handled = js::wait(auth.invoke("onUnauthorized", array![challenge])).await;
        abort.finish();
        Ok(!handled.map_err(provider_failed)?.same(&JsValue::FALSE))
    }
}

fn token_headers(token: JsValue) -> Result {
    if token.is_falsy() {
        Ok(object! {})
    } else if token.is_string() {
        read_headers(&object! { "authorization" => text!("Bearer {}", token) })
    } else {
        read_headers(&token)
    }
}

thread_local! {
    static PROVIDER_ERRORS: JsValue = js::construct("WeakSet", array![]).unwrap_or_default();
}

fn provider_failed(thrown: js::Error) -> js::Error {
    let error = thrown.or_wrap(Kind::Auth, "Signing in failed: {}");
    PROVIDER_ERRORS.with(|errors| errors.ask("add", array![error]));
    error
}

/// Such an error may have any kind or status, and says nothing about the MCP server.
pub fn is_from_provider(error: &js::Error) -> bool {
    PROVIDER_ERRORS.with(|errors| errors.ask("has", array![error]).is_true())
}
