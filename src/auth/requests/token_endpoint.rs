//! Requests that a client makes in its own name: for tokens, and to revoke them.

use super::registration;
use crate::auth::platform::crypto::wall_clock;
use crate::auth::platform::dpop::DpopKey;
use crate::auth::platform::http::{self, Reply};
use crate::auth::platform::url::Parameters;
use crate::auth::platform::views::TokenReply;
use crate::auth::rules::client::AuthMethod;
use crate::auth::rules::refusal::{Amendment, Verdict};
use crate::auth::rules::session::{Binding, Tokens, is_sendable};
use crate::auth::state::account::Caller;
use crate::js::http::Headers;
use crate::js::{Error, JsString, Payload, Result, array, error, matches, object, text};
use js_sys::{Number, encode_uri_component};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// It throws only for text that is not Latin-1.
    fn btoa(text: &JsString) -> JsString;
}

const SECRET_FIELDS: [&str; 6] = [
    "code",
    "code_verifier",
    "refresh_token",
    "assertion",
    "subject_token",
    "client_assertion",
];

/// Why there are no tokens.
pub struct TokenFailure {
    pub verdict: Verdict,
    pub error: Error,
}

impl From<Error> for TokenFailure {
    fn from(error: Error) -> Self {
        Self {
            verdict: Verdict::Unclear,
            error,
        }
    }
}

impl From<TokenFailure> for Error {
    fn from(failure: TokenFailure) -> Self {
        failure.error
    }
}

pub type TokenOutcome = std::result::Result<Tokens, TokenFailure>;

/// Trades the fields of a form for tokens, which do not name their key yet.
pub async fn request_tokens(
    caller: &Caller,
    binding: &Binding,
    key: Option<&DpopKey>,
    fields: Payload,
    mut amendment: Option<Amendment>,
) -> TokenOutcome {
    let mut has_sent_nonce = false;
    loop {
        let failure = match attempt(caller, binding, key, &fields).await {
            Ok(tokens) => return Ok(tokens),
            Err(failure) => failure,
        };
        let verdict = failure.verdict;
        match amendment.take_if(|amendment| amendment.may_mend(verdict)) {
            Some(Amendment::SecretInForm) => binding.client.method.set(AuthMethod::SecretPost),
            Some(Amendment::AddScope) => fields.set("scope", &binding.asked),
            None if verdict == Verdict::NeedsNonce && !has_sent_nonce => {}
            None => {
                if failure.error.status().is_some() && !verdict.knows_client() {
                    registration::forget(&caller.account, binding).await?;
                }
                return Err(failure);
            }
        }
        has_sent_nonce = verdict == Verdict::NeedsNonce;
    }
}

async fn attempt(
    caller: &Caller,
    binding: &Binding,
    key: Option<&DpopKey>,
    fields: &Payload,
) -> TokenOutcome {
    let (account, endpoint) = (&*caller.account, &binding.token_endpoint);
    let asked_at = wall_clock();
    let nonce = account.memory.token_nonce(endpoint);
    let proof = match key {
        Some(key) => Some(key.prove("POST", endpoint, None, nonce).await?),
        None => None,
    };
    let (reply, secrets) = post(caller, binding, endpoint, proof, fields).await?;
    let verdict = reply.verdict();
    match reply.response.header("dpop-nonce")? {
        Some(nonce) => account.memory.set_token_nonce(endpoint, nonce.into()),
        None if verdict == Verdict::NeedsNonce => {
            return Err(http::hidden_nonce(&reply.place).into());
        }
        None => {}
    }
    let Some(tokens) = read_tokens(&reply, asked_at, key.is_some()) else {
        let error = reply.refusal("the token request", "access_token", &secrets);
        return Err(TokenFailure { verdict, error });
    };
    if key.is_some() && !tokens.is_bound && account.settings.dpop == Some(true) {
        return Err(error!(
            Unsupported,
            "{} did not bind the token to a key, as dpop: true demands.", binding.issuer
        )
        .into());
    }
    Ok(tokens)
}

fn read_tokens(reply: &Reply, asked_at: f64, has_key: bool) -> Option<Tokens> {
    // Slack puts a user's token there.
    let nested = TokenReply(&reply.json).authed_user();
    let body = [&reply.json, &nested]
        .map(TokenReply)
        .into_iter()
        .find(|body| body.access_token().is_some())?;
    let mut tokens = Tokens {
        access: body
            .access_token()
            .filter(|token| reply.response.is_ok() && is_sendable(token))?,
        refresh: body.refresh_token(),
        granted: body.scope(),
        is_bound: has_key && matches(&body.token_type(), "^dpop$"),
        ..Tokens::default()
    };
    // Some servers send the number as a string.
    let seconds = Number::parse_float(&String::from(text!("{}", body.expires_in())));
    tokens.set_lifetime(asked_at, seconds);
    Some(tokens)
}

/// RFC 7009. The tokens are gone from the store already, so a failure leaves nothing to do.
pub async fn revoke(caller: &Caller, binding: &Binding, tokens: &Tokens) {
    let Some(endpoint) = &binding.revocation_endpoint else {
        return;
    };
    let forms = [
        (tokens.refresh.as_ref(), "refresh_token"),
        (Some(&tokens.access), "access_token"),
    ];
    for (token, hint) in forms.into_iter().filter(|(token, _)| token.is_some()) {
        let fields = object! { "token" => token, "token_type_hint" => hint };
        if post(caller, binding, endpoint, None, &fields)
            .await
            .is_err()
        {
            return;
        }
    }
}

/// Sends `fields` with the client's credentials, and any DPoP `proof`. Also gives what no error may quote.
async fn post(
    caller: &Caller,
    binding: &Binding,
    endpoint: &str,
    proof: Option<JsString>,
    fields: &Payload,
) -> Result<(Reply, Payload)> {
    let (settings, client) = (&*caller.account.settings, &binding.client);
    let secret = client.secret.as_ref().or(settings.client_secret.as_ref());
    let mut headers = Headers::default().with("dpop", &proof);
    let secrets = array![];
    let identity = match (client.method.get(), &settings.private_key) {
        (AuthMethod::SecretBasic, _) => {
            let credentials = basic_credentials(client.id.as_ref(), secret);
            secrets.push(&credentials);
            headers = headers.with("authorization", &text!("Basic {}", credentials));
            object! {}
        }
        (AuthMethod::SecretPost, _) => {
            object! { "client_id" => client.id, "client_secret" => secret }
        }
        (AuthMethod::PrivateKeyJwt, Some(key)) => object! {
            "client_id" => client.id,
            "client_assertion_type" => "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion" => key.assert(&client.id, &binding.issuer).await?,
        },
        (AuthMethod::PrivateKeyJwt, None) => {
            return Err(error!(
                Usage,
                "The stored sign-in was made with a privateKey, which this provider lacks."
            ));
        }
        (AuthMethod::None, _) => object! { "client_id" => client.id },
    };
    let form = Parameters::new();
    form.apply(&fields.merged(&identity));
    secrets.push(&Payload::of(&secret));
    for name in SECRET_FIELDS {
        secrets.push(&form.get(name));
    }
    let headers = headers.with("content-type", &"application/x-www-form-urlencoded");
    let reply = caller.http.post(endpoint, headers, form.encode()).await?;
    Ok((reply, secrets))
}

/// RFC 6749, section 2.3.1.
fn basic_credentials(id: Option<&String>, secret: Option<&String>) -> JsString {
    let encode = |part: Option<&String>| encode_uri_component(part.map_or("", String::as_str));
    btoa(&text!("{}:{}", encode(id), encode(secret)))
}
