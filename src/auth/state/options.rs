//! The names of the sign-in options, and the check of what each may be.

use crate::js::{Fields, JsString, Payload, Result, error, matches, option_name, text, view};
use crate::store::JsStore;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn warn(message: &JsString);
}

/// What an option must be, in words and as a test.
type OptionType = (&'static str, fn(&Payload) -> bool);

/// Whoever reads it checks it.
const ANYTHING: OptionType = ("anything", |_| true);
const TEXT: OptionType = ("a string that is not empty", |value| {
    value.is_string() && !value.is("")
});
const TEXTS: OptionType = ("an array of strings", |value| {
    value.is_array() && value.items().all(|item| item.is_string())
});
const FLAG: OptionType = ("true or false", |value| value.as_bool().is_some());
const OBJECT: OptionType = ("an object", Payload::is_record);
const FUNCTION: OptionType = ("a function", |value| value.is_function());
const STORE: OptionType = ("an object with get, set and delete", |value| {
    JsStore::read(value).is_some()
});
const MODE: OptionType = (r#""manual", "popup" or "redirect""#, |value| {
    value.is_any(&["manual", "popup", "redirect"])
});
const DURATION: OptionType = ("a positive number of milliseconds", |value| {
    value.number().is_some_and(|ms| ms > 0.0)
});
const DOCUMENT_URL: OptionType = ("an https URL with a path", |value| {
    matches(value, "^https://[^/]+/.")
});

pub const SIGN_IN: &[(&str, OptionType)] = &[
    ("algorithm", TEXT),
    ("assertion", ANYTHING),
    ("authorize", FUNCTION),
    ("clientId", TEXT),
    ("clientMetadata", OBJECT),
    ("clientMetadataUrl", DOCUMENT_URL),
    ("clientName", TEXT),
    ("clientSecret", TEXT),
    ("dpop", FLAG),
    ("fetch", FUNCTION),
    ("idToken", ANYTHING),
    ("idTokenType", TEXT),
    ("identityProvider", OBJECT),
    ("issuer", TEXT),
    ("keyId", TEXT),
    ("mode", MODE),
    ("parameters", OBJECT),
    ("privateKey", ANYTHING),
    ("redirectUri", TEXT),
    ("scopes", TEXTS),
    ("store", STORE),
    ("timeout", DURATION),
];

pub const PARAMETERS: &[(&str, OptionType)] = &[
    ("authorize", OBJECT),
    ("refresh", OBJECT),
    ("token", OBJECT),
];

pub const IDENTITY_PROVIDER: &[(&str, OptionType)] = &[
    ("clientId", TEXT),
    ("clientSecret", TEXT),
    ("tokenEndpoint", TEXT),
];

/// A plain copy of the `known` fields that `factory` was given, each of which is as expected. Others get a warning.
pub fn checked(
    factory: &'static str,
    given: &JsValue,
    known: &[(&'static str, OptionType)],
) -> Result<Payload> {
    let fields = Fields::of(given, "The sign-in options")?;
    let copy = Payload::object();
    for (name, (wanted, fits)) in known {
        let Some(value) = fields.value(name)? else {
            continue;
        };
        if !fits(value.unchecked_ref()) {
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
