//! A server's URL, and `fetch` as the app has set it up.

use crate::context::ClientContext;
use crate::js::http::{Cookies, Headers, NetworkError, Redirects, RequestInit, Response, Verb};
use crate::js::{self, Boxed, Error, Fields, JsString, JsValue, Payload, Result, Url, error};
use crate::transport::failure::{Delivery, Failure};
use std::cell::Cell;
use std::rc::Rc;

/// A request that changes nothing on the server.
pub const HARMLESS_BODY: &str = r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#;

pub struct Remote {
    pub context: Rc<ClientContext>,
    pub url: Url,
    /// What the browser connects to: the URL, or a relay.
    pub first_hop: Url,
    pub is_in_browser: bool,
    /// A browser does, unless a relay passes them on as data.
    pub hides_redirects: bool,
    /// The app's `fetch` may put a key on a request, whichever origin that goes to.
    pub may_add_credentials: bool,
    /// The page's origin, if there is a page and the server is not on it.
    pub foreign_page: Option<JsString>,
    /// Whether the URL has been seen to work, and so is not what is wrong.
    pub has_succeeded: Cell<bool>,
    /// Whether its first success set a cookie, which only a browser would send back.
    sets_cookie: Cell<bool>,
}

impl Remote {
    pub fn new(context: Rc<ClientContext>, address: &JsString) -> Result<Self> {
        let page_url = Fields::of(&js::global("location"), "location")?.text("href")?;
        // A relative URL must look like one, or a mistyped "example.com/mcp" would go to the page's server.
        let base = page_url
            .as_ref()
            .filter(|_| js::matches(address, r"^\s*\.{0,2}/"));
        let url =
            Url::parse(address, base).filter(|url| js::matches(&url.protocol(), "^(http|ws)s?:"));
        let Some(url) = url else {
            return Err(error!(
                Usage,
                "The server's URL must start with https://, http://, wss:// or ws://."
            ));
        };
        if url.username().length() + url.password().length() > 0 {
            return Err(error!(
                Usage,
                "The server's URL must not hold a user name or password. Use the headers option."
            ));
        }
        url.set_hash(js::literal(""));
        let page = js::browser_origin();
        let fetch = &context.hooks().fetch;
        let relay = fetch.via();
        let is_direct = relay.is_none();
        let relay = relay.and_then(|relay| Url::parse(&relay, page_url.as_ref()));
        let first_hop = relay.unwrap_or_else(|| url.clone());
        Ok(Self {
            context,
            is_in_browser: page.is_some(),
            hides_redirects: page.is_some() && is_direct,
            may_add_credentials: fetch.is_custom() && is_direct,
            foreign_page: page.filter(|page| !js::same(page, &first_hop.origin())),
            first_hop,
            url,
            has_succeeded: Cell::new(false),
            sets_cookie: Cell::new(false),
        })
    }

    /// For messages.
    pub fn label(&self) -> JsString {
        self.url.describe()
    }

    pub fn is_websocket(&self) -> bool {
        js::matches(&self.url.protocol(), "^ws")
    }

    pub fn seems_offline(&self) -> bool {
        let is_online = || Payload::of(&js::global("navigator")).get("onLine");
        self.is_in_browser && js::same(&is_online(), &JsValue::FALSE)
    }

    pub fn is_own_origin(&self, url: &Url) -> bool {
        js::same(&url.origin(), &self.url.origin())
    }

    /// Whether something may say who is asking without the client seeing it: a cookie, or the app's `fetch`.
    pub fn has_unseen_credentials(&self) -> bool {
        let sends_cookies = match self.context.options.cookies {
            Some(Cookies::Include) => true,
            Some(Cookies::Omit) => false,
            _ => self.foreign_page.is_none(),
        };
        self.is_in_browser && sends_cookies || self.context.hooks().fetch.is_custom()
    }

    pub fn fetch(&self, url: &JsString, init: &RequestInit) -> Boxed<'static, Result<Response>> {
        self.context.hooks().fetch.send(url, init)
    }

    pub fn note_success(&self, response: &Response) {
        if !self.has_succeeded.replace(true) {
            self.sets_cookie
                .set(matches!(response.header("set-cookie"), Ok(Some(_))));
        }
    }

    pub fn lost_session(&self, error: Error) -> Failure {
        let advice = "The server also set a cookie, which Node's fetch does not send back. If a load balancer keeps \
                      sessions together by it, pass a fetch that keeps cookies, such as fetch-cookie's.";
        Delivery::SessionGone.with(match self.sets_cookie.get() {
            true => error.noting(js::literal(advice)),
            false => error,
        })
    }

    /// A request to learn what the browser does with it.
    pub fn harmless_post(&self, headers: &Headers) -> RequestInit {
        RequestInit {
            verb: Verb::Post,
            headers: headers.with("content-type", &"application/json"),
            body: Some(js::literal(HARMLESS_BODY).clone()),
            cookies: self.context.options.cookies,
            redirects: Redirects::Manual,
        }
    }

    /// `thrown` is what reading the reply threw, if it did not just end.
    pub fn cut_off(&self, thrown: Option<Error>) -> Failure {
        let template = "The connection to {} ended before its reply did.{}";
        let advice = thrown
            .as_ref()
            .and_then(|thrown| NetworkError::of(thrown).advice())
            .unwrap_or("");
        let error = error!(Network, template, self.label(), advice);
        Delivery::Unknown.with(match thrown {
            Some(thrown) => error.with_cause(&thrown),
            None => error,
        })
    }
}
