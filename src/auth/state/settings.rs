//! A provider's options, read and checked once.

use super::options::{self, IdentityProviderOptions, ParameterOptions, SignInOptions};
use crate::auth::platform::jwt::PrivateKey;
use crate::auth::platform::{page, url};
use crate::auth::rules::client::{AuthMethod, OAuthClient};
use crate::auth::rules::scopes::Scopes;
use crate::auth::rules::session::Binding;
use crate::auth::storage::vault::{StoreKind, Vault};
use crate::js::http::Fetch;
use crate::js::{
    Callback, FromField, JsString, JsValue, Payload, Result, browser_origin, error, same, text,
};
use crate::store::{JsStore, Store};
use std::cell::OnceCell;
use std::rc::Rc;

const DEFAULT_TIMEOUT_MS: f64 = 600_000.0;

/// The function that the app called to make its provider.
#[derive(Clone, Copy, PartialEq)]
pub enum Factory {
    OAuth,
    ClientCredentials,
    JwtBearer,
    EnterpriseManaged,
}

impl Factory {
    pub const ALL: [Self; 4] = [
        Self::OAuth,
        Self::ClientCredentials,
        Self::JwtBearer,
        Self::EnterpriseManaged,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::OAuth => "oauth",
            Self::ClientCredentials => "clientCredentials",
            Self::JwtBearer => "jwtBearer",
            Self::EnterpriseManaged => "enterpriseManaged",
        }
    }
}

/// How tokens are obtained.
pub enum Grant {
    /// A user signs in, with an authorization code.
    User(UserSettings),
    ClientCredentials,
    /// With the app's JWT, or its function that gives one.
    JwtBearer(Payload),
    Enterprise(IdentityProvider),
}

pub struct UserSettings {
    pub redirect_uri: String,
    /// `None` where there is neither a page nor an `authorize`: only `start()` can begin a sign-in.
    pub venue: Option<Venue>,
    /// Whether a call may not begin a sign-in.
    pub is_manual: bool,
    /// How long the user has to sign in.
    pub timeout_ms: f64,
    pub client_name: Option<String>,
    pub client_metadata_url: Option<String>,
    /// The app's own fields for a registration.
    pub client_metadata: Payload,
}

/// Where the user sees the authorization server's page.
pub enum Venue {
    Popup,
    /// With the options as JSON, if the callback page can act for the app with those alone.
    Redirect(Option<Payload>),
    /// Wherever the app's `authorize` shows it.
    App(Callback),
}

pub struct IdentityProvider {
    /// Its token endpoint, and who the app is there.
    pub binding: Binding,
    /// A JWT, or a function that gives one.
    pub id_token: Payload,
    pub id_token_type: Option<String>,
}

pub struct Settings {
    pub grant: Grant,
    /// The only authorization server to use.
    pub issuer: Option<String>,
    /// Without `issuer`, the first authorization server that `client_id` was used with.
    pub first_issuer: OnceCell<String>,
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub private_key: Option<PrivateKey>,
    pub scopes: Option<Scopes>,
    pub dpop: Option<bool>,
    parameters: Payload,
    pub fetch: Fetch,
    pub vault: Vault,
}

impl Settings {
    /// `store` is a Rust app's. A JS app's is among its options.
    pub fn read(
        factory: Factory,
        given: &JsValue,
        store: Option<Rc<dyn Store>>,
    ) -> Result<Rc<Self>> {
        let options = options::checked(factory.name(), given, options::SIGN_IN)?;
        let options = SignInOptions(&options);
        let parameters =
            options::checked(factory.name(), &options.parameters(), options::PARAMETERS)?;
        if let Some(lack) = first_lack(factory, options) {
            return Err(error!(Usage, "{}() needs {}.", factory.name(), lack));
        }
        let store = store.or_else(|| Some(JsStore::read(&options.store())?));
        let grant = match factory {
            Factory::OAuth => Grant::User(UserSettings::read(options, given, store.is_some())?),
            Factory::ClientCredentials => Grant::ClientCredentials,
            Factory::JwtBearer => Grant::JwtBearer(options.assertion()),
            Factory::EnterpriseManaged => Grant::Enterprise(IdentityProvider::read(options)?),
        };
        let read_key = |key| PrivateKey::read(key, options.algorithm(), options.key_id());
        let private_key = options.private_key().present().map(read_key).transpose()?;
        Ok(Rc::new(Self {
            grant,
            issuer: options.issuer(),
            first_issuer: OnceCell::new(),
            client_id: options.client_id(),
            client_secret: options.client_secret(),
            private_key,
            scopes: options.scopes().present().map(Scopes::from_field),
            dpop: options.dpop().as_bool(),
            parameters,
            fetch: Fetch::custom(options.fetch().into()),
            vault: Vault::new(store, factory == Factory::OAuth),
        }))
    }

    /// The app's changes to the parameters of each request.
    pub fn parameters(&self) -> ParameterOptions<'_> {
        ParameterOptions(&self.parameters)
    }

    pub fn user(&self) -> Option<&UserSettings> {
        match &self.grant {
            Grant::User(user) => Some(user),
            _ => None,
        }
    }

    pub fn require_user(&self) -> Result<&UserSettings> {
        self.user()
            .ok_or_else(|| error!(Usage, "Only oauth() signs a user in."))
    }

    pub fn signs_in_by_redirect(&self) -> bool {
        self.user()
            .is_some_and(|user| matches!(user.venue, Some(Venue::Redirect(_))))
    }

    /// Whether the store may answer each caller for a different user, as one that reads `AsyncLocalStorage` does.
    /// A page that leaves to sign in has only one.
    pub fn may_serve_many_users(&self) -> bool {
        self.vault.kind == StoreKind::Custom && !self.signs_in_by_redirect()
    }

    /// The name of the stored session for a server's URL.
    pub fn session_name(&self, server: &JsString) -> JsString {
        let client = Payload::of(&self.client_id).or("-");
        text!("session {} {}", server, client)
    }
}

