//! Getting a token that the server will take: by waiting for another tab, by refreshing, or by signing in.

use super::account::Account;
use super::flight::Flight;
use super::settings::Grant;
use super::{
    challenge, code_flow, discovery, http, machine, popup, redirect, scope, session, token_endpoint,
};
use crate::js::{Boxed, JsValue, Json, Result, excerpt, header, on_drop};
use crate::{array, error, object};
use std::rc::Rc;

/// How often one request may lead to new credentials.
const MAX_ATTEMPTS: f64 = 3.0;

/// Answers an `AuthChallenge`. Gives whether the request is worth repeating.
pub async fn recover(account: &Rc<Account>, refusal: &JsValue) -> Result<bool> {
    let (response, signal) = (refusal.get("response"), refusal.get("signal"));
    let challenge = challenge::read(&response);
    let (error, demanded) = (challenge.get("error"), challenge.get("scope"));
    let needs_scope = error.is("insufficient_scope") && demanded.is_truthy();
    if !needs_scope && response.get("status").number() != Some(401.0) {
        return Ok(false);
    }
    let attempt = refusal.get("attempt").number().unwrap_or(1.0);
    let sent = refusal
        .get("sent")
        .get("authorization")
        .ask("split", array![" "])
        .at(1);
    let mut session = account.load().await?;
    if session::has_moved_on(&session, &sent) {
        return Ok(true);
    }
    // Where CORS hides the challenge, a nonce is the only sign of what is wrong.
    let hints_at_nonce = attempt < MAX_ATTEMPTS
        && !error.is_present()
        && header(&response, "dpop-nonce").is_present();
    if refusal.get("sent").has("dpop") && (error.is("use_dpop_nonce") || hints_at_nonce) {
        account
            .nonce
            .set(token_endpoint::required_nonce(&response, &account.place())?);
        return Ok(true);
    }

    let is_new = |flag: bool| flag && attempt > 1.0;
    let refresh_is_futile =
        needs_scope || is_new(account.just_refreshed.get() || account.just_signed_in.get());
    if session.has("refreshToken") && !refresh_is_futile {
        match refresh(account, &sent, &signal).await {
            Err(error) if !has_moved(account, &challenge, &session).await => return Err(error),
            Err(_) => {}
            Ok(()) => {
                session = account.load().await?;
                if session.has("accessToken") {
                    return Ok(true);
                }
            }
        }
    }

    account.challenge.set(challenge);
    account.refused_token.set(sent.clone());
    let grant = account.settings.grant;
    let asked_before = scope::covers(&session.get("scope"), &demanded);
    if needs_scope && (asked_before && sent.is_present() || attempt > MAX_ATTEMPTS) {
        let advice = "The account may lack that permission.";
        let demanded = excerpt(&demanded);
        return Err(error!(
            Auth,
            "{} needs the scope \"{}\", and asking for it did not help. {}",
            account.place(),
            demanded,
            advice
        )
        .with("status", &403));
    }
    // A redirect repeats no request: it starts the page again.
    if asked_before && account.just_signed_in.get() && (attempt > 1.0 || grant == Grant::Redirect) {
        let advice = "Check that it trusts that issuer, and the audience that it expects.";
        return Err(error!(
            Auth,
            "{} refuses the token that {} has just issued. {}",
            account.place(),
            session.get("issuer"),
            advice
        )
        .with("status", &401));
    }
    if grant.involves_user() && !refusal.get("interactive").is_true() {
        return Ok(false);
    }
    redirect::check_setback(account, false)?;
    start_sign_in(account, &sent)
        .join(&signal)
        .await
        .map(|()| true)
}

/// Whether the server now names another token endpoint, which makes an outage at the old one beside the point.
async fn has_moved(account: &Account, challenge: &JsValue, session: &JsValue) -> bool {
    let found = discovery::discover(account, challenge, session.get("issuer")).await;
    found.is_ok_and(|found| {
        !found
            .metadata
            .get("token_endpoint")
            .same(&session.get("tokenEndpoint"))
    })
}

fn refresh<'a>(
    account: &Rc<Account>,
    seen: &JsValue,
    signal: &'a JsValue,
) -> Boxed<'a, Result<()>> {
    let flight = account.share("refresh", &|_| {
        let (account, seen) = (account.clone(), seen.clone());
        Box::pin(async move { session::refresh(&account, &seen).await })
    });
    flight.join(signal)
}

/// The stored session, renewed if its token is about to expire.
pub fn fresh_session(account: &Rc<Account>) -> Boxed<'_, Result> {
    Box::pin(async move {
        let session = account.load().await?;
        if !account.is_due() {
            return Ok(session);
        }
        let (seen, no_signal) = (session.get("accessToken"), JsValue::UNDEFINED);
        let renewal = if session.has("refreshToken") {
            refresh(account, &seen, &no_signal)
        } else {
            start_sign_in(account, &seen).join(&no_signal)
        };
        // The old token may still do. If it does not, the 401 brings another try, whose error is reported.
        if renewal.await.is_err() {
            account.pause_renewal();
        }
        account.load().await
    })
}

/// Signs in to replace the access token `seen`, or joins whoever is doing so.
fn start_sign_in(account: &Rc<Account>, seen: &JsValue) -> Rc<Flight> {
    account.share("sign-in", &|flight| {
        let (account, seen) = (account.clone(), seen.clone());
        Box::pin(async move {
            let _popup = on_drop(|| popup::close(&flight));
            let old = account.load().await?;
            if session::has_moved_on(&old, &seen) {
                Ok(())
            } else if account.settings.grant.involves_user() {
                code_flow::sign_in(&account, &flight, &old).await
            } else {
                machine::sign_in(&account, &old).await
            }
        })
    })
}

/// `signIn()`. `window` is the blank popup that the click opened, if it did.
pub async fn sign_in_on_request(
    account: &Rc<Account>,
    window: &JsValue,
    signal: &JsValue,
) -> Result<()> {
    let session = fresh_session(account).await?;
    let token = session.get("accessToken");
    let wanted = scope::union(&[
        &account.settings.options.get("scopes"),
        &account.challenge.get().get("scope"),
    ]);
    let suffices =
        scope::covers(&session.get("scope"), &wanted) && !token.same(&account.refused_token.get());
    if session::is_alive(&session) && suffices {
        window.ask("close", array![]);
        return Ok(());
    }
    redirect::check_setback(account, true)?;
    account.setback.set(JsValue::UNDEFINED);
    if !account.challenge.get().is_present() {
        account.challenge.set(provoke_challenge(account).await);
    }
    let flight = start_sign_in(account, &token);
    if window.is_present() {
        popup::show(&flight, window);
    } else if account.settings.grant == Grant::Redirect {
        redirect::leave(&flight);
    }
    flight.join(signal).await
}

/// Only a refusal tells where a server keeps metadata that is not at a well-known address.
async fn provoke_challenge(account: &Account) -> JsValue {
    let headers = object! { "content-type" => "application/json", "accept" => "application/json, text/event-stream" };
    let ping = crate::js::untyped::literal(r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#);
    let reply = http::post(
        &account.fetch(),
        &account.server.get("href"),
        &headers,
        ping,
    )
    .await;
    reply
        .map(|reply| challenge::read(&reply.response))
        .unwrap_or_default()
}
