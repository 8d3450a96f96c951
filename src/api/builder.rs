//! The options of a client, and connecting with them.

#[cfg(feature = "auth")]
use super::auth::OAuth;
use super::client::Client;
use super::convert::{from_payload, to_headers, to_milliseconds, to_object, to_payload};
use super::error::{Error, Result};
use super::limits::Limits;
use super::task::require_wasm;
use super::transport::{Transport, adapt};
use super::types::{
    FormAnswer, FormRequest, Implementation, Object, Root, SamplingRequest, SamplingResult,
    UrlAnswer, UrlRequest,
};
use crate::client;
use crate::context::ClientContext;
use crate::js::http::Cookies;
use crate::js::{self, Boxed, JsValue, Payload, error};
use crate::options::{ClientOptions, Handler, HeaderSource, Hooks, checked_roots};
use crate::protocol::{code, version_named};
use crate::session::Source;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::future::ready;
use std::rc::Rc;
use std::time::Duration;

type HeaderPairs = Vec<(String, String)>;
type MakeHeaders = Box<dyn Fn() -> Boxed<'static, Result<HeaderPairs>>>;

/// Connecting.
impl Client {
    /// Connects to an `https:`, `http:`, `wss:` or `ws:` URL, with the default options.
    pub async fn connect(url: impl AsRef<str>) -> Result<Self> {
        Self::builder().connect(url).await
    }

    /// Starts a client that has options, closures or a transport of your own.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }
}

/// The options of a [`Client`]. They are checked when it connects.
///
/// A capability is declared to the server exactly when its closure or option is given. A closure's future is
/// dropped when its answer is no longer wanted, and the time that it takes does not count towards the timeout.
#[derive(Default)]
#[must_use]
pub struct ClientBuilder {
    // None of these holds a JS value, so that a builder can be made while rendering on a server.
    client_info: Option<Implementation>,
    protocol_version: Option<String>,
    timeout: Option<Duration>,
    keep_alive: Option<Duration>,
    limits: Limits,
    cookies: Option<Cookies>,
    headers: HeaderPairs,
    make_headers: Option<MakeHeaders>,
    #[cfg(feature = "auth")]
    auth: Option<OAuth>,
    roots: Option<Vec<Root>>,
    extensions: Object,
    sampling_tools: bool,
    on_sampling: Option<Handler>,
    on_elicit_form: Option<Handler>,
    on_elicit_url: Option<Handler>,
    handlers: Vec<(String, Handler)>,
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
        self.make_headers = Some(Box::new(move || {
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

    /// The folders that the server may work in. Give none to add them later with [`Client::set_roots`].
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

    /// Connects to an `https:`, `http:`, `wss:` or `ws:` URL. Dropping the future gives up.
    pub async fn connect(self, url: impl AsRef<str>) -> Result<Client> {
        self.open(Box::new(|context| {
            Source::url(context, &url.as_ref().into())
        }))
        .await
    }

    /// Connects over a transport of your own. When that ends, the client closes.
    pub async fn connect_transport(self, transport: impl Transport) -> Result<Client> {
        self.open(Box::new(|_| Ok(Source::Transport(adapt(transport)))))
            .await
    }

    /// Connects over a transport that `make` gives, and reconnects over a new one whenever that ends.
    pub async fn connect_with<T: Transport>(
        self,
        make: impl Fn() -> T + 'static,
    ) -> Result<Client> {
        let source = Source::Factory(Box::new(move || Box::pin(ready(Ok(adapt(make()))))));
        self.open(Box::new(|_| Ok(source))).await
    }

    async fn open(self, make_source: MakeSource<'_>) -> Result<Client> {
        require_wasm()?;
        let connect = async {
            let context = ClientContext::new(self.options()?, self.into_hooks()?);
            let source = make_source(&context)?;
            client::connect(context, source, None, Payload::default()).await
        };
        connect.await.map(Client::new).map_err(Error::from_core)
    }

    fn options(&self) -> js::Result<ClientOptions> {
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

    fn into_hooks(self) -> js::Result<Hooks> {
        let keyed = |(method, handler): (String, Handler)| (method.into(), handler);
        Ok(Hooks {
            headers: header_source(&self.headers, self.make_headers)?,
            #[cfg(feature = "auth")]
            auth: self
                .auth
                .map(|auth| auth.for_client().map_err(Error::into_core))
                .transpose()?,
            on_sampling: self.on_sampling,
            on_elicit_form: self.on_elicit_form,
            on_elicit_url: self.on_elicit_url,
            handlers: self.handlers.into_iter().map(keyed).collect(),
            ..Hooks::default()
        })
    }
}

type MakeSource<'a> = Box<dyn FnOnce(&Rc<ClientContext>) -> js::Result<Source> + 'a>;

fn handler<P: DeserializeOwned, R: Serialize>(
    answer: impl AsyncFn(P) -> Result<R> + 'static,
) -> Handler {
    let answer = Rc::new(answer);
    Box::new(move |params, _| {
        let answer = answer.clone();
        Box::pin(async move {
            let request = from_payload(&params);
            let request = request.map_err(|error| error.with_code(code::INVALID_PARAMS))?;
            let result = answer(request).await.map_err(Error::into_core)?;
            to_object(&result, "A closure's answer")
        })
    })
}

fn header_source(
    pairs: &HeaderPairs,
    make: Option<MakeHeaders>,
) -> js::Result<Option<HeaderSource>> {
    let fixed = to_headers(pairs)?;
    let Some(make) = make else {
        return Ok((!pairs.is_empty()).then_some(HeaderSource::Fixed(fixed)));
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
