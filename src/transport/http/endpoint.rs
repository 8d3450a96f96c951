//! One HTTP request to a server, through sign-in and redirects.

use super::cors::{AllowedHeaders, FailedFetch};
use super::credentials::Credentials;
use super::redirect::{self, Redirect};
use super::refusal::{self, Carried};
use super::remote::Remote;
use crate::context::ClientContext;
use crate::error::Kind;
use crate::js::http::{Headers, Redirects, RequestInit, Response, Verb};
use crate::js::{self, Boxed, JsString, Result, error};
use crate::transport::failure::{Delivery, Outcome};
use crate::transport::interface::{Outgoing, Sender};
use crate::transport::renewal::renew_credentials;
use crate::version::Version;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Bounds sign-in loops, such as a server that keeps asking for more scope.
const MOST_CHALLENGES: u32 = 4;
const MOST_REDIRECTS: u32 = 5;
/// Reading a reply to its end lets the connection be used again; past this, it is hung up on.
const DRAIN_MS: f64 = 100.0;

/// Lasts as long as the client, across sessions.
pub struct Endpoint {
    pub remote: Remote,
    /// Where the URL has been seen to redirect for good.
    moved_to: RefCell<Option<JsString>>,
    allowed_headers: AllowedHeaders,
    /// Older CORS allow-lists lack `MCP-Protocol-Version`, and servers with sessions do not insist on it.
    omits_version: Cell<bool>,
    last_credentials: RefCell<Headers>,
    /// Counts changes of credentials.
    pub identity: Cell<u32>,
}

pub(super) struct HttpRequest<'a> {
    pub verb: Verb,
    /// `None` for the server's own URL.
    pub url: Option<&'a JsString>,
    /// The protocol's headers.
    pub headers: Headers,
    pub body: Option<JsString>,
    pub sender: Sender<'a>,
    /// See [`Outgoing::has_left`].
    pub has_left: Option<&'a Cell<bool>>,
}

impl<'a> HttpRequest<'a> {
    /// To the server's own URL, with no body.
    pub fn new(verb: Verb, headers: Headers, sender: Sender<'a>) -> Self {
        Self {
            verb,
            url: None,
            headers,
            body: None,
            sender,
            has_left: None,
        }
    }

    pub fn post(headers: Headers, json: JsString, sender: Sender<'a>) -> Self {
        let headers = headers.with("content-type", &"application/json");
        Self {
            body: Some(json),
            ..Self::new(Verb::Post, headers, sender)
        }
    }

    /// Whether running it twice could do harm.
    fn has_effects(&self) -> bool {
        self.has_left.is_some()
    }

    fn set_left(&self, has_left: bool) {
        self.has_left.inspect(|flag| flag.set(has_left));
    }
}

impl Endpoint {
    pub fn new(context: Rc<ClientContext>, address: &JsString) -> Result<Self> {
        Ok(Self {
            remote: Remote::new(context, address)?,
            moved_to: RefCell::default(),
            allowed_headers: AllowedHeaders::default(),
            omits_version: Cell::new(false),
            last_credentials: RefCell::default(),
            identity: Cell::new(0),
        })
    }

    pub(super) fn target(&self) -> JsString {
        let moved_to = self.moved_to.borrow().clone();
        moved_to.unwrap_or_else(|| self.remote.url.href())
    }

