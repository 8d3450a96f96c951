//! Signing in by leaving the page. What must outlive the page is in this tab's `sessionStorage`: the flow on
//! the way out, and on the way back a note for the page that started it.

use super::code;
use crate::auth::platform::json::flag;
use crate::auth::platform::page;
use crate::auth::rules::callback::Flow;
use crate::auth::rules::recovery::Effort;
use crate::auth::state::account::{Account, Caller, parse_server};
use crate::auth::state::settings::Settings;
use crate::auth::state::shared_work::{SharedWork, WorkPurpose};
use crate::auth::storage::records;
use crate::error::Kind;
use crate::js::{Boxed, Error, JsString, JsValue, Payload, Result, Url, error, object, same, text};
use std::cell::Cell;
use std::rc::Rc;

thread_local! {
    /// Set while the callback page gives way to the one that started the flow.
    static IS_LEAVING: Cell<bool> = const { Cell::new(false) };
}

fn put(name: &Payload, record: &Payload) -> Result<()> {
    let outcome = page::keep_in_tab(
        &text!("mcp-wasm-client {}", name),
        &records::encode(record)?,
    );
    outcome.map_err(|_| {
        error!(
            Unsupported,
            "Redirect mode needs sessionStorage, which is blocked here. Use mode: \"popup\"."
        )
    })
}

/// Reads a record and removes it, so that it counts once. Where storage is blocked, none was put.
fn take(name: &Payload) -> Result<Payload> {
    records::decode(page::take_from_tab(&text!("mcp-wasm-client {}", name)).unwrap_or_default())
}

/// Leaves for the authorization server, and so never resolves. Without `options`, or with a `fetch`, the
/// callback page could not act for the app, and leaves the code for the app to trade.
pub async fn visit(
    caller: &Caller,
    work: &SharedWork,
    flow: &Flow,
    options: Option<&Payload>,
) -> Result<JsString> {
    let options = options.filter(|_| !caller.fetch.is_custom());
    let saved = object! {
        "flow" => records::write_flow(flow),
        "session" => caller.account.name,
        "returnTo" => page::address(),
        "options" => options.map(|options| options.merged(&object! { "redirectUri" => flow.redirect_uri })),
    };
    put(&Payload::of(&flow.state), &saved)?;
    leave(work)?;
    std::future::pending().await
}

/// Also for a page that the Back button restored in the middle of a flow.
pub fn leave(work: &SharedWork) -> Result<()> {
    Ok(work
        .page
        .get()
        .map_or(Ok(()), |target| page::leave(target, false))?)
}

/// On the callback page: finishes this tab's flow and goes back. Gives the server, or `None` if there is no flow.
pub async fn come_back(
    callback: &Url,
    state: &Payload,
    platform: &JsValue,
) -> Result<Option<JsString>> {
    let saved = take(state)?;
    let (flow, options) = (saved.get("flow"), saved.get("options"));
    if !flow.is_present() {
        return Ok(None);
    }
    let mut note = object! { "flow" => flow, "callback" => callback.href() };
    let mut outcome = Ok(());
    if options.is_present() {
        let settings = Rc::new(Settings::read(&Payload::of(&"oauth"), &options, platform)?);
        let account = Account::new(settings, parse_server(&flow.get("server"))?, None);
        outcome = act_on_note(&account.caller(), &note).await;
        let describe = |error: &Error| object! { "denied" => error.is(Kind::Denied), "message" => error.message() };
        note = object! { "failure" => outcome.as_ref().err().map(describe) };
    }
    put(&saved.get("session"), &note)?;

    let return_to = text!("{}", saved.get("returnTo"));
    if Url::parse(&return_to, None)
        .is_some_and(|start| same(&start.describe(), &callback.describe()))
    {
        page::show_address(&return_to)?;
    } else {
        IS_LEAVING.set(true);
        page::leave(&return_to, true)?;
    }
    outcome.map(|()| flow.get("server").text())
}

/// On the page that started the flow: acts on the callback page's note, if there is one.
pub async fn resume(caller: &Caller) -> Result<()> {
    // A single-page app also starts up on its callback page, and must leave the note for the next page.
    if IS_LEAVING.get() {
        std::future::pending::<()>().await;
    }
    let account = &caller.account;
    let note = take(&account.name.clone().into())?;
    if note.is_present() {
        SharedWork::find_or_start(account, WorkPurpose::FinishRedirect, &|_| {
            Box::pin(conclude(caller.clone(), note.clone()))
        });
    }
    match SharedWork::find(account, WorkPurpose::FinishRedirect) {
        Some(work) => work.join(None).await,
        None => Ok(()),
    }
}

async fn conclude(caller: Caller, note: Payload) -> Result<()> {
    let memory = &caller.account.memory;
    match act_on_note(&caller, &note).await {
        Ok(()) => memory.effort.set(Effort::SignedIn),
        Err(error) => {
            memory
                .redirect_failure
                .replace(Some(caller.account.needing_sign_in(error)));
            memory.redirect_failure_is_told.set(false);
        }
    }
    Ok(())
}

/// A note has a flow to finish, or tells how the callback page fared with it.
fn act_on_note<'a>(caller: &'a Caller, note: &'a Payload) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        if let (Some(flow), Some(user)) = (
            records::read_flow(&note.get("flow")),
            caller.account.settings.user(),
        ) {
            return code::finish(caller, user, &flow, &text!("{}", note.get("callback"))).await;
        }
        let Some(failure) = note.get("failure").present() else {
            return Ok(());
        };
        let kind = if flag(&failure, "denied") {
            Kind::Denied
        } else {
            Kind::Auth
        };
        Err(Error::with_message(
            kind,
            text!("{}", failure.get("message")),
        ))
    })
}

/// After a redirect that failed, only `signIn()` starts another, or a page that connects as it loads would loop.
/// Even that first reports the failure, unless a click shows that the user wants another try.
pub fn check_last_redirect(account: &Account, is_sign_in_call: bool) -> Result<()> {
    let memory = &account.memory;
    let Some(failure) = memory.redirect_failure.borrow().clone() else {
        return Ok(());
    };
    let was_told = memory.redirect_failure_is_told.replace(true);
    if !is_sign_in_call || !was_told && !page::is_click_active() {
        return Err(failure);
    }
    memory.redirect_failure.take();
    Ok(())
}
