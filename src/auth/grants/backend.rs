//! A sign-in in two requests, perhaps in two processes. Between them, the flow waits in the user's store.

use super::code;
use super::tokens::flow_name;
use crate::auth::platform::crypto::wall_clock;
use crate::auth::platform::json::number;
use crate::auth::rules::callback::{Flow, is_state};
use crate::auth::rules::session::StoredSession;
use crate::auth::state::account::Caller;
use crate::auth::state::settings::{Settings, UserSettings};
use crate::auth::storage::records;
use crate::js::{Error, JsString, Payload, Result, error, object, same};

/// A store cannot be listed, so the session names its unfinished flows, and the oldest beyond these is deleted.
const MAX_STARTED: usize = 8;

/// Gives the page that the user must visit.
pub async fn start(caller: &Caller, user: &UserSettings, old: &StoredSession) -> Result<JsString> {
    let account = &*caller.account;
    let vault = &account.settings.vault;
    let (flow, page) = code::begin(caller, user, old).await?;
    let limits =
        object! { "session" => account.name, "expiresAt" => wall_clock() + user.timeout_ms };

    let _lock = vault.lock(&account.lock_name).await?;
    let mut session = account.read_record().await?;
    if session.started.len() >= MAX_STARTED {
        vault
            .write(&flow_name(&session.started.remove(0)), Payload::default())
            .await?;
    }
    session.started.push(flow.state.clone());
    account.write_record(session).await?;
    vault
        .write(
            &flow_name(&flow.state),
            records::write_flow(&flow).merged(&limits),
        )
        .await?;
    Ok(page)
}

pub struct StartedFlow {
    pub flow: Box<Flow>,
    pub is_late: bool,
}

/// Removes the flow that a callback answers from the store, so that it counts once.
pub async fn take_flow(
    settings: &Settings,
    user: &UserSettings,
    callback: &JsString,
) -> Result<StartedFlow> {
    let callback = code::read_callback(user, callback);
    if !callback.is_one() {
        return Err(error!(
            Usage,
            "finish() needs the URL that the user came back to, with its query."
        ));
    }
    let name = flow_name(
        &callback
            .state
            .filter(|state| is_state(state))
            .ok_or_else(not_waiting)?,
    );
    let _lock = settings.vault.lock(&name).await?;
    let record = settings.vault.read(&name).await?;
    let is_own = |flow: &Flow| same(&settings.session_name(&flow.server), &record.get("session"));
    let flow = records::read_flow(&record)
        .filter(|flow| is_own(flow))
        .ok_or_else(not_waiting)?;
    settings.vault.write(&name, Payload::default()).await?;
    // An endless timeout is stored as `null`.
    let is_late = number(&record, "expiresAt").is_some_and(|at| at <= wall_clock());
    Ok(StartedFlow { flow, is_late })
}

pub async fn finish(
    caller: &Caller,
    user: &UserSettings,
    started: &StartedFlow,
    callback: &JsString,
) -> Result<()> {
    let (account, flow) = (&*caller.account, &started.flow);
    if !account.may_use(&flow.binding.issuer) {
        return Err(not_waiting());
    }
    account
        .update(&|session| session.started.retain(|state| *state != flow.state))
        .await?;
    if started.is_late {
        return Err(account.sign_in_needed(", but that was not finished in time"));
    }
    code::finish(caller, user, flow, callback).await
}

fn not_waiting() -> Error {
    error!(
        Auth,
        "No sign-in is waiting for this callback. It was used already, or start() ran for another user or with \
         another store."
    )
}
