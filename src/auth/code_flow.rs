//! The authorization code grant with PKCE. A *flow* is a plan with its `state` and `verifier`.

use super::account::Account;
use super::crypto::{digest, random};
use super::flight::Flight;
use super::http::explain;
use super::settings::{Grant, has_window};
use super::values::{is_text, parameter, set_parameters, url};
use super::{plan, popup, redirect, registration, scope, session};
use crate::error::Kind;
use crate::js::{
    AbortOnDrop, Boxed, JsValue, Json, Result, excerpt, first, parse_url, wait, within,
};
use crate::{array, error, object};

pub async fn sign_in(account: &Account, flight: &Flight, old: &JsValue) -> Result<()> {
    let settings = &account.settings;
    if settings.grant != Grant::Delegated && !has_window() {
        let advice = "There is no page to do that in, so give oauth() an authorize function.";
        return Err(error!(
            Auth,
            "{} needs the user to sign in. {}",
            account.place(),
            advice
        ));
    }
    let (flow, metadata) = plan::make(account, old).await?;
    flow.set("state", &random()?);
    flow.set("verifier", &random()?);
    flow.set("server", &account.server.get("href"));
    flow.set(
        "expectsIss",
        &metadata
            .get("authorization_response_iss_parameter_supported")
            .is_true(),
    );
    let target = authorization_url(account, &flow, &metadata);

    // A server that has dropped a registration says so only to the user. So one counts as lost until a callback
    // shows otherwise, and the next attempt after an unanswered one registers again.
    registration::forget(account, &flow).await?;
    let visit: Boxed<Result> = match settings.grant {
        Grant::Delegated => Box::pin(delegate(account, &target)),
        Grant::Redirect => Box::pin(redirect::visit(account, flight, &flow, &target)),
        _ => Box::pin(popup::visit(account, flight, &flow, &target)),
    };
    let callback = within(settings.timeout_ms(), first(flight.cancelled(), visit)).await;
    let callback =
        callback.unwrap_or_else(|| Err(account.sign_in_needed("that was not finished in time")))?;
    finish(account, &flow, &callback).await
}

fn authorization_url(account: &Account, flow: &JsValue, metadata: &JsValue) -> JsValue {
    let scope = flow.get("scope");
    let negotiable =
        object! { "resource" => flow.get("resource"), "scope" => scope::or_omit(&scope) };
    if scope::covers(&scope, crate::js::untyped::literal("offline_access")) {
        // OpenID Connect ignores offline_access without it.
        negotiable.set("prompt", &"consent");
    }
    let fixed = object! {
        "response_type" => "code",
        "client_id" => flow.get("client").get("id"),
        "redirect_uri" => account.settings.options.get("redirectUri"),
        "state" => flow.get("state"),
        "code_challenge" => digest(&flow.get("verifier")),
        "code_challenge_method" => "S256",
    };
    let target = url(&metadata.get("authorization_endpoint"));
    let fields = negotiable
        .merged(&account.settings.parameters("authorize"))
        .merged(&fixed);
    set_parameters(&target.get("searchParams"), &fields);
    target
}

async fn delegate(account: &Account, target: &JsValue) -> Result {
    let mut abort = AbortOnDrop::default();
    let context = object! { "signal" => abort.signal() };
    let callback = wait(
        account
            .settings
            .options
            .invoke("authorize", array![target, context]),
    )
    .await;
    abort.finish();
    callback.map_err(|error| error.or_wrap(Kind::Auth, "The authorize function failed: {}"))
}

/// Checks the URL that the user came back to, and trades its code for tokens.
pub fn finish<'a>(
    account: &'a Account,
    flow: &'a JsValue,
    callback: &'a JsValue,
) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        let redirect_uri = account.settings.options.get("redirectUri");
        let callback = parse_url(callback, &redirect_uri).unwrap_or_default();
        check_origin(flow, &callback)?;
        let (code, error) = (parameter(&callback, "code"), parameter(&callback, "error"));
        if !error.is_any(&["invalid_client", "unauthorized_client"]) {
            registration::remember(account, flow).await?;
        }
        if error.is("access_denied") {
            return Err(error!(
                Denied,
                "Access to {} was refused: {}",
                account.place(),
                reason(&callback)
            ));
        } else if error.is_present() || !is_text(&code) {
            return Err(error!(
                Auth,
                "Signing in at {} failed: {}",
                flow.get("issuer"),
                reason(&callback)
            ));
        }
        let grant = object! {
            "grant_type" => "authorization_code",
            "code" => code,
            "code_verifier" => flow.get("verifier"),
            "redirect_uri" => redirect_uri,
        };
        session::establish(account, flow, grant).await
    })
}

/// Nothing else in a callback is believed until it is known to answer this flow, from its issuer (RFC 9207).
fn check_origin(flow: &JsValue, callback: &JsValue) -> Result<()> {
    let (iss, issuer) = (parameter(callback, "iss"), flow.get("issuer"));
    let wrong = if !parameter(callback, "state").same(&flow.get("state")) {
        "state"
    } else if (iss.is_present() || flow.get("expectsIss").is_true()) && !iss.same(&issuer) {
        "iss"
    } else {
        return Ok(());
    };
    Err(error!(
        Auth,
        "The callback does not answer the sign-in at {}: its {} is wrong or missing.",
        issuer,
        wrong
    ))
}

fn reason(callback: &JsValue) -> JsValue {
    let code = parameter(callback, "error").or(&"the callback has no code");
    excerpt(&explain(&code, &parameter(callback, "error_description"))).into()
}
