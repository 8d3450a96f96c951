//! The options of a client.

#[cfg(feature = "auth")]
use super::auth::OAuth;
use super::convert::{from_payload, to_headers, to_milliseconds, to_object, to_payload};
use super::error::{Error, Result};
use super::limits::Limits;
use super::types::{
    FormAnswer, FormRequest, Implementation, Object, Root, SamplingRequest, SamplingResult,
    UrlAnswer, UrlRequest,
};
use crate::js::http::Cookies;
use crate::js::{self, Boxed, JsValue, Payload, error};
use crate::options::{ClientOptions, Handler, HeaderSource, Hooks, checked_roots};
use crate::protocol::{code, version_named};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::rc::Rc;
use std::time::Duration;

type HeaderPairs = Vec<(String, String)>;
type MakeHeaders = Rc<dyn Fn() -> Boxed<'static, Result<HeaderPairs>>>;

/// The options of a [`Client`](crate::Client). They are checked when it connects.
///
/// A capability is declared to the server exactly when its closure or option is given. A closure's future is
/// dropped when its answer is no longer wanted, and the time that it takes does not count towards the timeout.
#[derive(Clone, Default)]
#[must_use]
pub struct ClientBuilder {
    // None of these holds a JS value, so that a builder can be made while rendering on a server.
    client_info: Option<Implementation>,
    protocol_version: Option<String>,
    pub(super) timeout: Option<Duration>,
    keep_alive: Option<Duration>,
    limits: Limits,
    cookies: Option<Cookies>,
    headers: HeaderPairs,
    make_headers: Option<MakeHeaders>,
    #[cfg(feature = "auth")]
    pub(super) auth: Option<OAuth>,
    roots: Option<Vec<Root>>,
    extensions: Object,
    sampling_tools: bool,
    on_sampling: Option<Rc<Handler>>,
    on_elicit_form: Option<Rc<Handler>>,
    on_elicit_url: Option<Rc<Handler>>,
    handlers: Vec<(String, Rc<Handler>)>,
}

impl ClientBuilder {
    /// How the client names itself to the server.
    pub fn client_info(mut self, info: Implementation) -> Self {
        self.client_info = Some(info);
        self
    }

    /// Pins one revision, such as `2025-11-25`. The default negotiates.
    pub fn protocol_version(mut self, version: impl Into<String>) -> Self {
        self.protocol_version = Some(version.into());
        self
    }

    /// How long the server may be silent before a call fails; a minute. Progress starts the wait anew.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// How long a socket or stream may be silent before it is probed; 30 seconds. [`Duration::MAX`] is never.
    pub fn keep_alive(mut self, interval: Duration) -> Self {
        self.keep_alive = Some(interval);
        self
    }

