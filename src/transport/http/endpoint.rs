//! A server's URL, and one HTTP request to it.

use super::refusal;
use crate::app::App;
use crate::js::{self, Body, Boxed, Deadline, JsValue, Json, Result};
use crate::transport::Outcome;
use crate::{error, object};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Bounds sign-in loops, such as a server that keeps asking for more scope.
const MOST_CHALLENGES: u32 = 4;
const MOST_REDIRECTS: u32 = 5;

pub(super) const HARMLESS_BODY: &str = r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#;

/// Lasts as long as the client, across sessions.
pub struct Endpoint {
    pub app: Rc<App>,
    /// A `URL`.
    pub url: JsValue,
    /// Where requests go: the URL's `href`, or where that has been seen to redirect.
    pub(super) target: RefCell<JsValue>,
    /// The page's origin, if there is a page and the server is not on it.
    pub(super) foreign_page: Option<JsValue>,
    /// Its keys are the headers that a preflight has let through.
    pub(super) allowed_headers: RefCell<JsValue>,
    pub(super) has_succeeded: Cell<bool>,
    pub(super) fingerprint: RefCell<JsValue>,
    /// Counts changes of credentials.
    pub identity: Cell<u32>,
}

pub(super) struct HttpRequest<'a> {
    pub verb: &'static str,
    /// `None` for the server's own URL.
    pub url: Option<&'a JsValue>,
    /// The protocol's headers, by lower-case name.
    pub headers: JsValue,
    pub body: JsValue,
    pub deadline: &'a Deadline,
    /// Whether someone is waiting for it, and so may be asked to sign in.
    pub interactive: bool,
}

impl Endpoint {
    pub fn new(app: Rc<App>, address: &JsValue) -> Result<Self> {
        // A relative URL must look like one, or a mistyped "example.com/mcp" would go to the page's server.
        let base = if address.matches(r"^\s*\.{0,2}/") {
            js::global("location").get("href")
        } else {
            JsValue::UNDEFINED
        };
        let url = js::parse_url(address, &base)
            .filter(|url| url.get("protocol").matches("^(http|ws)s?:"))
            .ok_or_else(|| {
                error!(
                    Usage,
                    "The server's URL must start with https://, http://, wss:// or ws://."
                )
            })?;
        if !url.get("username").is("") || !url.get("password").is("") {
            return Err(error!(
                Usage,
                "The server's URL must not hold a user name or password. Use the headers option."
            ));
        }
        url.set("hash", &"");
        Ok(Self {
            app,
            target: RefCell::new(url.get("href")),
            foreign_page: js::page_origin().filter(|page| !page.same(&url.get("origin"))),
            url,
            allowed_headers: RefCell::default(),
            has_succeeded: Cell::new(false),
            fingerprint: RefCell::default(),
            identity: Cell::new(0),
        })
    }

    pub fn is_websocket(&self) -> bool {
        self.url.get("protocol").matches("^ws")
    }

    /// Resolves a URL that the server gave. `None` if it leaves the server's origin.
    pub(super) fn resolve(&self, url: &JsValue, base: &JsValue) -> Option<JsValue> {
        let url = js::parse_url(url, base)?;
        url.get("origin")
            .same(&self.url.get("origin"))
            .then(|| url.get("href"))
    }

    /// Gives a 2xx response, after any sign-in and redirects.
    pub(super) fn request<'a>(&'a self, request: &'a HttpRequest) -> Boxed<'a, Outcome<Body>> {
        Box::pin(async move {
            let mut url = request
                .url
                .cloned()
                .unwrap_or_else(|| self.target.borrow().clone());
            let (mut challenges, mut redirects) = (0, 0);
            loop {
                let credentials = self.credentials(request.verb, &url).await?;
                let headers = credentials.all.merged(&request.headers);
                let mut body = match self
                    .fetch(&url, &self.init(request.verb, &headers, &request.body))
                    .await
                {
                    Ok(body) => body,
                    Err(error) => return Err(self.explain(error, &url, &headers).await),
                };
                self.note_allowed(&headers);
                self.show_response(&credentials, &body);
                if self.is_redirect(&body) {
                    redirects += 1;
                    if redirects > MOST_REDIRECTS {
                        return Err(error!(
                            Http,
                            "{} answers with too many redirects.",
                            js::describe_url(&self.url)
                        )
                        .into());
                    }
                    url = js::out_of_line(self.redirect_target(&url, &body, request.verb)).await?;
                    continue;
                }
                if body.is_ok() {
                    self.has_succeeded.set(true);
                    if redirects > 0 && request.url.is_none() && !refusal::is_html(&body) {
                        self.target.replace(url);
                    }
                    return Ok(body);
                }
                let refusal = js::out_of_line(refusal::read(self, &mut body)).await;
                challenges += 1;
                let is_challenge =
                    matches!(body.status, 401 | 403) && challenges <= MOST_CHALLENGES;
                if !is_challenge
                    || !js::out_of_line(self.sign_in(request, &credentials, &body, challenges))
                        .await?
                {
                    return Err(refusal);
                }
            }
        })
    }

    pub(super) fn init(&self, verb: &'static str, headers: &JsValue, body: &JsValue) -> JsValue {
        let init = object! {
            "method" => verb,
            "headers" => headers,
            "body" => body,
            "credentials" => self.app.options.get("credentials"),
        };
        if self.has_credentials() {
            init.set("redirect", &"manual");
        }
        if verb != "POST" {
            // Chromium's cache makes a second GET of a URL wait for the first, which never ends.
            init.set("cache", &"no-store");
        }
        init
    }

    pub(super) fn fetch<'a>(
        &'a self,
        url: &'a JsValue,
        init: &'a JsValue,
    ) -> Boxed<'a, Result<Body>> {
        Box::pin(async move { js::fetch(&self.app.options.get("fetch"), url, init).await })
    }

    /// A request that changes nothing on the server, to learn what the browser does with it.
    pub(super) fn harmless_init(&self, headers: &JsValue) -> JsValue {
        let headers = headers.merged(&object! { "content-type" => "application/json" });
        self.init("POST", &headers, crate::js::untyped::literal(HARMLESS_BODY))
    }
}
