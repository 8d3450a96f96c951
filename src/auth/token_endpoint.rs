//! Requests that a client makes in its own name: for tokens, and to revoke them.

use super::account::Account;
use super::http::{self, Reply};
use super::values::{builtin, is_text, replace, set_parameters, wall_clock};
use super::{dpop, jwt, registration};
use crate::error::Kind;
use crate::js::{Boxed, Error, JsValue, Json, Result, construct, header};
use crate::{array, error, object, text};

/// A token is renewed this long before it expires, or a tenth of its life if that is less.
const EARLY_MS: f64 = 30_000.0;

const SECRET_FIELDS: [&str; 6] = [
    "code",
    "code_verifier",
    "refresh_token",
    "assertion",
    "subject_token",
    "client_assertion",
];

/// The session with new tokens. `step` names the app's parameter changes that apply.
pub fn request_tokens<'a>(
    account: &'a Account,
    session: &'a JsValue,
    step: &'static str,
    grant: &'a JsValue,
) -> Boxed<'a, Result> {
    Box::pin(async move {
        let fields = object! { "resource" => session.get("resource") }
            .merged(&account.settings.parameters(step))
            .merged(grant);
        let asked_at = wall_clock();
        let tokens = exchange(account, session, &fields).await?;

        let kind = tokens.get("token_type").or(&"Bearer");
        let bound = kind.matches("^dpop$") && session.has("key");
        if !bound && account.settings.options.get("dpop").is_true() {
            return Err(error!(
                Unsupported,
                "{} did not bind the token to a key, as dpop: true demands.",
                session.get("issuer")
            ));
        }
        let renewed = session.without("expiresAt").without("renewAt");
        renewed.set("accessToken", &tokens.get("access_token"));
        renewed.set("tokenType", &if bound { "DPoP" } else { "Bearer" });
        if is_text(&tokens.get("refresh_token")) {
            renewed.set("refreshToken", &tokens.get("refresh_token"));
        }
        if let Some(seconds) = builtin("Number", &tokens.get("expires_in"))
            .number()
            .filter(|life| *life > 0.0)
        {
            let expires_at = asked_at + seconds * 1000.0;
            renewed.set("expiresAt", &expires_at);
            renewed.set("renewAt", &(expires_at - EARLY_MS.min(seconds * 100.0)));
        }
        Ok(renewed)
    })
}

/// Posts to `party.tokenEndpoint` as `party.client`, and gives a reply that has an access token.
pub fn exchange<'a>(
    account: &'a Account,
    party: &'a JsValue,
    fields: &'a JsValue,
) -> Boxed<'a, Result> {
    Box::pin(async move {
        let (endpoint, key) = (party.get("tokenEndpoint"), party.get("key"));
        let mut nonce = JsValue::UNDEFINED;
        loop {
            let (headers, fields) = (object! {}, fields.merged(&JsValue::UNDEFINED));
            if key.is_present() {
                let request = object! { "method" => "POST", "url" => endpoint };
                headers.set(
                    "dpop",
                    &dpop::proof(&key, &request, &JsValue::UNDEFINED, &nonce).await?,
                );
            }
            let reply = post(account, party, &endpoint, &headers, &fields).await?;
            // Anything else could not go in a header, and the runtime's complaint would quote it.
            if reply.is_ok() && reply.json.get("access_token").matches("^[!-~]+$") {
                return Ok(reply.json);
            }
            let code = reply.json.get("error");
            if code.is("use_dpop_nonce") && !nonce.is_present() {
                nonce = required_nonce(&reply.response, &reply.place)?;
                continue;
            }
            if code.is("invalid_client") {
                registration::forget(account, party).await?;
            }
            let mut secrets = vec![
                replace(&headers.get("authorization"), "^Basic ", ""),
                secret(account, party),
            ];
            secrets.extend(SECRET_FIELDS.iter().map(|name| fields.get(name)));
            let error = reply.refusal("the token request", &secrets);
            // GitHub says this under status 200, and Auth0 under 403.
            let spent = code.is_any(&["invalid_grant", "bad_refresh_token"]) && !reply.is_outage();
            return Err(if spent {
                error.with("status", &400)
            } else {
                error
            });
        }
    })
}

/// The nonce that a `use_dpop_nonce` error came with.
pub fn required_nonce(response: &JsValue, place: &JsValue) -> Result {
    Some(header(response, "dpop-nonce")).filter(is_text).ok_or_else(|| {
        error!(
            Cors,
            "{} asks for a DPoP nonce. It must add DPoP-Nonce to Access-Control-Expose-Headers.", place
        )
    })
}

/// Whether asking again cannot help.
pub fn is_definite(error: &Error) -> bool {
    error.is(Kind::Auth) && matches!(error.status_or_zero(), 400 | 401)
}

/// RFC 7009. The tokens are gone from the store already, so a failure leaves nothing to do.
pub fn revoke<'a>(
    account: &'a Account,
    session: &'a JsValue,
    field: &'static str,
    hint: &'static str,
) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        let (endpoint, token) = (session.get("revocationEndpoint"), session.get(field));
        if endpoint.is_present() && token.is_present() {
            let fields = object! { "token" => token, "token_type_hint" => hint };
            post(account, session, &endpoint, &object! {}, &fields)
                .await
                .ok();
        }
        Ok(())
    })
}

/// The app's own secret is never stored, so a session's client has one only if it registered itself.
fn secret(account: &Account, party: &JsValue) -> JsValue {
    party
        .get("client")
        .get("secret")
        .or(&account.settings.options.get("clientSecret"))
}

/// Adds the client's credentials to `headers` or `fields`, and sends the form.
fn post<'a>(
    account: &'a Account,
    party: &'a JsValue,
    endpoint: &'a JsValue,
    headers: &'a JsValue,
    fields: &'a JsValue,
) -> Boxed<'a, Result<Reply>> {
    Box::pin(async move {
        let (id, method) = (
            party.get("client").get("id"),
            party.get("client").get("method"),
        );
        if method.is("client_secret_basic") {
            let encode = |part: &JsValue| builtin("encodeURIComponent", part);
            let pair = text!("{}:{}", encode(&id), encode(&secret(account, party)));
            headers.set("authorization", &text!("Basic {}", builtin("btoa", &pair)));
        } else {
            fields.set("client_id", &id);
        }
        if method.is("client_secret_post") {
            fields.set("client_secret", &secret(account, party));
        } else if method.is("private_key_jwt") {
            let assertion =
                jwt::client_assertion(&account.settings.options, &party.get("issuer")).await?;
            fields.set(
                "client_assertion_type",
                &"urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            );
            fields.set("client_assertion", &assertion);
        }
        let form = construct("URLSearchParams", array![])?;
        set_parameters(&form, fields);
        headers.set("content-type", &"application/x-www-form-urlencoded");
        http::post(&account.fetch(), endpoint, headers, &text!("{}", form)).await
    })
}
