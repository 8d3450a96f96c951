//! Deciding what to ask for, and of whom.

use super::account::Account;
use super::crypto::subtle;
use super::discovery::{Discovered, discover, same_issuer};
use super::values::lists;
use super::{dpop, registration, scope};
use crate::error::Kind;
use crate::js::{Boxed, Error, JsValue, Json, Result};
use crate::{error, object};

/// Gives a session's binding with `dpop`, and the authorization server's metadata. `old` is the session so far.
pub fn make<'a>(account: &'a Account, old: &'a JsValue) -> Boxed<'a, Result<(JsValue, JsValue)>> {
    Box::pin(async move {
        let (settings, challenge) = (&account.settings, account.challenge.get());
        let known = settings.options.get("issuer").or(&old.get("issuer"));
        let found = discover(account, &challenge, known.clone()).await?;
        let (metadata, issuer) = (&found.metadata, found.metadata.get("issuer"));
        bind_credentials(account, &known, &issuer)?;
        if settings.grant.involves_user() {
            check_code_flow(metadata)?;
        }

        let earlier = if same_issuer(&old.get("issuer"), &issuer) {
            old.get("scope")
        } else {
            JsValue::UNDEFINED
        };
        let plan = object! {
            "issuer" => issuer,
            "resource" => found.resource.get("resource"),
            "tokenEndpoint" => metadata.get("token_endpoint"),
            "revocationEndpoint" => metadata.get("revocation_endpoint"),
            "scope" => choose_scope(account, &found, &earlier),
            "dpop" => settings.options.get("dpop").or(&both_take_dpop(&found, &challenge)),
        };
        let client = registration::client(account, &plan, metadata).await;
        plan.set(
            "client",
            &client.map_err(|error| explain_guess(account, metadata, error))?,
        );
        Ok((plan, found.metadata))
    })
}

/// What the app configured belongs to one authorization server: the one it named, or else the first it was used
/// with. Otherwise any MCP server could collect it by naming an authorization server of its own.
fn bind_credentials(account: &Account, known: &JsValue, issuer: &JsValue) -> Result<()> {
    let options = &account.settings.options;
    let configured = options.has("clientId") || options.get("assertion").is_string();
    if !configured && !account.settings.names_issuer {
        return Ok(());
    }
    let bound = options.get("issuer").or(known).or(issuer);
    if !same_issuer(&bound, issuer) {
        return Err(error!(
            Auth,
            "{} signs in at {}, but these credentials belong to {}, and were not sent. Use a provider of its own \
             for that server, with the issuer option.",
            account.place(),
            issuer,
            bound
        ));
    }
    options.set("issuer", issuer);
    Ok(())
}

/// Where even the fixed paths of 2025-03-26 lead nowhere, the likely cause is that the server has no OAuth.
fn explain_guess(account: &Account, metadata: &JsValue, error: Error) -> Error {
    if !metadata.get("guessed").is_true()
        || !matches!(error.status_or_zero(), 401..=405) && !error.is(Kind::Cors)
    {
        return error;
    }
    error!(
        Auth,
        "{} wants credentials, but no OAuth metadata could be read. If it takes an API key, send that in the \
         headers option. For a page, its /.well-known/ addresses need CORS.",
        account.place()
    )
    .with("status", &401)
    .with("cause", &error)
}

fn check_code_flow(metadata: &JsValue) -> Result<()> {
    let lack = if !metadata.has("authorization_endpoint") {
        "an authorization_endpoint"
    } else if !lists(&metadata.get("code_challenge_methods_supported"), &"S256") {
        "S256 in code_challenge_methods_supported (PKCE)"
    } else {
        return Ok(());
    };
    Err(error!(
        Auth,
        "A user cannot sign in at {}: its metadata lacks {}.",
        metadata.get("issuer"),
        lack
    ))
}

fn choose_scope(account: &Account, found: &Discovered, earlier: &JsValue) -> JsValue {
    let (demanded, chosen) = (
        account.challenge.get().get("scope"),
        account.settings.options.get("scopes"),
    );
    let listed = if demanded.is_truthy() {
        JsValue::UNDEFINED
    } else {
        found.resource.get("scopes_supported")
    };
    let wanted = scope::union(&[earlier, &chosen.or(&listed), &demanded]);
    // On its own it would displace the authorization server's default scopes.
    let offline = account.settings.grant.involves_user()
        && !wanted.is("")
        && lists(&found.metadata.get("scopes_supported"), &"offline_access");
    if offline {
        scope::union(&[&wanted, crate::js::untyped::literal("offline_access")])
    } else {
        wanted
    }
}

/// Many authorization servers can bind a token that their MCP servers would then refuse, so both must say so.
fn both_take_dpop(found: &Discovered, challenge: &JsValue) -> bool {
    let supports = |metadata: &JsValue| {
        lists(
            &metadata.get("dpop_signing_alg_values_supported"),
            &dpop::ALGORITHM,
        )
    };
    let offered = challenge.get("offersDpop").is_true() || supports(&found.resource);
    found
        .resource
        .get("dpop_bound_access_tokens_required")
        .is_true()
        || offered && supports(&found.metadata) && subtle().is_present()
}
