//! The options of a sign-in.

use super::oauth::OAuth;
use crate::api::convert::{to_milliseconds, to_payload};
use crate::api::error::Error;
use crate::api::store::{MakeStore, Store, adapt};
use crate::api::task::require_wasm;
use crate::api::types::Object;
use crate::auth::{Factory, Provider, Settings};
use crate::js::{self, Payload};
use serde::Serialize;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// Where the user signs in, and what may begin that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SignInMode {
    /// In a popup, which any call may open. A browser blocks it unless the user has just clicked.
    #[default]
    Popup,
    /// By leaving this page, and coming back to it.
    Redirect,
    /// In a popup, which only [`OAuth::sign_in`] opens. A call fails with
    /// [`sign_in_needed`](crate::Error::sign_in_needed) instead.
    Manual,
}

/// The options of an [`OAuth`]. A wrong one fails the first call that needs them.
#[derive(Default)]
#[must_use]
pub struct OAuthBuilder {
    options: Options,
    timeout: Option<Duration>,
    store: Option<MakeStore>,
}

/// They are JSON, because a redirect keeps them for the callback page.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    redirect_uri: String,
    mode: SignInMode,
    client_name: Option<String>,
    client_id: Option<String>,
    client_metadata_url: Option<String>,
    client_metadata: Object,
    scopes: Option<Vec<String>>,
    issuer: Option<String>,
    dpop: Option<bool>,
    parameters: Parameters,
}

#[derive(Default, Serialize)]
struct Parameters {
    authorize: BTreeMap<String, Option<String>>,
    token: BTreeMap<String, Option<String>>,
    refresh: BTreeMap<String, Option<String>>,
}

/// Making one.
impl OAuth {
    /// `redirect_uri` is a page of your app that calls [`complete_sign_in`](crate::complete_sign_in).
    pub fn builder(redirect_uri: impl Into<String>) -> OAuthBuilder {
        let mut builder = OAuthBuilder::default();
        builder.options.redirect_uri = redirect_uri.into();
        builder
    }
}

impl OAuthBuilder {
    /// The name that the user sees on the consent page of a server that registers clients on the fly.
    pub fn client_name(mut self, name: impl Into<String>) -> Self {
        self.options.client_name = Some(name.into());
        self
    }

    /// The id of a client that was registered in advance.
    pub fn client_id(mut self, id: impl Into<String>) -> Self {
        self.options.client_id = Some(id.into());
        self
    }

    /// The https address of your client ID metadata document. It is used where the server supports that.
    pub fn client_metadata_url(mut self, url: impl Into<String>) -> Self {
        self.options.client_metadata_url = Some(url.into());
        self
    }

    /// More fields for dynamic registration, such as `logo_uri`.
    pub fn client_metadata(mut self, fields: Object) -> Self {
        self.options.client_metadata = fields;
        self
    }

    /// Scopes to ask for, in place of those that the server lists. Those that a refusal names are added.
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.scopes = Some(scopes.into_iter().map(Into::into).collect());
        self
    }

    /// The only authorization server to use.
    pub fn issuer(mut self, url: impl Into<String>) -> Self {
        self.options.issuer = Some(url.into());
        self
    }

    /// Whether tokens are bound to a key. By default they are when both servers say that they support it.
    pub fn dpop(mut self, is_used: bool) -> Self {
        self.options.dpop = Some(is_used);
        self
    }

    /// Where the user signs in; a popup.
    pub fn mode(mut self, mode: SignInMode) -> Self {
        self.options.mode = mode;
        self
    }

    /// How long the user has to sign in; 10 minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Sets a parameter of the page that the user visits, for a provider that needs one. `None` removes it.
    pub fn authorize_parameter(mut self, name: &str, value: Option<&str>) -> Self {
        let changes = &mut self.options.parameters.authorize;
        changes.insert(name.into(), value.map(Into::into));
        self
    }

    /// Sets or removes a parameter of the request that trades a code for tokens.
    pub fn token_parameter(mut self, name: &str, value: Option<&str>) -> Self {
        let changes = &mut self.options.parameters.token;
        changes.insert(name.into(), value.map(Into::into));
        self
    }

    /// Sets or removes a parameter of a refresh.
    pub fn refresh_parameter(mut self, name: &str, value: Option<&str>) -> Self {
        let changes = &mut self.options.parameters.refresh;
        changes.insert(name.into(), value.map(Into::into));
        self
    }

    /// Keeps the credentials here, in place of IndexedDB.
    pub fn store(mut self, store: impl Store) -> Self {
        self.store = Some(adapt(store));
        self
    }

    /// Makes no request, and opens nothing.
    pub fn build(self) -> OAuth {
        let provider = require_wasm().and_then(|()| {
            let settings = self.into_settings().map_err(Error::from_core)?;
            Ok(Rc::new(Provider::new(settings)))
        });
        OAuth::new(provider)
    }

    fn into_settings(self) -> js::Result<Rc<Settings>> {
        let options = to_payload(&self.options)?;
        if let Some(timeout) = self.timeout {
            options.set("timeout", &to_milliseconds(timeout, "timeout")?);
        }
        let store = self.store.map(|make| make(Payload::object().into()));
        Settings::read(Factory::OAuth, &options, store)
    }
}
