//! Grants that need no user: client credentials, a workload's JWT, and enterprise-managed authorization.

use super::account::Account;
use super::settings::Grant;
use super::values::is_text;
use super::{plan, scope, session, token_endpoint};
use crate::error::Kind;
use crate::js::strings::Strings;
use crate::js::{Boxed, JsValue, Json, Result, wait};
use crate::{array, error, object, text};

const JWT_BEARER: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";

pub async fn sign_in(account: &Account, old: &JsValue) -> Result<()> {
    let (plan, _) = plan::make(account, old).await?;
    let scope = scope::or_omit(&plan.get("scope"));
    let grant = match account.settings.grant {
        Grant::JwtBearer => {
            let assertion = assertion(account, "assertion", &plan).await?;
            object! { "grant_type" => JWT_BEARER, "assertion" => assertion, "scope" => scope }
        }
        Grant::Enterprise => {
            object! { "grant_type" => JWT_BEARER, "assertion" => identity_grant(account, &plan, &scope).await? }
        }
        _ => object! { "grant_type" => "client_credentials", "scope" => scope },
    };
    session::establish(account, &plan, grant).await
}

/// Has the company's identity provider vouch for the user to this one server (RFC 8693).
async fn identity_grant(account: &Account, plan: &JsValue, scope: &JsValue) -> Result {
    let options = &account.settings.options;
    let provider = options.get("identityProvider");
    let secret = provider.get("clientSecret");
    let method = if secret.is_present() {
        "client_secret_post"
    } else {
        "none"
    };
    let party = object! {
        "tokenEndpoint" => provider.get("tokenEndpoint"),
        "client" => object! { "id" => provider.get("clientId"), "secret" => secret, "method" => method },
    };
    let id_token = assertion(account, "idToken", plan).await?;
    let fields = object! {
        "grant_type" => "urn:ietf:params:oauth:grant-type:token-exchange",
        "requested_token_type" => "urn:ietf:params:oauth:token-type:id-jag",
        "audience" => plan.get("issuer"),
        "resource" => plan.get("resource"),
        "scope" => scope,
        "subject_token" => id_token,
        "subject_token_type" => text!("urn:ietf:params:oauth:token-type:{}", options.get("idTokenType").or(&"id_token")),
    };
    Ok(token_endpoint::exchange(account, &party, &fields)
        .await?
        .get("access_token"))
}

/// The value of an option that is a string or gives one.
fn assertion<'a>(
    account: &'a Account,
    option: &'static str,
    plan: &'a JsValue,
) -> Boxed<'a, Result> {
    Box::pin(async move {
        let mut value = account.settings.options.get(option);
        if value.is_function() {
            let audience =
                object! { "issuer" => plan.get("issuer"), "resource" => plan.get("resource") };
            value = wait(value.call(array![audience])).await.map_err(|error| {
                error.or_wrap(Kind::Usage, "The app could not supply its identity: {}")
            })?;
        }
        if !is_text(&value) {
            return Err(error!(Usage, "The {} function must give a string.", option));
        }
        // One read from a file usually ends in a newline.
        Ok(value.trimmed())
    })
}
