//! Signing in by leaving the page. What must outlive the page is in this tab's `sessionStorage`: the flow on
//! the way out, and on the way back a note for the page that started it.

use super::account::Account;
use super::flight::Flight;
use super::settings::Settings;
use super::values::{parameter, url};
use super::{code_flow, vault};
use crate::error::Kind;
use crate::js::{Error, JsValue, Json, Result, describe_url, global};
use crate::{array, error, object, text};
use std::cell::Cell;
use std::rc::Rc;

thread_local! {
    /// Set while the callback page gives way to the one that started the flow.
    static LEAVING: Cell<bool> = const { Cell::new(false) };
}

fn put(name: &JsValue, record: &JsValue) -> Result<()> {
    let name = text!("mcp-wasm-client {}", name);
    global("sessionStorage")
        .invoke("setItem", array![name, vault::encode(record)?])
        .map(drop)
        .map_err(|_| {
            error!(
                Unsupported,
                "Redirect mode needs sessionStorage, which is blocked here. Use mode: \"popup\"."
            )
        })
}

/// Reads a record and removes it, so that it counts once.
fn take(name: &JsValue) -> Result {
    let (storage, name) = (global("sessionStorage"), text!("mcp-wasm-client {}", name));
    let record = vault::decode(&storage.ask("getItem", array![name]))?;
    storage.ask("removeItem", array![name]);
    Ok(record)
}

/// Leaves for the authorization server, and so never resolves.
pub async fn visit(account: &Account, flight: &Flight, flow: &JsValue, target: &JsValue) -> Result {
    let options = &account.settings.options;
    let saved = object! { "flow" => flow, "session" => account.name, "returnTo" => global("location").get("href") };
    // With these the callback page could not act for the app, so it leaves the code for the app to trade.
    let unsaveable = ["store", "clientSecret", "privateKey"]
        .iter()
        .any(|name| options.has(name));
    if !unsaveable && !account.fetch().is_present() {
        saved.set("options", options);
    }
    put(&flow.get("state"), &saved)?;
    flight.stage.set("url", &target.get("href"));
    leave(flight);
    std::future::pending().await
}

/// Also for a page that the Back button restored in the middle of a flow.
pub fn leave(flight: &Flight) {
    let target = flight.stage.get("url");
    if target.is_present() {
        global("location").ask("assign", array![target]);
    }
}

/// On the callback page: finishes this tab's flow and goes back. Gives the server, or `None` if there is no flow.
pub async fn come_back(callback: &JsValue, platform: JsValue) -> Result<Option<JsValue>> {
    let saved = take(&parameter(callback, "state"))?;
    let (flow, options) = (saved.get("flow"), saved.get("options"));
    if !flow.is_present() {
        return Ok(None);
    }
    let (note, outcome) = if options.is_present() {
        let account = Account::new(
            Rc::new(Settings::new(
                crate::js::untyped::literal("oauth"),
                &options,
                platform,
            )?),
            &flow.get("server"),
        )?;
        let outcome = code_flow::finish(&account, &flow, callback).await;
        let failure = outcome.as_ref().err().map(
            |error| object! { "denied" => error.is(Kind::Denied), "message" => error.message() },
        );
        (
            object! { "failure" => failure.unwrap_or_default() },
            outcome,
        )
    } else {
        (
            object! { "flow" => flow, "callback" => callback.get("href") },
            Ok(()),
        )
    };
    put(&saved.get("session"), &note)?;

    let return_to = saved.get("returnTo");
    if describe_url(&url(&return_to)).same(&describe_url(callback)) {
        show_address(&return_to);
    } else {
        LEAVING.set(true);
        global("location").ask("replace", array![return_to]);
    }
    outcome.map(|()| Some(flow.get("server")))
}

/// Changes the address bar and the history entry, and stays on the page.
pub fn show_address(address: &JsValue) {
    let history = global("history");
    history.ask("replaceState", array![history.get("state"), "", address]);
}

/// On the page that started the flow: acts on the callback page's note, if there is one.
pub async fn resume(account: &Rc<Account>) -> Result<()> {
    // A single-page app also starts up on its callback page, and must leave the note for the next page.
    if LEAVING.get() {
        std::future::pending::<()>().await;
    }
    let note = take(&account.name)?;
    if note.is_present() {
        account.share("return", &|_| {
            Box::pin(read_note(account.clone(), note.clone()))
        });
    }
    match account.flight("return") {
        Some(flight) => flight.join(&JsValue::UNDEFINED).await,
        None => Ok(()),
    }
}

async fn read_note(account: Rc<Account>, note: JsValue) -> Result<()> {
    let (flow, failure) = (note.get("flow"), note.get("failure"));
    let outcome = if flow.is_present() {
        code_flow::finish(&account, &flow, &note.get("callback")).await
    } else if failure.is_present() {
        let kind = if failure.get("denied").is_true() {
            Kind::Denied
        } else {
            Kind::Auth
        };
        Err(Error::with_message(
            kind,
            crate::js::text!("{}", failure.get("message")),
        ))
    } else {
        Ok(())
    };
    match outcome {
        Ok(()) => account.just_signed_in.set(true),
        Err(error) => {
            account
                .setback
                .set(error.with("data", &account.sign_in_hint()).old());
            account.setback_reported.set(false);
        }
    }
    Ok(())
}

/// After a redirect that failed, only `signIn()` starts another, or a page that connects as it loads would loop.
/// Even that first reports the failure, unless a click shows that the user wants another try.
pub fn check_setback(account: &Account, asked_for: bool) -> Result<()> {
    let setback = account.setback.get();
    let clicked = global("navigator")
        .get("userActivation")
        .get("isActive")
        .is_true();
    let reported = account.setback_reported.replace(true);
    if setback.is_present() && !(asked_for && (reported || clicked)) {
        Err(Error::from(setback))
    } else {
        Ok(())
    }
}
