//! Signing in through a popup. The callback page hands its URL to the tab that holds the flow.

use super::account::Account;
use super::flight::Flight;
use super::values::parameter;
use super::{channel, registration};
use crate::js::{Boxed, Error, JsValue, Json, Result, Slot, first, global, sleep, within};
use crate::{array, error, object};
use std::future::poll_fn;
use std::rc::Rc;

const POLL_MS: f64 = 100.0;
/// How many polls in a row must find the popup closed and the user back on this page.
const CLOSED_POLLS: u32 = 20;
/// How many must first have found it open on another origin. One that COOP is severing looks so for a moment.
const OPEN_POLLS: u32 = 10;
const RECEIPT_TIMEOUT_MS: f64 = 5000.0;

/// Gives the callback URL.
pub async fn visit(account: &Account, flight: &Flight, flow: &JsValue, target: &JsValue) -> Result {
    let mut popup = flight.stage.get("popup");
    if !popup.is_present() {
        popup = account.settings.platform.ask("openPopup", array![]);
    }
    if !popup.is_present() {
        registration::remember(account, flow).await?;
        return Err(account.sign_in_needed("the browser blocked the popup"));
    } else if popup.get("closed").is_true() {
        return Err(closed_error(account));
    }
    flight.stage.set("url", &target.get("href"));
    show(flight, &popup);

    let state = flow.get("state");
    let watch = async {
        closed_by_user(flight).await;
        // It is only a hint, so the flow stays open: if the user does finish, the tokens are kept.
        flight.settle(Err(closed_error(account)));
        std::future::pending().await
    };
    let message = first(receive("state", state.clone()), Box::pin(watch)).await;
    channel::post(&object! { "received" => state, "server" => flow.get("server") });
    // The callback page closes itself, once it has the receipt.
    flight.stage.remove("popup");
    Ok(message.get("callback"))
}

/// Makes `popup` the flight's window, and sends it to the authorization server if that is known yet.
pub fn show(flight: &Flight, popup: &JsValue) {
    if !flight.stage.get("popup").same(popup) {
        close(flight);
        flight.stage.set("popup", popup);
    }
    let target = flight.stage.get("url");
    if target.is_present() {
        // The MCP server chose that page, so it must not be able to navigate this one.
        popup.set("opener", &JsValue::NULL);
        popup.get("location").set("href", &target);
    }
}

/// Works only while the popup is blank: one that has lost its opener takes no more orders.
pub fn close(flight: &Flight) {
    flight.stage.get("popup").ask("close", array![]);
}

/// Under COOP `closed` is true from the moment that the provider's page loads. It means something only if the
/// popup was first seen open on another origin, and even then a later page may be the one with COOP.
async fn closed_by_user(flight: &Flight) {
    let (mut watched, mut seen_abroad, mut closed) = (JsValue::UNDEFINED, 0, 0);
    while closed < CLOSED_POLLS {
        sleep(POLL_MS).await;
        let popup = flight.stage.get("popup");
        if !popup.same(&watched) {
            (watched, seen_abroad) = (popup.clone(), 0);
        }
        let gone = popup.get("closed").is_true();
        if !gone && !popup.get("location").has("href") {
            seen_abroad += 1;
        }
        let back_here = global("document").ask("hasFocus", array![]).is_true();
        closed = if gone && seen_abroad >= OPEN_POLLS && back_here {
            closed + 1
        } else {
            0
        };
    }
}

fn closed_error(account: &Account) -> Error {
    error!(
        Denied,
        "The window for signing in to {} was closed.",
        account.place()
    )
}

/// On the callback page: hands the URL over, and gives the server that it was for.
pub async fn hand_over(callback: &JsValue) -> Result {
    let state = parameter(callback, "state");
    let receipt = receive("received", state.clone());
    channel::post(&object! { "state" => state, "callback" => callback.get("href") });
    let server = within(RECEIPT_TIMEOUT_MS, receipt)
        .await
        .unwrap_or_default()
        .get("server");
    if !server.is_present() {
        return Err(error!(
            Auth,
            "No tab is waiting for this sign-in. Go back to the app and sign in again."
        ));
    }
    global("window").ask("close", array![]);
    Ok(server)
}

/// The first message, from now on, whose `field` is `state`.
fn receive(field: &'static str, state: JsValue) -> Boxed<'static, JsValue> {
    let slot = Rc::new(Slot::default());
    let inbox = slot.clone();
    let listening = channel::listen(Rc::new(move |message| {
        if message.get(field).same(&state) {
            inbox.fill(message.clone());
        }
    }));
    Box::pin(poll_fn(move |context| {
        let _ = &listening;
        slot.poll(context)
    }))
}
