//! Telling the app that a user has signed in or out, in this tab or another.

use super::account::Account;
use super::settings::Settings;
use crate::auth::platform::channel::{self, TabMessage};
use crate::auth::storage::records;
use crate::auth::storage::vault::StoreKind;
use crate::js::{JsString, Table, on_drop, same, sleep, spawn};
use std::rc::Rc;

/// A write to `localStorage` can reach this tab later than the message about it.
const CHECKS: u32 = 20;
const CHECK_MS: f64 = 100.0;

/// Hears a server's URL, and whether the user is now signed in to it.
pub type ChangeListener = Box<dyn Fn(&JsString, bool)>;

struct ChangeSubscription {
    settings: Rc<Settings>,
    listener: ChangeListener,
}

thread_local! {
    static SUBSCRIPTIONS: Table<Rc<ChangeSubscription>> = const { Table::new() };
}

/// Listens until the guard is dropped.
#[must_use]
pub fn subscribe(settings: Rc<Settings>, listener: ChangeListener) -> impl Sized {
    let subscription = Rc::new(ChangeSubscription { settings, listener });
    let id = SUBSCRIPTIONS.with(|all| all.insert(subscription.clone()));
    let other_tabs = channel::listen(Rc::new(move |message| {
        hear_other_tab(&subscription, message)
    }));
    (
        other_tabs,
        on_drop(move || _ = SUBSCRIPTIONS.with(|all| all.remove(id))),
    )
}

/// Tells each provider that shares the account's session.
pub fn announce(account: &Account, signed_in: bool) {
    let settings = &account.settings;
    let server = JsString::from(&*account.href);
    if settings.vault.kind != StoreKind::Memory {
        channel::post(TabMessage::SessionChanged {
            session: account.name.clone(),
            server: server.clone(),
            signed_in,
        });
    }
    for subscription in SUBSCRIPTIONS.with(Table::values) {
        let other = &subscription.settings;
        if other.vault.has_store_of(&settings.vault) && other.client_id == settings.client_id {
            (subscription.listener)(&server, signed_in);
        }
    }
}

/// The other tab may have a store of its own, so the change is passed on only if this one agrees.
fn hear_other_tab(subscription: &Rc<ChangeSubscription>, message: &TabMessage) {
    let TabMessage::SessionChanged {
        session,
        server,
        signed_in,
    } = message
    else {
        return;
    };
    let settings = subscription.settings.clone();
    let name = settings.session_name(server);
    if settings.vault.kind == StoreKind::Memory || !same(&name, session) {
        return;
    }
    let (server, signed_in) = (server.clone(), *signed_in);
    let subscription = Rc::downgrade(subscription);
    spawn(Box::pin(async move {
        for _ in 0..CHECKS {
            // A store that fails is reported to the next call that needs it.
            if let Ok(record) = settings.vault.read(&name).await
                && records::read_session(&record).tokens.is_some() == signed_in
            {
                if let Some(subscription) = subscription.upgrade() {
                    (subscription.listener)(&server, signed_in);
                }
                return;
            }
            sleep(CHECK_MS).await;
        }
    }));
}
