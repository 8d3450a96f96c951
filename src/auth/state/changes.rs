//! Telling the app that a user has signed in or out, in this tab or another.

use super::account::Account;
use super::settings::Settings;
use crate::auth::platform::channel::{self, SignInChange, TabMessage};
use crate::auth::rules::session::StoredSession;
use crate::auth::storage::records;
use crate::auth::storage::vault::StoreKind;
use crate::js::{Table, on_drop, same, sleep, spawn};
use std::rc::Rc;

/// A write to `localStorage` can reach this tab later than the message about it.
const CHECKS: u32 = 20;
const CHECK_MS: f64 = 100.0;

pub type ChangeListener = Box<dyn Fn(&SignInChange)>;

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

/// Tells each provider that shares the account's session of the sign-in that began or ended.
pub fn announce(account: &Account, signed_in: bool, sign_in_id: Option<String>) {
    let settings = &account.settings;
    let change = SignInChange {
        server: account.href.as_str().into(),
        signed_in,
        sign_in_id,
    };
    if settings.vault.kind != StoreKind::Memory {
        channel::post(TabMessage::SessionChanged {
            session: account.name.clone(),
            change: change.clone(),
        });
    }
    for subscription in SUBSCRIPTIONS.with(Table::values) {
        let other = &subscription.settings;
        if other.vault.has_store_of(&settings.vault) && other.client_id == settings.client_id {
            (subscription.listener)(&change);
        }
    }
}

/// The other tab may have a store of its own, so the change is passed on only if this one agrees.
fn hear_other_tab(subscription: &Rc<ChangeSubscription>, message: &TabMessage) {
    let TabMessage::SessionChanged { session, change } = message else {
        return;
    };
    let settings = subscription.settings.clone();
    let name = settings.session_name(&change.server);
    if settings.vault.kind == StoreKind::Memory || !same(&name, session) {
        return;
    }
    let change = change.clone();
    let subscription = Rc::downgrade(subscription);
    spawn(Box::pin(async move {
        for _ in 0..CHECKS {
            // A store that fails is reported to the next call that needs it.
            if let Ok(record) = settings.vault.read(&name).await
                && agrees(&records::read_session(&record), &change)
            {
                if let Some(subscription) = subscription.upgrade() {
                    (subscription.listener)(&change);
                }
                return;
            }
            sleep(CHECK_MS).await;
        }
    }));
}

fn agrees(session: &StoredSession, change: &SignInChange) -> bool {
    match &session.tokens {
        Some(tokens) => change.signed_in && tokens.sign_in_id == change.sign_in_id,
        None => !change.signed_in,
    }
}
