//! The names of the sign-in options, and the check of what each may be.

use crate::js::{Fields, JsString, Payload, Result, error, matches, option_name, text, view};
use crate::store::JsStore;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn warn(message: &JsString);
}

#[derive(Clone, Copy)]
pub enum OptionType {
    /// Whoever reads it checks it.
    Anything,
    Text,
    Texts,
    Flag,
    Object,
    Function,
    Store,
    Mode,
    Duration,
    DocumentUrl,
}

pub const SIGN_IN: &[(&str, OptionType)] = &[
    ("algorithm", OptionType::Text),
    ("assertion", OptionType::Anything),
    ("authorize", OptionType::Function),
    ("clientId", OptionType::Text),
    ("clientMetadata", OptionType::Object),
    ("clientMetadataUrl", OptionType::DocumentUrl),
    ("clientName", OptionType::Text),
    ("clientSecret", OptionType::Text),
    ("dpop", OptionType::Flag),
    ("fetch", OptionType::Function),
    ("idToken", OptionType::Anything),
    ("idTokenType", OptionType::Text),
    ("identityProvider", OptionType::Object),
    ("issuer", OptionType::Text),
    ("keyId", OptionType::Text),
    ("mode", OptionType::Mode),
    ("parameters", OptionType::Object),
    ("privateKey", OptionType::Anything),
    ("redirectUri", OptionType::Text),
    ("scopes", OptionType::Texts),
    ("store", OptionType::Store),
    ("timeout", OptionType::Duration),
];

pub const PARAMETERS: &[(&str, OptionType)] = &[
    ("authorize", OptionType::Object),
    ("refresh", OptionType::Object),
    ("token", OptionType::Object),
];

pub const IDENTITY_PROVIDER: &[(&str, OptionType)] = &[
    ("clientId", OptionType::Text),
    ("clientSecret", OptionType::Text),
    ("tokenEndpoint", OptionType::Text),
];

impl OptionType {
    /// What `value` should have been, if it is not.
    fn objection(self, value: &Payload) -> Option<&'static str> {
        let (fits, wanted) = match self {
            Self::Anything => return None,
            Self::Text => (
                value.is_string() && !value.is(""),
                "a string that is not empty",
            ),
            Self::Texts => (
                value.is_array() && value.items().all(|item| item.is_string()),
                "an array of strings",
            ),
            Self::Flag => (value.as_bool().is_some(), "true or false"),
            Self::Object => (value.is_record(), "an object"),
            Self::Function => (value.is_function(), "a function"),
            Self::Store => (
                JsStore::read(value).is_some(),
                "an object with get, set and delete",
            ),
            Self::Mode => (
                value.is_any(&["manual", "popup", "redirect"]),
                r#""manual", "popup" or "redirect""#,
            ),
            Self::Duration => (
                value.number().is_some_and(|ms| ms > 0.0),
                "a positive number of milliseconds",
            ),
            Self::DocumentUrl => (
                matches(value, "^https://[^/]+/."),
                "an https URL with a path",
            ),
        };
        (!fits).then_some(wanted)
    }
}

/// A plain copy of the `known` fields that `factory` was given, each of which is as expected. Others get a warning.
pub fn checked(
    factory: &'static str,
    given: &JsValue,
    known: &[(&'static str, OptionType)],
) -> Result<Payload> {
    let fields = Fields::of(given, "The sign-in options")?;
    let copy = Payload::object();
    for (name, expected) in known {
        let Some(value) = fields.value(name)? else {
            continue;
        };
        if let Some(wanted) = expected.objection(value.unchecked_ref()) {
            return Err(error!(
                Usage,
                "The sign-in option {} must be {}.",
                option_name(name),
                wanted
            ));
        }
        copy.set(name, &value);
    }
    let given: &Payload = given.unchecked_ref();
    for name in given.keys() {
        if given.get_key(&name).is_present() && !copy.get_key(&name).is_present() {
            warn(&text!(
                "{}() has no option {}, so it was ignored.",
                factory,
                name
            ));
        }
    }
    Ok(copy)
}

view! {
    SignInOptions {
        issuer: Option<String> = "issuer",
        client_id: Option<String> = "clientId",
        client_secret: Option<String> = "clientSecret",
        id_token_type: Option<String> = "idTokenType",
        redirect_uri: String = "redirectUri",
        timeout: Option<f64> = "timeout",
        client_name: Option<String> = "clientName",
        client_metadata_url: Option<String> = "clientMetadataUrl",
        parameters: Payload = "parameters",
        store: Payload = "store",
        assertion: Payload = "assertion",
        private_key: Payload = "privateKey",
        algorithm: Payload = "algorithm",
        key_id: Payload = "keyId",
        dpop: Payload = "dpop",
        fetch: Payload = "fetch",
        identity_provider: Payload = "identityProvider",
        id_token: Payload = "idToken",
        mode: Payload = "mode",
        authorize: Payload = "authorize",
        client_metadata: Payload = "clientMetadata",
        scopes: Payload = "scopes",
    }

    IdentityProviderOptions {
        token_endpoint: String = "tokenEndpoint",
        client_secret: Option<String> = "clientSecret",
        client_id: Option<String> = "clientId",
    }

    ParameterOptions {
        authorize: Payload = "authorize",
        token: Payload = "token",
        refresh: Payload = "refresh",
    }
}