    /// Changes any of the default limits, as in `.limits(|limits| limits.pages = 10)`.
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.limits);
        self
    }

    /// Whether a browser sends cookies. By default it sends them to the page's own origin only.
    pub fn cookies(mut self, are_sent: bool) -> Self {
        self.cookies = Some(match are_sent {
            true => Cookies::Include,
            false => Cookies::Omit,
        });
        self
    }

    /// Adds a header to every HTTP request. It is never sent to another origin.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Is asked for headers before every HTTP request, for a token that expires. They win over fixed ones.
    pub fn headers_with<H, N, V>(mut self, make: impl AsyncFn() -> Result<H> + 'static) -> Self
    where
        H: IntoIterator<Item = (N, V)>,
        N: Into<String>,
        V: Into<String>,
    {
        let make = Rc::new(make);
        let owned = |(name, value): (N, V)| (name.into(), value.into());
        self.make_headers = Some(Rc::new(move || {
            let make = make.clone();
            Box::pin(async move { Ok(make().await?.into_iter().map(owned).collect()) })
        }));
        self
    }

    /// Signs each HTTP request in, and has the user sign in when the server asks for it.
    #[cfg(feature = "auth")]
    pub fn auth(mut self, auth: OAuth) -> Self {
        self.auth = Some(auth);
        self
    }

    /// The folders that the server may work in. Give none to add them later with [`set_roots`](crate::Client::set_roots).
    pub fn roots(mut self, roots: impl IntoIterator<Item = Root>) -> Self {
        self.roots = Some(roots.into_iter().collect());
        self
    }

    /// Answers a server's request for a model completion. Return [`Error::denied`] to refuse.
    pub fn on_sampling(
        mut self,
        answer: impl AsyncFn(SamplingRequest) -> Result<SamplingResult> + 'static,
    ) -> Self {
        self.on_sampling = Some(handler(answer));
        self
    }

    /// Whether the [sampling closure](Self::on_sampling) can handle requests that have tools.
    pub fn sampling_tools(mut self, are_handled: bool) -> Self {
        self.sampling_tools = are_handled;
        self
    }

    /// Shows a form. The schema's defaults are applied to the answer, which is validated before it is sent.
    pub fn on_elicit_form(
        mut self,
        answer: impl AsyncFn(FormRequest) -> Result<FormAnswer> + 'static,
    ) -> Self {
        self.on_elicit_form = Some(handler(answer));
        self
    }

    /// Asks the user's consent to open a URL. The client never opens or fetches it.
    pub fn on_elicit_url(
        mut self,
        answer: impl AsyncFn(UrlRequest) -> Result<UrlAnswer> + 'static,
    ) -> Self {
        self.on_elicit_url = Some(handler(answer));
        self
    }

    /// Declares an extension, with its settings.
    pub fn extension(mut self, name: impl Into<String>, settings: Object) -> Self {
        self.extensions.insert(name.into(), Value::Object(settings));
        self
    }

    /// Answers the server's requests with this method, which belongs to an extension.
    pub fn on_request<P: DeserializeOwned, R: Serialize>(
        mut self,
        method: impl Into<String>,
        answer: impl AsyncFn(P) -> Result<R> + 'static,
    ) -> Self {
        self.handlers.push((method.into(), handler(answer)));
        self
    }

    pub(super) fn options(&self) -> js::Result<ClientOptions> {
        let mut options = ClientOptions {
            limits: self.limits.to_core(),
            cookies: self.cookies,
            sampling_tools: self.sampling_tools,
            ..ClientOptions::default()
        };
        if let Some(info) = &self.client_info {
            options.client_info = to_payload(info)?;
        }
        if let Some(name) = &self.protocol_version {
            let template = "The revision {} is not one that this client speaks.";
            let version = version_named(&Payload::of(&JsValue::from(name)));
            options.pinned = Some(version.ok_or_else(|| error!(Usage, template, name))?);
        }
        if let Some(timeout) = self.timeout {
            options.timeout_ms = to_milliseconds(timeout, "timeout")?;
        }
        if let Some(interval) = self.keep_alive {
            options.keep_alive_ms = to_milliseconds(interval, "keep_alive")?;
        }
        if let Some(roots) = &self.roots {
            options.roots = Some(checked_roots(to_payload(roots)?)?);
        }
        if !self.extensions.is_empty() {
            options.extensions = to_payload(&self.extensions)?;
        }
        Ok(options)
    }

    pub(super) fn hooks(&self) -> js::Result<Hooks> {
        let keyed = |(method, handler): &(String, _)| (method.as_str().into(), lend(handler));
        Ok(Hooks {
            headers: self.header_source()?,
            #[cfg(feature = "auth")]
            auth: self
                .auth
                .as_ref()
                .map(|auth| auth.for_client().map_err(Error::into_core))
                .transpose()?,
            on_sampling: self.on_sampling.as_ref().map(lend),
            on_elicit_form: self.on_elicit_form.as_ref().map(lend),
            on_elicit_url: self.on_elicit_url.as_ref().map(lend),
            handlers: self.handlers.iter().map(keyed).collect(),
            ..Hooks::default()
        })
    }

    pub(super) fn header_source(&self) -> js::Result<Option<HeaderSource>> {
        let fixed = to_headers(&self.headers)?;
        let Some(make) = self.make_headers.clone() else {
            return Ok((!self.headers.is_empty()).then_some(HeaderSource::Fixed(fixed)));
        };
        Ok(Some(HeaderSource::Changing(Box::new(move || {
            let fixed = fixed.clone();
            let made = make();
            Box::pin(async move {
                let pairs = made.await.map_err(Error::into_core)?;
                Ok(fixed.merged(&to_headers(&pairs)?))
            })
        }))))
    }
}

fn handler<P: DeserializeOwned, R: Serialize>(
    answer: impl AsyncFn(P) -> Result<R> + 'static,
) -> Rc<Handler> {
    let answer = Rc::new(answer);
    Rc::new(Box::new(move |params, _| {
        let answer = answer.clone();
        Box::pin(async move {
            let request = from_payload(&params);
            let request = request.map_err(|error| error.with_code(code::INVALID_PARAMS))?;
            let result = answer(request).await.map_err(Error::into_core)?;
            to_object(&result, "A closure's answer")
        })
    }))
}

/// The clients of a builder's clones share its closures.
fn lend(handler: &Rc<Handler>) -> Handler {
    let handler = handler.clone();
    Box::new(move |params, context| handler(params, context))
}
