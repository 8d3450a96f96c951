//! What all servers and calls of one host share.

use super::events::HostEvents;
use super::interop::library::ClientLibrary;
use super::options::HostOptions;
use crate::js::{Boxed, Changes, spawn};
use std::cell::Cell;
use std::rc::Rc;

pub struct HostContext {
    pub options: HostOptions,
    pub library: ClientLibrary,
    pub events: Rc<HostEvents>,
    /// Notified when a server or one of its lists moves on. Calls in progress never notify it.
    pub changes: Changes,
    /// Servers that are still being read from the cache.
    pub restoring: Cell<u32>,
    pub is_closed: Cell<bool>,
    unfinished_tasks: Cell<u32>,
}

impl HostContext {
    pub fn new(options: HostOptions, library: ClientLibrary) -> Rc<Self> {
        Rc::new(Self {
            options,
            library,
            events: HostEvents::new(),
            changes: Changes::default(),
            restoring: Cell::new(0),
            is_closed: Cell::new(false),
            unfinished_tasks: Cell::new(0),
        })
    }

    /// Starts work that `close()` waits for.
    pub fn spawn(self: &Rc<Self>, task: Boxed<'static, ()>) {
        self.unfinished_tasks.update(|count| count + 1);
        let this = self.clone();
        spawn(Box::pin(async move {
            task.await;
            this.unfinished_tasks.update(|count| count - 1);
            if this.is_closed.get() {
                this.changes.notify();
            }
        }));
    }

    pub fn until_finished(&self) -> Boxed<'_, ()> {
        self.changes.until(|| self.unfinished_tasks.get() == 0)
    }

    pub fn until_restored(&self) -> Boxed<'_, ()> {
        self.changes.until(|| self.restoring.get() == 0)
    }
}
