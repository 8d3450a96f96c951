//! Grants that need no user: client credentials, a workload's JWT, and enterprise-managed authorization.

use super::tokens::{self, Principal};
use crate::auth::platform::claims::Claims;
use crate::auth::platform::crypto::{digest, wall_clock};
use crate::auth::requests::terms::{self, Terms};
use crate::auth::requests::token_endpoint::request_tokens;
use crate::auth::rules::session::{Binding, StoredSession};
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::settings::{Grant, IdentityProvider, Settings};
use crate::error::Kind;
use crate::js::{Callback, JsString, Payload, Result, array, error, object, text};

const JWT_BEARER: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";

pub async fn sign_in(caller: &Caller, old: &StoredSession) -> Result<()> {
    let Terms {
        binding, uses_dpop, ..
    } = terms::settle(caller, old).await?;
    let settings = &*caller.account.settings;
    let assertion = obtain(settings, &binding.issuer, &binding.resource).await?;
    let grant = match &settings.grant {
        Grant::JwtBearer(_) => {
            object! { "grant_type" => JWT_BEARER, "assertion" => assertion, "scope" => binding.asked }
        }
        Grant::Enterprise(provider) => {
            let assertion = identity_grant(caller, provider, &assertion, &binding).await?;
            object! { "grant_type" => JWT_BEARER, "assertion" => assertion }
        }
        _ => object! { "grant_type" => "client_credentials", "scope" => binding.asked },
    };
    let sign_in_id = identity_digest(settings, assertion)?;
    let service = Principal::Service { sign_in_id };
    Ok(tokens::establish(caller, &binding, uses_dpop, grant, service).await?)
}

/// The id of the token in hand, or else the one that the next token will have.
pub async fn sign_in_id(account: &Account, session: &StoredSession) -> Result<String> {
    let is_in_use = session.is_alive(wall_clock());
    if let Some(id) = session.sign_in_id().filter(|_| is_in_use) {
        return Ok(id);
    }
    let settings = &*account.settings;
    let issuer = settings.issuer.clone().unwrap_or_default();
    let resource = session.binding.as_ref().map(|binding| &binding.resource);
    let assertion = obtain(settings, &issuer, resource.unwrap_or(&account.href)).await?;
    identity_digest(settings, assertion)
}

/// Whom the provider acts for. It is not random, since it must outlast a restart without a store.
fn identity_digest(settings: &Settings, assertion: Option<JsString>) -> Result<String> {
    let claims = assertion
        .as_ref()
        .and_then(|text| Claims::of(&String::from(text)));
    let subject = claims.map(|claims| array![claims.issuer, claims.subject]);
    let identity = array![
        settings.issuer,
        settings.client_id,
        settings.scopes,
        settings.parameters().token(),
        Payload::of(&subject).or(assertion)
    ];
    Ok(digest(&String::from(identity.stringify()?)))
}

/// Has the company's identity provider vouch for the user to this one server (RFC 8693).
async fn identity_grant(
    caller: &Caller,
    provider: &IdentityProvider,
    id_token: &Option<JsString>,
    binding: &Binding,
) -> Result<String> {
    let token_type = Payload::of(&provider.id_token_type).or("id_token");
    let grant = object! {
        "subject_token" => id_token,
        "subject_token_type" => text!("urn:ietf:params:oauth:token-type:{}", token_type),
        "grant_type" => "urn:ietf:params:oauth:grant-type:token-exchange",
        "requested_token_type" => "urn:ietf:params:oauth:token-type:id-jag",
        "audience" => binding.issuer,
        "resource" => binding.resource,
        "scope" => binding.asked,
    };
    let tokens = request_tokens(caller, &provider.binding, None, grant, None).await?;
    Ok(tokens.access)
}

/// The JWT or ID token that the app gives for the grant, if the grant takes one.
async fn obtain(
    settings: &Settings,
    issuer: &String,
    resource: &String,
) -> Result<Option<JsString>> {
    let source = match &settings.grant {
        Grant::JwtBearer(assertion) => assertion,
        Grant::Enterprise(provider) => &provider.id_token,
        Grant::User(_) | Grant::ClientCredentials => return Ok(None),
    };
    let text = match Callback::new(source.clone().into()) {
        None => source.clone().text(),
        Some(supply) => {
            let audience = object! { "issuer" => issuer, "resource" => resource };
            let value = supply.run(array![audience]).await;
            let value = value.map_err(|error| {
                error.or_wrap(Kind::Usage, "The app could not supply its identity: {}")
            })?;
            Payload::of(&value).text()
        }
    };
    // One read from a file usually ends in a newline.
    match text.map(|text| text.trim()) {
        Some(text) if text.length() > 0 => Ok(Some(text)),
        _ => Err(error!(
            Usage,
            "An assertion or idToken function must give a string."
        )),
    }
}
