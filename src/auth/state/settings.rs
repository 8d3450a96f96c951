//! A provider's options, read and checked once.

use crate::auth::platform::jwt::PrivateKey;
use crate::auth::platform::{json, page, url};
use crate::auth::rules::scopes::Scopes;
use crate::auth::storage::vault::{StoreKind, Vault};
use crate::js::http::Fetch;
use crate::js::{
    Callback, Error, Fields, JsString, JsValue, Payload, Result, browser_origin, error, matches,
    object, same, text,
};
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn warn(message: &JsString);
}

const OPTION_NAMES: [&str; 22] = [
    "algorithm",
    "assertion",
    "authorize",
    "clientId",
    "clientMetadata",
    "clientMetadataUrl",
    "clientName",
    "clientSecret",
    "dpop",
    "fetch",
    "idToken",
    "idTokenType",
    "identityProvider",
    "issuer",
    "keyId",
    "mode",
    "parameters",
    "privateKey",
    "redirectUri",
    "scopes",
    "store",
    "timeout",
];

const DEFAULT_TIMEOUT_MS: f64 = 600_000.0;

/// How tokens are obtained.
pub enum Grant {
    /// A user signs in, with an authorization code.
    User(UserSettings),
    ClientCredentials,
    JwtBearer(AssertionSource),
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

pub enum AssertionSource {
    Fixed(JsString),
    Supplied(Callback),
}

pub struct IdentityProvider {
    pub token_endpoint: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub id_token: AssertionSource,
    pub id_token_type: Option<String>,
}

/// The app's changes to the parameters of each request.
pub struct ParameterChanges {
    pub authorize: Payload,
    pub token: Payload,
    pub refresh: Payload,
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
    pub parameters: ParameterChanges,
    pub fetch: Fetch,
    pub vault: Vault,
}

impl Settings {
    /// `factory` is the name of the function that the app called.
    pub fn read(factory: &Payload, options: &JsValue, platform: &JsValue) -> Result<Self> {
        let options = Options {
            fields: Fields::of(options, "The sign-in options")?,
            factory,
        };
        for name in options.fields.unknown_keys(&OPTION_NAMES) {
            warn(&text!(
                "{}() has no option {}, so it was ignored.",
                factory,
                name
            ));
        }
        options.checked("store", is_store, "an object with get, set and delete")?;
        let client_id = options.string("clientId")?;
        let client_secret = options.string("clientSecret")?;
        let private_key = PrivateKey::read(&options.fields, options.text("keyId")?)?;
        let has_proof = client_secret.is_some() || private_key.is_some();
        options.need(
            client_id.is_some() || !has_proof,
            "the clientId that its secret or key belongs to",
        )?;

        let grant = if factory.is("oauth") {
            Grant::User(options.user_settings(has_proof)?)
        } else if factory.is("clientCredentials") {
            options.need(has_proof, "a clientId with a clientSecret or a privateKey")?;
            Grant::ClientCredentials
        } else if factory.is("jwtBearer") {
            Grant::JwtBearer(options.assertion("assertion")?)
        } else {
            options.need(client_id.is_some(), "a clientId")?;
            Grant::Enterprise(options.identity_provider()?)
        };
        let issuer = options.string("issuer")?;
        let holds_secrets = has_proof || !matches!(grant, Grant::User(_));
        options.need(
            issuer.is_some() || !holds_secrets,
            "an issuer, or any MCP server could name its own and be sent your credentials. It is the URL of the \
             authorization server that you have them from: `issuer` in its /.well-known/openid-configuration or \
             /.well-known/oauth-authorization-server",
        )?;

        let scopes = options
            .checked("scopes", is_list_of_strings, "an array of strings")?
            .present();
        let parameters = options.json("parameters")?;
        let fetch = options.fields.callback("fetch")?;
        Ok(Self {
            grant,
            issuer,
            first_issuer: OnceCell::new(),
            client_id,
            client_secret,
            private_key,
            scopes: scopes.map(|list| {
                json::scopes(&object! { "scopes" => list }, "scopes").unwrap_or_default()
            }),
            dpop: options.fields.flag("dpop")?,
            parameters: ParameterChanges {
                authorize: parameters.get("authorize"),
                token: parameters.get("token"),
                refresh: parameters.get("refresh"),
            },
            fetch: fetch
                .map(|fetch| Fetch::custom(fetch.function().clone()))
                .unwrap_or_default(),
            vault: Vault::new(Fields::of(platform, "platform")?)?,
        })
    }

    pub fn user(&self) -> Option<&UserSettings> {
        match &self.grant {
            Grant::User(user) => Some(user),
            _ => None,
        }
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
    pub fn session_name(&self, server: &String) -> JsString {
        text!(
            "session {} {}",
            server,
            Payload::of(&self.client_id).or("-")
        )
    }
}

fn is_text(value: &Payload) -> bool {
    value.is_string() && !value.is("")
}

fn is_list_of_strings(value: &Payload) -> bool {
    value.is_array() && value.items().all(|item| item.is_string())
}

fn is_store(value: &Payload) -> bool {
    ["get", "set", "delete"]
        .iter()
        .all(|method| value.get(method).is_function())
}

struct Options<'a> {
    fields: Fields,
    factory: &'a Payload,
}

impl Options<'_> {
    fn lack(&self, what: &'static str) -> Error {
        error!(Usage, "{}() needs {}.", self.factory, what)
    }

