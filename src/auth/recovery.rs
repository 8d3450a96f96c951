//! Getting a token that the server will take: by waiting for another tab, by refreshing, or by signing in.

use super::grants::{machine, popup, redirect, tokens, user};
use super::platform::crypto::wall_clock;
use super::platform::http::hidden_nonce;
use super::platform::json::quote;
use super::platform::page::Popup;
use super::requests::discovery::{discover, provoke_challenge};
use super::requests::terms::lack_of_oauth;
use super::rules::recovery::{Effort, Rejection, Remedy, Situation, remedy};
use super::rules::scopes::Scopes;
use super::rules::session::StoredSession;
use super::state::account::{Account, Caller, needs_sign_in};
use super::state::shared_work::{SharedWork, WorkPurpose};
use crate::js::{Error, Result, error, on_drop};
use std::rc::Rc;
use web_sys::AbortSignal;

/// Gives whether the request is worth repeating.
pub async fn recover(
    caller: &Caller,
    mut session: Rc<StoredSession>,
    rejection: Rejection,
    signal: Option<&AbortSignal>,
) -> Result<bool> {
    let account = &*caller.account;
    let mut next = decide(account, &session, &rejection, false);
    if next == Remedy::Refresh {
        // Whatever becomes of the refresh, `signIn()` must not take this token for a good one.
        account
            .memory
            .refused_token
            .replace(rejection.sent_token.clone());
        match refresh(caller, &session).join(signal).await {
            Ok(()) => {
                account.memory.refused_token.take();
                return Ok(true);
            }
            Err(error) if needs_sign_in(&error) => session = account.load().await?,
            Err(error) if error.is_ours() && has_moved(caller, &rejection, &session).await => {}
            Err(error) => return Err(error),
        }
        next = decide(account, &session, &rejection, true);
    }
    match next {
        Remedy::RepeatWithNonce if rejection.nonce.is_none() => {
            return Err(hidden_nonce(&account.place));
        }
        Remedy::Repeat | Remedy::RepeatWithNonce => return Ok(true),
        _ => {}
    }

    let challenge = &rejection.challenge;
    account.memory.challenge.replace(Some(challenge.clone()));
    account.memory.refused_token.replace(rejection.sent_token);
    match next {
        Remedy::GiveUpOnScope => return Err(scope_withheld(account, &session, &challenge.scopes)),
        Remedy::GiveUpOnToken => return Err(token_refused(account, &session)),
        Remedy::None => return Ok(false),
        _ => {}
    }
    if account.settings.user().is_some_and(|user| user.is_manual) {
        if let Some(error) = lack_of_oauth(caller, &session).await {
            return Err(error);
        }
        // Some servers ask for a further scope with a 401.
        let asks_for_more = session.binding.is_some() && !session.has_asked_for(&challenge.scopes);
        if asks_for_more || challenge.is_step_up() {
            account
                .update(&|stored| stored.missing.add(challenge.scopes.as_str()))
                .await?;
        }
        let why = if challenge.is_step_up() {
            " for more scopes"
        } else {
            ""
        };
        return Err(account.sign_in_needed(why));
    }
    redirect::check_last_redirect(account, false)?;
    sign_in(caller, &session).join(signal).await?;
    Ok(true)
}

/// Before the first request with a token from `finish()`, which may have run in another process. If the server
/// refuses that request, an app that answers `signInNeeded` with `start()` would send its user round for ever.
pub async fn adopt_sign_in(account: &Account, fresh_until: f64) -> Result<()> {
    account.memory.fresh_until.set(fresh_until);
    // Once that time is over, the user may be asked again, even by the provider that ran `finish()`.
    account.memory.effort.set(Effort::None);
    account.update(&|stored| stored.fresh_until = None).await?;
    Ok(())
}

fn decide(
    account: &Account,
    session: &StoredSession,
    rejection: &Rejection,
    refresh_failed: bool,
) -> Remedy {
    let situation = Situation {
        session,
        effort: account.memory.effort.get(),
        involves_user: account.settings.user().is_some(),
        signs_in_by_redirect: account.settings.signs_in_by_redirect(),
        is_fresh: session.tokens.is_some() && wall_clock() < account.memory.fresh_until.get(),
        refresh_failed,
    };
    remedy(rejection, &situation)
}

