//! Signing in through a popup. The callback page hands its URL to the tab that holds the flow.

use crate::auth::platform::channel;
use crate::auth::platform::page::Popup;
use crate::auth::requests::registration;
use crate::auth::rules::callback::Flow;
use crate::auth::rules::popup::PopupWatch;
use crate::auth::state::account::Account;
use crate::auth::state::shared_work::SharedWork;
use crate::js::{
    Boxed, Error, JsString, Payload, Result, Slot, error, first, object, same, sleep, text, within,
};
use std::rc::Rc;

const POLL_MS: f64 = 100.0;
const RECEIPT_TIMEOUT_MS: f64 = 5000.0;

/// Gives the callback URL.
pub async fn visit(account: &Account, work: &SharedWork, flow: &Flow) -> Result<JsString> {
    let from_click = work.popup.take();
    let Some(popup) = from_click.or_else(Popup::open) else {
        registration::remember(account, &flow.binding).await?;
        return Err(account.sign_in_needed(", but the browser blocked the popup"));
    };
    if popup.is_closed() {
        return Err(closed_error(account));
    }
    show(work, popup)?;

    let watch = async {
        closed_by_user(work).await;
        // It is only a hint, so the flow stays open: if the user does finish, the tokens are kept.
        work.settle(Err(closed_error(account)));
        std::future::pending().await
    };
    let state = Payload::of(&flow.state);
    let message = first(receive("state", state.clone()), Box::pin(watch)).await;
    channel::post(&object! { "received" => state, "server" => flow.server });
    // The callback page closes itself, once it has the receipt.
    work.popup.take();
    Ok(text!("{}", message.get("callback")))
}

/// Makes `popup` the sign-in's window, and sends it to the authorization server if that is known yet.
pub fn show(work: &SharedWork, popup: Popup) -> Result<()> {
    close(work);
    work.popup.replace(Some(popup.clone()));
    work.page.get().map_or(Ok(()), |page| popup.go_to(page))
}

pub fn close(work: &SharedWork) {
    if let Some(popup) = work.popup.take() {
        popup.close();
    }
}

async fn closed_by_user(work: &SharedWork) {
    let mut watched: Option<Popup> = None;
    let mut watch = PopupWatch::default();
    loop {
        sleep(POLL_MS).await;
        let Some(popup) = work.popup.borrow().clone() else {
            continue;
        };
        // A second click has opened another.
        if watched.is_none_or(|watched| !same(&watched, &popup)) {
            watch = PopupWatch::default();
        }
        if watch.is_closed_after(popup.sighting()) {
            return;
        }
        watched = Some(popup);
    }
}

fn closed_error(account: &Account) -> Error {
    account.needing_sign_in(error!(
        Denied,
        "The window for signing in to {} was closed.", account.place
    ))
}

/// On the callback page: hands its URL over, and gives the server that it was for.
pub async fn hand_over(callback: &JsString, state: Payload) -> Result<JsString> {
    let receipt = receive("received", state.clone());
    channel::post(&object! { "state" => state, "callback" => callback });
    let receipt = within(RECEIPT_TIMEOUT_MS, receipt)
        .await
        .unwrap_or_default();
    let Some(server) = receipt.get("server").text() else {
        return Err(error!(
            Auth,
            "No tab is waiting for this sign-in. Go back to the app and sign in again."
        ));
    };
    Popup::own_window().close();
    Ok(server)
}

/// The first message, from now on, whose `field` is `state`.
fn receive(field: &'static str, state: Payload) -> Boxed<'static, Payload> {
    let slot = Rc::new(Slot::default());
    let inbox = slot.clone();
    let listening = channel::listen(Rc::new(move |message| {
        if same(&message.get(field), &state) {
            inbox.fill(message.clone());
        }
    }));
    Box::pin(async move {
        let _listening = listening;
        slot.take().await
    })
}