    fn need(&self, holds: bool, what: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.lack(what)) }
    }

    /// Absent if the option was left out.
    fn checked(
        &self,
        name: &'static str,
        test: fn(&Payload) -> bool,
        expected: &'static str,
    ) -> Result<Payload> {
        let value = Payload::of(&self.fields.value(name)?);
        if value.is_present() && !test(&value) {
            return Err(error!(
                Usage,
                "The sign-in option {} must be {}.", name, expected
            ));
        }
        Ok(value)
    }

    fn text(&self, name: &'static str) -> Result<Payload> {
        self.checked(name, is_text, "a string that is not empty")
    }

    fn string(&self, name: &'static str) -> Result<Option<String>> {
        Ok(self.text(name)?.as_string())
    }

    fn json(&self, name: &'static str) -> Result<Payload> {
        Ok(self
            .checked(name, Payload::is_record, "an object")?
            .shallow_copy())
    }

    fn assertion(&self, name: &'static str) -> Result<AssertionSource> {
        let value = Payload::of(&self.fields.value(name)?);
        match Callback::new(value.clone().into()) {
            Some(function) => Ok(AssertionSource::Supplied(function)),
            None if is_text(&value) => Ok(AssertionSource::Fixed(text!("{}", value))),
            None => Err(error!(
                Usage,
                "{}() needs an {}: a JWT, or a function that gives one.", self.factory, name
            )),
        }
    }

    fn identity_provider(&self) -> Result<IdentityProvider> {
        let provider = Options {
            fields: self.fields.nested("identityProvider")?,
            factory: self.factory,
        };
        let token_endpoint = provider.string("tokenEndpoint")?.unwrap_or_default();
        let client_id = provider.string("clientId")?.unwrap_or_default();
        let is_secure = url::address(&token_endpoint).is_some_and(|address| address.is_secure());
        self.need(
            is_secure && !client_id.is_empty(),
            "an identityProvider with a clientId and an https tokenEndpoint",
        )?;
        Ok(IdentityProvider {
            token_endpoint,
            client_id,
            client_secret: provider.string("clientSecret")?,
            id_token: self.assertion("idToken")?,
            id_token_type: self.string("idTokenType")?,
        })
    }

    fn user_settings(&self, has_proof: bool) -> Result<UserSettings> {
        let is_mode = |mode: &Payload| mode.is_any(&["manual", "popup", "redirect"]);
        let mode = self.checked("mode", is_mode, "\"manual\", \"popup\" or \"redirect\"")?;
        let is_positive = |ms: &Payload| ms.number().is_some_and(|ms| ms > 0.0);
        let timeout = self.checked("timeout", is_positive, "a positive number of milliseconds")?;
        let is_document_url = |url: &Payload| matches(url, "^https://[^/]+/.");
        let metadata_url = self.checked(
            "clientMetadataUrl",
            is_document_url,
            "an https URL with a path",
        )?;

        let venue = match self.fields.callback("authorize")? {
            Some(authorize) => Some(Venue::App(authorize)),
            None if !page::exists() => None,
            None if mode.is("redirect") => {
                let options = Payload::of(&self.fields.source());
                let is_portable = !has_proof && !options.has("store");
                Some(Venue::Redirect(is_portable.then(|| options.shallow_copy())))
            }
            None => Some(Venue::Popup),
        };
        Ok(UserSettings {
            redirect_uri: self
                .redirect_uri(matches!(venue, Some(Venue::Popup | Venue::Redirect(_))))?,
            is_manual: mode.is("manual") || venue.is_none(),
            venue,
            timeout_ms: timeout.number().unwrap_or(DEFAULT_TIMEOUT_MS),
            client_name: self.string("clientName")?,
            client_metadata_url: metadata_url.as_string(),
            client_metadata: self.json("clientMetadata")?,
        })
    }

    /// One that is absolute stays as typed, since servers compare it exactly.
    fn redirect_uri(&self, returns_to_page: bool) -> Result<String> {
        let typed = self
            .string("redirectUri")?
            .ok_or_else(|| self.lack("a redirectUri"))?;
        let insecure = || {
            error!(
                Usage,
                "redirectUri must be an https URL, or http on loopback."
            )
        };
        let resolved = url::parse(&typed, page::address().as_ref()).ok_or_else(insecure)?;
        let target = url::address_of(&resolved);
        let is_at_home = browser_origin().is_some_and(|origin| same(&origin, &resolved.origin()));
        if target.is_http() && !target.is_secure() && !is_at_home {
            return Err(insecure());
        }
        if returns_to_page && !is_at_home {
            return Err(error!(
                Usage,
                "redirectUri must be on this page's origin, {}.",
                browser_origin()
            ));
        }
        Ok(if url::parse(&typed, None).is_some() {
            typed
        } else {
            resolved.href().into()
        })
    }
}