    /// The value of `MCP-Protocol-Version` in a session.
    pub(super) fn version_header(&self, version: Option<Version>) -> Option<&'static str> {
        let version =
            version.filter(|version| version.has_version_header() && !self.omits_version.get());
        version.map(Version::name)
    }

    /// What the app would send now. This brings [`identity`](Self::identity) up to date.
    pub async fn current_headers(&self, verb: Verb) -> Outcome<Headers> {
        let credentials = Credentials::gather(&self.remote, verb, &self.target(), false).await?;
        self.note_identity(&credentials);
        Ok(credentials.headers)
    }

    fn note_identity(&self, credentials: &Credentials) {
        // A DPoP proof is new for every request.
        let lasting = credentials.headers.without("dpop");
        if !self
            .last_credentials
            .replace(lasting.clone())
            .equals(&lasting)
        {
            self.identity.set(self.identity.get().wrapping_add(1));
        }
    }

    /// POSTs a message, with `headers` and those that mirror it.
    pub(super) async fn post(
        &self,
        url: Option<&JsString>,
        headers: Headers,
        outgoing: &Outgoing<'_>,
    ) -> Outcome<Response> {
        let mut post = HttpRequest::post(headers, outgoing.text()?, outgoing.sender);
        post.url = url;
        post.has_left = outgoing.has_left;
        if let Some((request, _)) = outgoing.request {
            post.headers = post.headers.merged(&request.headers);
        }
        self.request(&post).await.inspect_err(|failure| {
            let is_blocked =
                failure.delivery == Delivery::BlockedByCors && outgoing.request.is_none();
            if is_blocked && post.headers.has("mcp-protocol-version") {
                self.omits_version.set(true);
            }
        })
    }

    /// Gives a 2xx response.
    pub(super) fn request<'a>(&'a self, request: &'a HttpRequest) -> Boxed<'a, Outcome<Response>> {
        Box::pin(async move {
            let is_done = Cell::new(false);
            let outcome = self.follow(request, &is_done).await;
            outcome.map_err(|failure| match is_done.get() {
                true => Delivery::Unknown.with(failure.error),
                false => failure,
            })
        })
    }

    /// Sets `is_done` if a redirect says that the request has run. What then fails is only the GET of its result.
    async fn follow(&self, request: &HttpRequest<'_>, is_done: &Cell<bool>) -> Outcome<Response> {
        let remote = &self.remote;
        let own = request.sender.headers;
        let has_credentials = own.is_some() || remote.context.hooks().has_credentials();
        let mut init = RequestInit {
            verb: request.verb,
            headers: Headers::default(),
            body: request.body.clone(),
            cookies: remote.context.options.cookies,
            // A browser refuses to leave https by itself, and makes following by hand costly.
            redirects: match remote.hides_redirects && !has_credentials {
                true => Redirects::Follow,
                false => Redirects::Manual,
            },
        };
        let mut url = request.url.cloned().unwrap_or_else(|| self.target());
        let mut is_permanent = request.url.is_none();
        let mut challenges = 0;
        let mut redirects = 0;
        request.set_left(false);
        loop {
            let credentials =
                Credentials::gather(remote, init.verb, &url, request.sender.has_own_token())
                    .await?;
            if has_credentials {
                self.note_identity(&credentials);
            }
            if let Some(provided) = request.sender.provided {
                provided.set(credentials.provided.clone());
            }
            let own = own.cloned().unwrap_or_default();
            init.headers = credentials.headers.merged(&own).merged(&request.headers);
            if request.has_effects() && remote.seems_offline() {
                js::out_of_line(self.check_online(&url)).await?;
            }
            request.set_left(true);
            let mut response = self.fetch(&url, &init).await?;
            credentials.show_response(remote, &response);
            if response.is_ok() {
                remote.note_success(&response);
                if redirects > 0 && is_permanent && !refusal::is_html(&response) {
                    self.moved_to.replace(Some(url));
                }
                return Ok(response);
            }
            let redirect = redirect::of_status(
                response.status,
                remote.has_succeeded.get() || request.has_effects(),
            );
            let redirect =
                redirect.filter(|redirect| *redirect != Redirect::SeeOther || !has_credentials);
            if let Some(redirect) = redirect.filter(|_| init.redirects == Redirects::Manual) {
                redirects += 1;
                if redirects > MOST_REDIRECTS {
                    return Err(error!(
                        Http,
                        "{} answers with too many redirects.",
                        remote.label()
                    )
                    .into());
                }
                let target = redirect::target(remote, &url, &response, init.verb, has_credentials);
                let target = js::out_of_line(target).await?;
                is_permanent &=
                    redirect == Redirect::Permanent || redirect::only_moves_slash(&url, &target);
                url = target;
                if redirect == Redirect::SeeOther {
                    init.verb = Verb::Get;
                    init.body = None;
                    is_done.set(request.has_effects());
                }
                request.set_left(is_done.get());
                continue;
            }
            if redirects == 0
                && !request.has_effects()
                && redirect::may_have_become_get(remote, response.status)
                && let Some(target) = response.redirected_to()?
            {
                redirects += 1;
                url = target;
                continue;
            }
            if matches!(response.status, 404 | 410 | 502..=504) {
                // The next request asks the server's own URL for the way again.
                self.moved_to.take();
            }
            let carried = Carried {
                credentials: has_credentials,
                session_id: request.headers.has("mcp-session-id"),
            };
            let refusal = js::out_of_line(refusal::read(remote, &mut response, carried)).await;
            challenges += 1;
            let is_challenge = refusal.error.is(Kind::Auth) || response.status == 403;
            request.set_left(!is_challenge || is_done.get());
            let may_renew = is_challenge && challenges <= MOST_CHALLENGES;
            let Some(provided) = credentials.provided.as_ref().filter(|_| may_renew) else {
                return Err(refusal);
            };
            let renewal = renew_credentials(
                &remote.context,
                provided,
                request.sender,
                &response,
                challenges,
            );
            if !js::out_of_line(renewal).await? {
                return Err(refusal);
            }
        }
    }

    /// A browser that says it is offline may still reach a local server, so a harmless request goes first.
    async fn check_online(&self, url: &JsString) -> Outcome<()> {
        let remote = &self.remote;
        match remote
            .fetch(url, &remote.harmless_post(&Headers::default()))
            .await
        {
            Ok(_) => Ok(()),
            Err(cause) => {
                let template = "The browser is offline, so the call to {} was not sent.";
                let error = error!(Network, template, remote.label());
                Err(Delivery::NeverSent.with(error.with_cause(&cause)))
            }
        }
    }

    async fn fetch(&self, url: &JsString, init: &RequestInit) -> Outcome<Response> {
        let error = match self.remote.fetch(url, init).await {
            Ok(response) => {
                if self.remote.foreign_page.is_some() {
                    self.allowed_headers.add(&init.headers);
                }
                return Ok(response);
            }
            Err(error) => error,
        };
        let failed = FailedFetch {
            remote: &self.remote,
            allowed: &self.allowed_headers,
            url,
            headers: &init.headers,
            error,
        };
        Err(js::out_of_line(failed.explain()).await)
    }

    pub(super) fn drain(&self, mut response: Response) {
        let context = self.remote.context.clone();
        js::spawn(async move {
            let read = async { while let Ok(Some(_)) = response.chunk().await {} };
            js::within(DRAIN_MS, js::first(context.until_closed(), read)).await;
        });
    }
}
