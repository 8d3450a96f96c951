//! Work that all of one user's calls share. It runs as a task of its own: a caller that gives up must not
//! cut off a token request whose answer is the only copy of a rotated token.

use super::account::{Account, Caller};
use crate::auth::platform::page::Popup;
use crate::js::{
    Changes, Error, JsString, Result, Table, aborted, first, has_request_scopes, on_drop, same,
    spawn,
};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use web_sys::AbortSignal;

thread_local! {
    static UNFINISHED: Table<Rc<SharedWork>> = const { Table::new() };
}

#[derive(Clone, Copy, PartialEq)]
pub enum WorkPurpose {
    Refresh,
    SignIn,
    FinishRedirect,
}

pub struct SharedWork {
    id: u32,
    account: Rc<Account>,
    purpose: WorkPurpose,
    outcome: OnceCell<Result<()>>,
    waiters: Cell<u32>,
    is_cancelled: Cell<bool>,
    changes: Changes,
    /// For a sign-in: the page that the user must visit, once it is known, and the popup that shows it.
    pub page: OnceCell<JsString>,
    pub popup: RefCell<Option<Popup>>,
}

impl SharedWork {
    /// The unfinished work for this user and server, whichever provider on the store started it.
    pub fn find(account: &Account, purpose: WorkPurpose) -> Option<Rc<Self>> {
        let is_it = |work: &Rc<Self>| {
            work.purpose == purpose
                && same(&work.account.lock_name, &account.lock_name)
                && work
                    .account
                    .settings
                    .vault
                    .has_store_of(&account.settings.vault)
        };
        UNFINISHED.with(|all| all.get(all.find(&is_it)?))
    }

    /// That work, started now in the caller's async context if there is none.
    pub fn find_or_start(
        caller: &Caller,
        purpose: WorkPurpose,
        run: impl AsyncFnOnce(&Caller, &Self) -> Result<()> + 'static,
    ) -> Rc<Self> {
        let account = &caller.account;
        // In workerd a task ends with the request that started it, and whoever had joined it would wait for ever.
        if let Some(work) = Self::find(account, purpose).filter(|_| !has_request_scopes()) {
            return work;
        }
        let work = Rc::new(Self {
            id: UNFINISHED.with(Table::next_id),
            account: account.clone(),
            purpose,
            outcome: OnceCell::new(),
            waiters: Cell::new(0),
            is_cancelled: Cell::new(false),
            changes: Changes::default(),
            page: OnceCell::new(),
            popup: RefCell::new(None),
        });
        UNFINISHED.with(|all| all.insert(work.clone()));
        let (caller, own) = (caller.clone(), work.clone());
        spawn(async move { own.settle(run(&caller, &own).await) });
        work
    }

    /// Releases the waiters. The first outcome stands.
    pub fn settle(&self, outcome: Result<()>) {
        if self.outcome.set(outcome).is_ok() {
            UNFINISHED.with(|all| all.remove(self.id));
            self.changes.notify();
        }
    }

    pub fn cancel(&self) {
        if self.outcome.get().is_none() {
            self.is_cancelled.set(true);
            self.settle(Err(self.account.cancellation()));
        }
    }

    /// Resolves once nobody wants the work any more.
    pub async fn cancelled(&self) -> Error {
        self.changes.until(|| self.is_cancelled.get()).await;
        self.account.cancellation()
    }

    /// Waits for the outcome. The last waiter to abort its `signal` cancels the work.
    pub async fn join(&self, signal: Option<&AbortSignal>) -> Result<()> {
        let abort = aborted(signal);
        self.waiters.set(self.waiters.get() + 1);
        let _leave = on_drop(|| {
            self.waiters.set(self.waiters.get() - 1);
            if self.waiters.get() == 0 {
                self.cancel();
            }
        });
        let finish = async {
            self.changes.until(|| self.outcome.get().is_some()).await;
            self.outcome.get().cloned().unwrap_or(Ok(()))
        };
        first(finish, async { Err(abort.await) }).await
    }
}
