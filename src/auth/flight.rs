//! Work that everyone who needs it shares. It runs as a task of its own: a caller that gives up must not
//! cut off a token request whose answer is the only copy of a rotated token.

use crate::js::{Boxed, Changes, Error, JsValue, Json, Result, Table, function, on_drop, spawn};
use crate::{array, error, object};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

thread_local! {
    static FLIGHTS: Table<Rc<Flight>> = const { Table::new() };
}

pub struct Flight {
    id: u32,
    store: JsValue,
    name: JsValue,
    outcome: OnceCell<Result<()>>,
    waiters: Cell<u32>,
    cancelled: Cell<bool>,
    changes: Changes,
    /// For a sign-in: the `url` that the user must visit, and the `popup` that shows it.
    pub stage: JsValue,
}

impl Flight {
    /// The unfinished work of this name on this store.
    pub fn find(store: &JsValue, name: &JsValue) -> Option<Rc<Self>> {
        FLIGHTS
            .with(Table::values)
            .find(|flight| flight.store.same(store) && flight.name.same(name))
    }

    pub fn start(
        store: JsValue,
        name: JsValue,
        work: &dyn Fn(Rc<Self>) -> Boxed<'static, Result<()>>,
    ) -> Rc<Self> {
        let flight = Rc::new(Self {
            id: FLIGHTS.with(Table::next_id),
            store,
            name,
            outcome: OnceCell::new(),
            waiters: Cell::new(0),
            cancelled: Cell::new(false),
            changes: Changes::default(),
            stage: object! {},
        });
        FLIGHTS.with(|flights| flights.insert(flight.clone()));
        let (work, own) = (work(flight.clone()), flight.clone());
        spawn(Box::pin(async move { own.settle(work.await) }));
        flight
    }

    /// Releases the waiters. The first outcome stands.
    pub fn settle(&self, outcome: Result<()>) {
        if self.outcome.set(outcome).is_ok() {
            FLIGHTS.with(|flights| flights.remove(self.id));
            self.changes.notify();
        }
    }

    pub fn cancel(&self) {
        if self.outcome.get().is_none() {
            self.cancelled.set(true);
            self.settle(Err(cancellation()));
        }
    }

    /// Resolves once nobody wants the work any more.
    pub fn cancelled(&self) -> Boxed<'_, Result> {
        Box::pin(async {
            self.changes.until(|| self.cancelled.get()).await;
            Err(cancellation())
        })
    }

    /// Waits for the outcome. The last waiter to abort its `signal` cancels the work.
    pub fn join(self: Rc<Self>, signal: &JsValue) -> Boxed<'_, Result<()>> {
        Box::pin(async move {
            let flight = self.clone();
            let wake = function(move |_| flight.changes.notify());
            signal.ask("addEventListener", array!["abort", wake]);
            self.waiters.set(self.waiters.get() + 1);
            let _leave = on_drop(|| {
                signal.ask("removeEventListener", array!["abort", wake]);
                self.waiters.set(self.waiters.get() - 1);
                if self.waiters.get() == 0 {
                    self.cancel();
                }
            });
            self.changes
                .until(|| self.outcome.get().is_some() || signal.get("aborted").is_true())
                .await;
            self.outcome
                .get()
                .cloned()
                .unwrap_or_else(|| Err(Error::from(signal.get("reason"))))
        })
    }
}

fn cancellation() -> Error {
    error!(Denied, "Signing in was cancelled.")
}
