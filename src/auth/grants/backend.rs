//! A sign-in in two requests, perhaps in two processes. Between them, the flow waits in the user's store.

use super::code;
use crate::auth::platform::crypto::wall_clock;
use crate::auth::rules::extras::Finding;
use crate::auth::rules::session::StoredSession;
use crate::auth::state::account::Caller;
use crate::auth::state::settings::Settings;
use crate::auth::storage::records::StartedFlow;
use crate::js::{Error, JsString, Payload, Result, error, same};

/// For this long after `finish()`, a refusal of the token's first use is not taken for the end of a session.
const FRESH_MS: f64 = 60_000.0;

/// Gives the page that the user must visit.
pub async fn start(caller: &Caller, old: &StoredSession) -> Result<JsString> {
    let account = &*caller.account;
    let user = account.settings.require_user()?;
    let (flow, page) = code::begin(caller, user, old).await?;
    let started = StartedFlow {
        flow,
        session: account.name.clone(),
        expires_at: wall_clock() + user.timeout_ms,
    };
    let state = &started.flow.state;
    account
        .update(&|session| session.note_started(state))
        .await?;
    let name = StartedFlow::record_name(state);
    account.settings.vault.write(&name, started.write()).await?;
    Ok(page)
}

/// Removes the flow that a callback answers from the store, so that it counts once.
pub async fn take_flow(settings: &Settings, callback: &JsString) -> Result<StartedFlow> {
    let name = flow_record_name(settings, callback)?;
    let _lock = settings.vault.lock(&name).await?;
    let record = settings.vault.read(&name).await?;
    let is_own = |started: &StartedFlow| {
        same(
            &settings.session_name(&started.flow.server.as_str().into()),
            &started.session,
        )
    };
    let started = StartedFlow::read(&record)
        .filter(is_own)
        .ok_or_else(not_waiting)?;
    settings.vault.write(&name, Payload::default()).await?;
    Ok(started)
}

fn flow_record_name(settings: &Settings, callback: &JsString) -> Result<JsString> {
    let callback = code::read_callback(settings.require_user()?, callback);
    if !callback.is_one() {
        return Err(error!(
            Usage,
            "finish() needs the URL that the user came back to, with its query."
        ));
    }
    let state = callback.own_state().ok_or_else(not_waiting)?;
    Ok(StartedFlow::record_name(state))
}

pub async fn finish(caller: &Caller, started: &StartedFlow, callback: &JsString) -> Result<()> {
    let (account, flow) = (&*caller.account, &started.flow);
    if !account.may_use(&flow.binding) {
        return Err(not_waiting());
    }
    if started.expires_at <= wall_clock() {
        code::abandon(account, flow, Finding::Nothing).await?;
        return Err(account.sign_in_needed(", but that was not finished in time"));
    }
    code::redeem(caller, flow, callback, Some(wall_clock() + FRESH_MS)).await
}

fn not_waiting() -> Error {
    error!(
        Auth,
        "No sign-in is waiting for this callback. It was used already, or start() ran for another user or with \
         another store."
    )
}
