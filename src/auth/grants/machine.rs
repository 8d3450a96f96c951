//! Grants that need no user: client credentials, a workload's JWT, and enterprise-managed authorization.

use super::tokens;
use crate::auth::requests::terms::{self, Terms};
use crate::auth::requests::token_endpoint::request_tokens;
use crate::auth::rules::session::{Binding, StoredSession};
use crate::auth::state::account::Caller;
use crate::auth::state::settings::{AssertionSource, Grant, IdentityProvider};
use crate::error::Kind;
use crate::js::{Boxed, JsString, Payload, Result, array, error, object, text};

const JWT_BEARER: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";

pub async fn sign_in(caller: &Caller, old: &StoredSession) -> Result<()> {
    let Terms {
        binding, uses_dpop, ..
    } = terms::settle(caller, old).await?;
    let grant = match &caller.account.settings.grant {
        Grant::JwtBearer(assertion) => {
            let assertion = obtain(assertion, &binding).await?;
            object! { "grant_type" => JWT_BEARER, "assertion" => assertion, "scope" => binding.asked }
        }
        Grant::Enterprise(provider) => {
            let assertion = identity_grant(caller, provider, &binding).await?;
            object! { "grant_type" => JWT_BEARER, "assertion" => assertion }
        }
        _ => object! { "grant_type" => "client_credentials", "scope" => binding.asked },
    };
    tokens::establish(caller, &binding, uses_dpop, grant, None).await
}

/// Has the company's identity provider vouch for the user to this one server (RFC 8693).
async fn identity_grant(
    caller: &Caller,
    provider: &IdentityProvider,
    binding: &Binding,
) -> Result<String> {
    let token_type = Payload::of(&provider.id_token_type).or("id_token");
    let grant = object! {
        "subject_token" => obtain(&provider.id_token, binding).await?,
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

fn obtain<'a>(assertion: &'a AssertionSource, binding: &'a Binding) -> Boxed<'a, Result<JsString>> {
    Box::pin(async move {
        let text = match assertion {
            AssertionSource::Fixed(text) => Some(text.clone()),
            AssertionSource::Supplied(supply) => {
                let audience =
                    object! { "issuer" => binding.issuer, "resource" => binding.resource };
                let value = supply.run(array![audience]).await;
                let value = value.map_err(|error| {
                    error.or_wrap(Kind::Usage, "The app could not supply its identity: {}")
                })?;
                Payload::of(&value).text()
            }
        };
        // One read from a file usually ends in a newline.
        let text = text
            .map(|text| text.trim())
            .filter(|text| text.length() > 0);
        text.ok_or_else(|| {
            error!(
                Usage,
                "An assertion or idToken function must give a string."
            )
        })
    })
}
