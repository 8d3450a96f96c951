//! A provider's options, checked once.

use super::values::{is_text, url};
use super::vault::Vault;
use crate::error;
use crate::js::{JsValue, Json, Result, global, is_secure, page_origin, parse_url};

const DEFAULT_TIMEOUT_MS: f64 = 600_000.0;

/// How tokens are obtained.
#[derive(Clone, Copy, PartialEq)]
pub enum Grant {
    Popup,
    Redirect,
    /// Through the app's `authorize`.
    Delegated,
    ClientCredentials,
    JwtBearer,
    Enterprise,
}

impl Grant {
    pub fn involves_user(self) -> bool {
        matches!(self, Self::Popup | Self::Redirect | Self::Delegated)
    }
}

pub struct Settings {
    pub grant: Grant,
    /// A copy of what the app gave. `issuer` is filled in when a credential is first used.
    pub options: JsValue,
    /// Whether the app itself gave `issuer`.
    pub names_issuer: bool,
    /// See pkg-template/auth/platform.ts.
    pub platform: JsValue,
    pub vault: Vault,
}

impl Settings {
    /// `factory` is the name of the function that the app called.
    pub fn new(factory: &JsValue, given: &JsValue, platform: JsValue) -> Result<Self> {
        let options = given.merged(&JsValue::UNDEFINED);
        check_types(&options)?;
        let need = |holds: bool, what: &'static str| {
            if holds {
                Ok(())
            } else {
                Err(error!(Usage, "{}() needs {}.", factory, what))
            }
        };
        let has = |name| options.has(name);
        let is_assertion = |name| is_text(&options.get(name)) || options.get(name).is_function();
        let has_proof = has("clientSecret") || has("privateKey");
        need(
            has("clientId") || !has_proof,
            "the clientId that its secret or key belongs to",
        )?;

        let grant = if factory.is("oauth") {
            need(has("redirectUri"), "a redirectUri")?;
            user_grant(&options)?
        } else if factory.is("clientCredentials") {
            need(has_proof, "a clientId with a clientSecret or a privateKey")?;
            Grant::ClientCredentials
        } else if factory.is("jwtBearer") {
            need(
                is_assertion("assertion"),
                "an assertion: a JWT, or a function that gives one",
            )?;
            Grant::JwtBearer
        } else {
            let provider = options.get("identityProvider");
            need(
                has("clientId") && is_assertion("idToken"),
                "a clientId and an idToken",
            )?;
            need(
                is_text(&provider.get("clientId"))
                    && is_secure(&url(&provider.get("tokenEndpoint"))),
                "an identityProvider with a clientId and an https tokenEndpoint",
            )?;
            Grant::Enterprise
        };
        Ok(Self {
            grant,
            names_issuer: has("issuer"),
            options,
            vault: Vault::new(platform.clone()),
            platform,
        })
    }

    /// The app's changes to the parameters of `authorize`, `token` or `refresh`.
    pub fn parameters(&self, step: &'static str) -> JsValue {
        self.options.get("parameters").get(step)
    }

    /// How long the user has to sign in.
    pub fn timeout_ms(&self) -> f64 {
        self.options
            .get("timeout")
            .number()
            .unwrap_or(DEFAULT_TIMEOUT_MS)
    }
}

type Test = fn(&JsValue) -> bool;

const TYPES: [(&[&str], Test, &str); 9] = [
    (
        &[
            "redirectUri",
            "clientId",
            "clientSecret",
            "clientName",
            "issuer",
            "keyId",
        ],
        is_text,
        "a string that is not empty",
    ),
    (
        &["authorize", "fetch"],
        |value| value.is_function(),
        "a function",
    ),
    (
        &["parameters", "clientMetadata"],
        |value| value.is_record(),
        "an object",
    ),
    (
        &["scopes"],
        |value| value.is_array() && value.items().all(|item| item.is_string()),
        "an array of strings",
    ),
    (
        &["mode"],
        |value| value.is_any(&["popup", "redirect"]),
        "\"popup\" or \"redirect\"",
    ),
    (
        &["dpop"],
        |value| value.as_bool().is_some(),
        "true or false",
    ),
    (
        &["timeout"],
        |value| value.number().is_some_and(|ms| ms > 0.0),
        "a positive number of milliseconds",
    ),
    (
        &["clientMetadataUrl"],
        |value| value.matches("^https://[^/]+/."),
        "an https URL with a path",
    ),
    (
        &["store"],
        |value| {
            ["get", "set", "delete"]
                .iter()
                .all(|method| value.get(method).is_function())
        },
        "an object with get, set and delete",
    ),
];

fn check_types(options: &JsValue) -> Result<()> {
    for (names, test, expected) in &TYPES {
        for name in *names {
            let value = options.get(name);
            if value.is_present() && !test(&value) {
                return Err(error!(
                    Usage,
                    "The sign-in option {} must be {}.", *name, *expected
                ));
            }
        }
    }
    Ok(())
}

/// Also makes `redirectUri` absolute. One that is already stays as typed, since servers compare it exactly.
fn user_grant(options: &JsValue) -> Result<Grant> {
    let typed = options.get("redirectUri");
    let target = parse_url(&typed, &global("location").get("href")).unwrap_or_default();
    if !url(&typed).is_present() {
        options.set("redirectUri", &target.get("href"));
    }
    let at_home = page_origin().is_some_and(|origin| origin.same(&target.get("origin")));
    if !target.is_present() || target.get("protocol").is("http:") && !is_secure(&target) && !at_home
    {
        return Err(error!(
            Usage,
            "redirectUri must be an https URL, or http on loopback."
        ));
    }
    if options.has("authorize") {
        return Ok(Grant::Delegated);
    }
    if has_window() && !at_home {
        return Err(error!(
            Usage,
            "redirectUri must be on this page's origin, {}.",
            global("origin")
        ));
    }
    Ok(if options.get("mode").is("redirect") {
        Grant::Redirect
    } else {
        Grant::Popup
    })
}

pub fn has_window() -> bool {
    global("document").is_present()
}
