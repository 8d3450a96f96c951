//! Signing in through a popup. The callback page hands its URL to the tab that holds the flow.

use crate::auth::platform::channel::{self, PopupStep, TabMessage};
use crate::auth::platform::page::Popup;
use crate::auth::requests::registration;
use crate::auth::rules::callback::Flow;
use crate::auth::rules::popup::PopupWatch;
use crate::auth::state::account::Account;
use crate::auth::state::shared_work::SharedWork;
use crate::js::{Boxed, Error, JsString, Result, Slot, error, first, same, sleep, within};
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
    let callback = receive(flow.state.as_str().into(), PopupStep::Callback);
    let callback = first(callback, watch).await;
    let (state, server) = (flow.state.as_str().into(), flow.server.as_str().into());
    channel::post(TabMessage::Popup(PopupStep::Receipt, state, server));
    // The callback page closes itself, once it has the receipt.
    work.popup.take();
    Ok(callback)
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
pub async fn hand_over(url: JsString, state: JsString) -> Result<JsString> {
    let receipt = receive(state.clone(), PopupStep::Receipt);
    channel::post(TabMessage::Popup(PopupStep::Callback, state, url));
    let Some(server) = within(RECEIPT_TIMEOUT_MS, receipt).await else {
        return Err(error!(
            Auth,
            "No tab is waiting for this sign-in. Go back to the app and sign in again."
        ));
    };
    Popup::own_window().close();
    Ok(server)
}

/// What the first message of this `step` for `state`, from now on, carries.
fn receive(state: JsString, step: PopupStep) -> Boxed<'static, JsString> {
    let slot = Rc::new(Slot::default());
    let inbox = slot.clone();
    let listening = channel::listen(Rc::new(move |message| {
        if let TabMessage::Popup(its_step, its_state, content) = message
            && *its_step == step
            && same(its_state, &state)
        {
            inbox.fill(content.clone());
        }
    }));
    Box::pin(async move {
        let _listening = listening;
        slot.take().await
    })
}
