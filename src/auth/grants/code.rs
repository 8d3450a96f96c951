//! The two ends of the authorization code grant with PKCE: the page to visit, and the callback.

use super::tokens::{self, Principal};
use crate::auth::platform::crypto::{digest, random};
use crate::auth::platform::http::explain;
use crate::auth::platform::json::quote;
use crate::auth::platform::url::{self, Parameters};
use crate::auth::requests::registration;
use crate::auth::requests::terms::{self, Terms};
use crate::auth::rules::callback::{CallbackAnswer, CallbackParameters, Flow};
use crate::auth::rules::scopes::OFFLINE_ACCESS;
use crate::auth::rules::session::StoredSession;
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::settings::UserSettings;
use crate::js::{Boxed, Error, JsString, Result, error, object, text};
use std::rc::Rc;

/// Gives a new flow, and the page that the user must visit for it.
pub fn begin<'a>(
    caller: &'a Caller,
    user: &'a UserSettings,
    old: &'a StoredSession,
) -> Boxed<'a, Result<(Rc<Flow>, JsString)>> {
    Box::pin(async move {
        let account = &*caller.account;
        let Terms {
            binding,
            uses_dpop,
            metadata,
        } = terms::settle(caller, old).await?;
        // A server that has dropped a registration says so only to the user. So one counts as lost until a
        // callback shows otherwise, and the next attempt after an unanswered one registers again.
        registration::forget(account, &binding).await?;
        let flow = Flow {
            server: account.href.clone(),
            binding,
            uses_dpop,
            redirect_uri: Some(user.redirect_uri.clone()),
            state: random()?,
            verifier: random()?,
            expects_iss: metadata.sends_iss,
        };
        let endpoint = metadata
            .authorization_endpoint
            .as_deref()
            .and_then(|endpoint| url::parse(endpoint, None));
        let page = endpoint
            .ok_or_else(|| error!(Internal, "The authorization endpoint was not checked."))?;
        add_parameters(&Parameters::of(&page), account, &flow);
        Ok((Rc::new(flow), page.href()))
    })
}

fn add_parameters(query: &Parameters, account: &Account, flow: &Flow) {
    let binding = &*flow.binding;
    // Some OpenID providers ignore offline_access without this prompt. But it locks out the users of a client
    // that an administrator consents for, which one that has registered itself is not.
    let asks_for_consent = binding.client.is_dynamic && binding.asked.has(OFFLINE_ACCESS);
    query.apply(&object! {
        "resource" => binding.resource,
        "scope" => binding.asked,
        "prompt" => asks_for_consent.then_some("consent"),
    });
    query.apply(&account.settings.parameters.authorize);
    query.apply(&object! {
        "response_type" => "code",
        "client_id" => binding.client.id,
        "redirect_uri" => flow.redirect_uri,
        "state" => flow.state,
        "code_challenge" => digest(&flow.verifier),
        "code_challenge_method" => "S256",
    });
}

/// The URL that the user came back to, which may be relative to the redirect URI.
pub fn read_callback(user: &UserSettings, callback: &JsString) -> CallbackParameters {
    let url = url::parse(
        &String::from(callback),
        Some(&JsString::from(&*user.redirect_uri)),
    );
    url.as_ref().map(url::read_callback).unwrap_or_default()
}

/// Ends a flow that the store does not know of yet. It is told first, so that a sign-out by anyone is not undone.
pub async fn finish(caller: &Caller, flow: &Flow, callback: &JsString) -> Result<()> {
    let note = |session: &mut StoredSession| session.note_started(&flow.state);
    caller.account.update(&note).await?;
    let outcome = redeem(caller, flow, callback, None).await;
    if outcome.is_err() {
        abandon(&caller.account, flow).await;
    }
    outcome
}

/// The flow's own failure is the one to report. A `state` that is left behind makes way for later ones.
pub async fn abandon(account: &Account, flow: &Flow) {
    let stored = account.read_record().await;
    if stored.is_ok_and(|session| session.has_started(&flow.state)) {
        _ = account
            .update(&|session| session.note_ended(&flow.state))
            .await;
    }
}

/// Checks the callback, and trades its code for tokens.
pub fn redeem<'a>(
    caller: &'a Caller,
    flow: &'a Flow,
    callback: &'a JsString,
    fresh_until: Option<f64>,
) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        let account = &*caller.account;
        let user = account.settings.require_user()?;
        let callback = read_callback(user, callback);
        let answer = callback.answer_to(flow);
        if !matches!(
            answer,
            CallbackAnswer::Foreign(_) | CallbackAnswer::UnknownClient
        ) {
            registration::remember(account, &flow.binding).await?;
        }
        let CallbackAnswer::Code(code) = answer else {
            return Err(failure(account, flow, &callback, &answer));
        };
        let grant = object! {
            "grant_type" => "authorization_code",
            "code" => JsString::from(code),
            "code_verifier" => flow.verifier,
            "redirect_uri" => flow.redirect_uri.as_ref().unwrap_or(&user.redirect_uri),
        };
        let state = &flow.state;
        let user = Principal::User { state, fresh_until };
        tokens::establish(caller, &flow.binding, flow.uses_dpop, grant, user).await
    })
}

fn failure(
    account: &Account,
    flow: &Flow,
    callback: &CallbackParameters,
    answer: &CallbackAnswer,
) -> Error {
    let issuer = &flow.binding.issuer;
    let code = quote(
        callback
            .error
            .as_deref()
            .unwrap_or("the callback has no code"),
    );
    let reason = explain(code, callback.description.as_deref().map(quote));
    match *answer {
        CallbackAnswer::Denied => account.needing_sign_in(error!(
            Denied,
            "Access to {} was refused: {}", account.place, reason
        )),
        CallbackAnswer::Foreign(parameter) => {
            let source = callback
                .iss
                .as_deref()
                .map_or_else(|| text!(""), |iss| text!(" from {}", quote(iss)));
            error!(
                Auth,
                "The callback{} does not answer the sign-in at {}: its {} is wrong or missing.",
                source,
                issuer,
                parameter
            )
        }
        _ => error!(Auth, "Signing in at {} failed: {}", issuer, reason),
    }
}
