//! The two ends of the authorization code grant with PKCE: the page to visit, and the callback.

use super::tokens::{self, Principal};
use crate::auth::platform::crypto::{digest, random};
use crate::auth::platform::http::{advise, explain};
use crate::auth::platform::json::quote;
use crate::auth::platform::url::{self, Parameters};
use crate::auth::requests::registration;
use crate::auth::requests::terms::{self, Terms};
use crate::auth::requests::token_endpoint::TokenFailure;
use crate::auth::rules::callback::{CallbackAnswer, CallbackParameters, Flow};
use crate::auth::rules::extras::{self, Extra, Finding};
use crate::auth::rules::refusal::Verdict;
use crate::auth::rules::scopes::OFFLINE_ACCESS;
use crate::auth::rules::session::{Binding, StoredSession};
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::settings::UserSettings;
use crate::js::{Error, JsString, Result, Url, error, literal, object, same, text};
use std::rc::Rc;

/// It has no `offline_access`. It gives a refresh token for `access_type=offline`, and only when it asks for consent.
const GOOGLE: &str = "https://accounts.google.com";

/// Gives a new flow, and the page that the user must visit for it.
pub async fn begin(
    caller: &Caller,
    user: &UserSettings,
    old: &StoredSession,
) -> Result<(Rc<Flow>, JsString)> {
    let account = &*caller.account;
    let Terms {
        binding,
        uses_dpop,
        metadata,
    } = terms::settle(caller, old).await?;
    // A server that has dropped a registration says so only to the user. So one counts as lost until a
    // callback shows otherwise, and the next attempt after an unanswered one registers again.
    registration::forget(account, &binding).await?;
    let endpoint = metadata
        .authorization_endpoint
        .as_deref()
        .and_then(|endpoint| url::parse(endpoint, None));
    let page =
        endpoint.ok_or_else(|| error!(Internal, "The authorization endpoint was not checked."))?;
    let mut extras = possible_extras(account, &binding, &page);
    extras.retain(|extra| !old.refused_extras.contains(extra));
    let flow = Flow {
        server: account.href.clone(),
        binding,
        uses_dpop,
        redirect_uri: Some(user.redirect_uri.clone()),
        state: random()?,
        verifier: random()?,
        expects_iss: metadata.sends_iss,
        extras,
    };
    add_parameters(&page, account, &flow);
    Ok((Rc::new(flow), page.href()))
}

fn is_google(page: &Url) -> bool {
    same(&page.origin(), literal(GOOGLE))
}

/// What the app has decided for itself is no extra.
fn possible_extras(account: &Account, binding: &Binding, page: &Url) -> Vec<Extra> {
    let settings = &*account.settings;
    let is_left_open = |name| settings.parameters().authorize().get(name).is_undefined();
    let is_chosen = settings
        .scopes
        .as_ref()
        .is_some_and(|chosen| chosen.has(OFFLINE_ACCESS));
    let asks_offline = binding.asked.has(OFFLINE_ACCESS);
    let applies = |extra: &Extra| match extra {
        Extra::OfflineScope => is_left_open("scope") && asks_offline && !is_chosen,
        // Some OpenID providers ignore offline_access without it. But at others it locks out the users of a client
        // that an administrator consents for, which one that has registered itself is not.
        Extra::ConsentPrompt => {
            is_left_open("prompt") && (asks_offline && binding.client.is_dynamic || is_google(page))
        }
    };
    Extra::ALL.into_iter().filter(applies).collect()
}

fn add_parameters(page: &Url, account: &Account, flow: &Flow) {
    let (query, binding) = (Parameters::of(page), &*flow.binding);
    query.apply(&object! {
        "resource" => binding.resource,
        "scope" => binding.asked,
        "prompt" => flow.extras.contains(&Extra::ConsentPrompt).then_some("consent"),
        "access_type" => is_google(page).then_some("offline"),
    });
    query.apply(&account.settings.parameters().authorize());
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
    redeem(caller, flow, callback, None).await
}

/// Ends a flow that the stored session names, with tokens or without.
pub async fn redeem(
    caller: &Caller,
    flow: &Flow,
    callback: &JsString,
    fresh_until: Option<f64>,
) -> Result<()> {
    let account = &*caller.account;
    let Err(TokenFailure { verdict, error }) = trade(caller, flow, callback, fresh_until).await
    else {
        return Ok(());
    };
    let finding = extras::finding(&flow.extras, verdict);
    // Were the finding lost, an app that answers `signInNeeded` with `start()` would send its user round for ever.
    let is_noted = abandon(account, flow, finding).await.is_ok();
    Err(match finding {
        Finding::Suspect(extra) if is_noted => account.needing_sign_in(error.noting(&text!(
            "(The next sign-in leaves out {}, which was added to get a refresh token.)",
            extra.name()
        ))),
        _ => error,
    })
}

/// Takes a flow that gave no tokens out of the stored session, unless a sign-out has.
pub async fn abandon(account: &Account, flow: &Flow, finding: Finding) -> Result<()> {
    let end = |session: &mut StoredSession| {
        session.note_ended(&flow.state);
        match finding {
            Finding::Suspect(extra) => session.refused_extras.push(extra),
            Finding::Blameless => session.refused_extras.clear(),
            Finding::Nothing => {}
        }
    };
    if account.read_record().await?.has_started(&flow.state) {
        account.update(&end).await?;
    }
    Ok(())
}

/// Checks the callback, and trades its code for tokens. A failure's verdict is on what the user's page asked for.
async fn trade(
    caller: &Caller,
    flow: &Flow,
    callback: &JsString,
    fresh_until: Option<f64>,
) -> std::result::Result<(), TokenFailure> {
    let account = &*caller.account;
    let user = account.settings.require_user()?;
    let callback = read_callback(user, callback);
    let answer = callback.answer_to(flow);
    let (verdict, knows_client) = match answer {
        CallbackAnswer::Failed(verdict) => (verdict, verdict.knows_client()),
        CallbackAnswer::Foreign(_) => (Verdict::Unclear, false),
        CallbackAnswer::Code(_) | CallbackAnswer::Denied => (Verdict::Unclear, true),
    };
    if knows_client {
        registration::remember(account, &flow.binding).await?;
    }
    let CallbackAnswer::Code(code) = answer else {
        let error = advise(failure(account, flow, &callback, &answer), verdict);
        return Err(TokenFailure { verdict, error });
    };
    let grant = object! {
        "grant_type" => "authorization_code",
        "code" => JsString::from(code),
        "code_verifier" => flow.verifier,
        "redirect_uri" => flow.redirect_uri.as_ref().unwrap_or(&user.redirect_uri),
    };
    let state = &flow.state;
    let user = Principal::User { state, fresh_until };
    match tokens::establish(caller, &flow.binding, flow.uses_dpop, grant, user).await {
        // Of all that the page asked for, only the scopes may still be refused here.
        Err(failure) if failure.verdict != Verdict::BadScope => Err(failure.error.into()),
        outcome => outcome,
    }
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