/// Whether the app has given a secret or a private key.
fn has_proof(options: SignInOptions) -> bool {
    options.client_secret().is_some() || options.private_key().is_present()
}

/// The first thing that the factory needs and was not given.
fn first_lack(factory: Factory, options: SignInOptions) -> Option<&'static str> {
    let (has_id, has_proof) = (options.client_id().is_some(), has_proof(options));
    let has_jwt = |source: Payload| source.is_function() || source.is_string() && !source.is("");
    Some(match factory {
        _ if has_proof && !has_id => "the clientId that its secret or key belongs to",
        Factory::OAuth if options.redirect_uri().is_empty() => "a redirectUri",
        Factory::OAuth if !has_proof => return None,
        Factory::ClientCredentials if !has_proof => {
            "a clientId with a clientSecret or a privateKey"
        }
        Factory::JwtBearer if !has_jwt(options.assertion()) => {
            "an assertion: a JWT, or a function that gives one"
        }
        Factory::EnterpriseManaged if !has_id => "a clientId",
        Factory::EnterpriseManaged if !has_jwt(options.id_token()) => {
            "an idToken: a JWT, or a function that gives one"
        }
        Factory::EnterpriseManaged if !is_identity_provider(&options.identity_provider()) => {
            "an identityProvider with a clientId and an https tokenEndpoint"
        }
        _ if options.issuer().is_some() => return None,
        _ => {
            "an issuer, or any MCP server could name its own and be sent your credentials. It is the URL of the \
             authorization server that you have them from: `issuer` in its /.well-known/openid-configuration or \
             /.well-known/oauth-authorization-server"
        }
    })
}

fn is_identity_provider(provider: &Payload) -> bool {
    let provider = IdentityProviderOptions(provider);
    let endpoint = url::address(&provider.token_endpoint());
    provider.client_id().is_some() && endpoint.is_some_and(|endpoint| endpoint.is_secure)
}

impl IdentityProvider {
    fn read(options: SignInOptions) -> Result<Self> {
        let factory = Factory::EnterpriseManaged.name();
        let provider = options::checked(
            factory,
            &options.identity_provider(),
            options::IDENTITY_PROVIDER,
        )?;
        let provider = IdentityProviderOptions(&provider);
        let client_secret = provider.client_secret();
        let method = match client_secret {
            Some(_) => AuthMethod::SecretPost,
            None => AuthMethod::None,
        };
        let client = OAuthClient {
            id: provider.client_id(),
            method: method.into(),
            secret: client_secret,
            ..OAuthClient::default()
        };
        Ok(Self {
            binding: Binding {
                token_endpoint: provider.token_endpoint(),
                client,
                ..Binding::default()
            },
            id_token: options.id_token(),
            id_token_type: options.id_token_type(),
        })
    }
}

impl UserSettings {
    /// `authorize` is called as a method of `given`, the app's own object.
    fn read(options: SignInOptions, given: &JsValue, has_store: bool) -> Result<Self> {
        let mode = options.mode();
        let venue = match Callback::method(options.authorize().into(), given.clone()) {
            Some(authorize) => Some(Venue::App(authorize)),
            None if !page::exists() => None,
            None if mode.is("redirect") => {
                let is_portable = !has_proof(options) && !has_store;
                Some(Venue::Redirect(is_portable.then(|| options.0.clone())))
            }
            None => Some(Venue::Popup),
        };
        let returns_to_page = matches!(venue, Some(Venue::Popup | Venue::Redirect(_)));
        let redirect_uri = redirect_uri(options.redirect_uri(), returns_to_page)?;
        Ok(Self {
            redirect_uri,
            is_manual: mode.is("manual") || venue.is_none(),
            venue,
            timeout_ms: options.timeout().unwrap_or(DEFAULT_TIMEOUT_MS),
            client_name: options.client_name(),
            client_metadata_url: options.client_metadata_url(),
            client_metadata: options.client_metadata().shallow_copy(),
        })
    }
}

/// One that is absolute stays as typed, since servers compare it exactly.
fn redirect_uri(typed: String, returns_to_page: bool) -> Result<String> {
    let insecure = || {
        error!(
            Usage,
            "redirectUri must be an https URL, or http on loopback."
        )
    };
    let resolved = url::parse(&typed, page::address().as_ref()).ok_or_else(insecure)?;
    let target = url::address_of(&resolved);
    let is_at_home = browser_origin().is_some_and(|origin| same(&origin, &resolved.origin()));
    if target.is_http() && !target.is_secure && !is_at_home {
        return Err(insecure());
    }
    if returns_to_page && !is_at_home {
        return Err(error!(
            Usage,
            "redirectUri must be on this page's origin, {}.",
            browser_origin()
        ));
    }
    let is_absolute = url::parse(&typed, None).is_some();
    Ok(if is_absolute {
        typed
    } else {
        resolved.href().into()
    })
}
