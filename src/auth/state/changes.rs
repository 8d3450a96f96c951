//! Telling the app that a user has signed in or out, in this tab or another.

use super::account::Account;
use super::settings::Settings;
use crate::auth::platform::channel::{self, SignInChange, TabMessage};
use crate::auth::rules::session::StoredSession;
use crate::auth::storage::records;
use crate::auth::storage::vault::StoreKind;
use crate::js::{JsString, Table, same, sleep, spawn};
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
    static SUBSCRIPTIONS: Table<Rc<ChangeSubscription>> = {
        std::mem::forget(channel::listen(Rc::new(hear_other_tab)));
        Table::new()
    };
}

/// Gives the function that ends the subscription. Dropping that does not.
pub fn subscribe(settings: Rc<Settings>, listener: ChangeListener) -> impl Fn() {
    let subscription = Rc::new(ChangeSubscription { settings, listener });
    let id = SUBSCRIPTIONS.with(|all| all.insert(subscription));
    move || _ = SUBSCRIPTIONS.with(|all| all.remove(id))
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

fn hear_other_tab(message: &TabMessage) {
    let TabMessage::SessionChanged { session, change } = message else {
        return;
    };
    for subscription in SUBSCRIPTIONS.with(Table::values) {
        let settings = &subscription.settings;
        let name = settings.session_name(&change.server);
        if settings.vault.kind != StoreKind::Memory && same(&name, session) {
            spawn(pass_on(subscription, name, change.clone()));
        }
    }
}

/// The other tab may have a store of its own, so the change is passed on only if this one agrees.
async fn pass_on(subscription: Rc<ChangeSubscription>, name: JsString, change: SignInChange) {
    for _ in 0..CHECKS {
        // A store that fails is reported to the next call that needs it.
        if let Ok(record) = subscription.settings.vault.read(&name).await
            && agrees(&records::read_session(&record), &change)
        {
            let is_it = |other: &Rc<_>| Rc::ptr_eq(other, &subscription);
            if SUBSCRIPTIONS.with(|all| all.find(&is_it)).is_some() {
                (subscription.listener)(&change);
            }
            return;
        }
        sleep(CHECK_MS).await;
    }
}

fn agrees(session: &StoredSession, change: &SignInChange) -> bool {
    match &session.tokens {
        Some(tokens) => change.signed_in && tokens.sign_in_id == change.sign_in_id,
        None => !change.signed_in,
    }
}