fn scope_withheld(account: &Account, session: &StoredSession, demanded: &Scopes) -> Error {
    error!(
        Auth,
        "{} needs the scope \"{}\", and asking for it did not help: the account was granted \"{}\". It may lack that \
         permission.",
        account.place,
        quote(demanded.as_str()),
        quote(session.granted().map_or("", Scopes::as_str))
    )
    .with_status(403)
}

fn token_refused(account: &Account, session: &StoredSession) -> Error {
    error!(
        Auth,
        "{} refuses the token that {} has just issued. Check that it trusts that issuer, and the audience that it \
         expects.",
        account.place,
        quote(session.issuer().unwrap_or_default())
    )
    .with_status(401)
}

/// Whether the server now names another token endpoint, which makes an outage at the old one beside the point.
async fn has_moved(caller: &Caller, rejection: &Rejection, session: &StoredSession) -> bool {
    let found = discover(caller, &rejection.challenge, session.issuer()).await;
    let old = session
        .binding
        .as_ref()
        .map(|binding| &binding.token_endpoint);
    found.is_ok_and(|found| Some(&found.issuer.token_endpoint) != old)
}

/// Replaces the access token of `seen`, or joins whoever is doing so.
fn refresh(caller: &Caller, seen: &Rc<StoredSession>) -> Rc<SharedWork> {
    let seen = seen.clone();
    SharedWork::find_or_start(caller, WorkPurpose::Refresh, async move |caller, _| {
        tokens::refresh(caller, seen.access_token()).await
    })
}

/// Signs in to replace the access token of `seen`, or joins whoever is doing so.
fn sign_in(caller: &Caller, seen: &Rc<StoredSession>) -> Rc<SharedWork> {
    let seen = seen.clone();
    SharedWork::find_or_start(caller, WorkPurpose::SignIn, async move |caller, work| {
        let _close_popup = on_drop(|| popup::close(work));
        learn_challenge(caller).await;
        let old = caller.account.load().await?;
        match caller.account.settings.user() {
            _ if old.has_moved_on(seen.access_token()) => Ok(()),
            Some(settings) => user::sign_in(caller, settings, work, old).await,
            None => machine::sign_in(caller, &old).await,
        }
    })
}

/// The session, renewed first if its token is about to expire.
pub async fn renew_if_due(
    caller: &Caller,
    session: Rc<StoredSession>,
) -> Result<Rc<StoredSession>> {
    let account = &*caller.account;
    if session.spent_token.is_some() {
        // The refresh has reported the store's failure, and the tokens are good meanwhile.
        _ = account.update(&|_| ()).await;
    }
    if !account.should_renew(&session) {
        return Ok(session);
    }
    let renew = if session.refresh_token().is_some() {
        refresh
    } else {
        sign_in
    };
    // The old token may still do. If it does not, the 401 brings another try, whose error is reported.
    if renew(caller, &session).join(None).await.is_err() {
        account.pause_renewal();
    }
    account.load().await
}

/// Makes sure that the account has the server's challenge, for a sign-in that no refusal has led to.
pub async fn learn_challenge(caller: &Caller) {
    let known = &caller.account.memory.challenge;
    // Without one, discovery tries the well-known addresses, and reports what it cannot reach.
    if known.borrow().is_none()
        && let Ok(challenge) = provoke_challenge(caller).await
    {
        known.replace(Some(challenge));
    }
}

/// `signIn()`. `window` is the blank popup that the click opened, if it did.
pub async fn sign_in_on_request(
    caller: &Caller,
    session: Rc<StoredSession>,
    window: Option<Popup>,
    signal: Option<&AbortSignal>,
) -> Result<()> {
    let account = &*caller.account;
    let session = renew_if_due(caller, session).await?;
    if suffices(account, &session) {
        window.inspect(Popup::close);
        return Ok(());
    }
    redirect::check_last_redirect(account, true)?;
    let work = sign_in(caller, &session);
    if let Some(window) = window {
        popup::show(&work, window)?;
    } else if account.settings.signs_in_by_redirect() {
        redirect::leave(&work)?;
    }
    work.join(signal).await
}

fn suffices(account: &Account, session: &StoredSession) -> bool {
    let was_refused = account.memory.refused_token.borrow().as_deref() == session.access_token();
    let has_chosen = account
        .settings
        .scopes
        .as_ref()
        .is_none_or(|chosen| session.has_asked_for(chosen));
    let has_demanded =
        session.has_asked_for(&account.challenge().scopes) && session.missing.is_empty();
    // It has just been renewed, if that could be done.
    session.is_in_date(wall_clock()) && !was_refused && has_chosen && has_demanded
}
