//! What all servers and calls of one host share.

use super::client::ListKind;
use super::connector::Connector;
use super::events::HostEvents;
use super::options::HostOptions;
use crate::js::{Boxed, Changes, Slot, error, out_of_line, spawn};
use std::cell::Cell;
use std::rc::Rc;

pub struct HostContext {
    pub options: HostOptions,
    pub connector: Rc<dyn Connector>,
    pub events: Rc<HostEvents>,
    /// Servers that are still being read from the cache.
    pub restoring: Outstanding,
    /// Work that `close()` waits for.
    pub tasks: Outstanding,
    /// Filled when a server that had no tools gets them.
    pub arrival: Slot<()>,
    /// Notified when any server has stopped listing.
    pub listings: Changes,
    pub is_closed: Cell<bool>,
    /// Notified when the host closes.
    pub closing: Changes,
    has_asked_for_user: Cell<bool>,
}

impl HostContext {
    pub fn new(options: HostOptions, connector: Rc<dyn Connector>) -> Rc<Self> {
        Rc::new(Self {
            options,
            connector,
            events: HostEvents::new(),
            restoring: Outstanding::default(),
            tasks: Outstanding::default(),
            arrival: Slot::default(),
            listings: Changes::default(),
            is_closed: Cell::new(false),
            closing: Changes::default(),
            has_asked_for_user: Cell::new(false),
        })
    }

    /// Starts work that `close()` waits for.
    pub fn spawn(self: &Rc<Self>, task: impl Future<Output = ()> + 'static) {
        spawn(self.counted(task));
    }

    /// Makes `close()` wait for a task that the caller is about to start.
    pub fn counted(
        self: &Rc<Self>,
        task: impl Future<Output = ()> + 'static,
    ) -> Boxed<'static, ()> {
        self.tasks.begin();
        let (this, task) = (self.clone(), out_of_line(task));
        Box::pin(async move {
            task.await;
            this.tasks.end();
        })
    }

    /// Says, once, why something was not remembered.
    pub fn warn_of_unseen_user(&self, server: &String) {
        if !self.has_asked_for_user.replace(true) {
            let error = error!(
                Usage,
                "The host cannot see who is asking \"{}\", so it remembers no approval, list or session for them. The option user, such as user: \"me\" in an app for one person, would let it.",
                server
            );
            self.events.warn(Some(server), error);
        }
    }

    pub fn announce_list(&self, server: &str, kind: ListKind) {
        if !self.is_closed.get() {
            self.events.announce_list(server, kind);
        }
    }
}

/// A count of work under way. Only the end of the last piece wakes those who wait.
#[derive(Default)]
pub struct Outstanding {
    count: Cell<u32>,
    ended: Changes,
}

impl Outstanding {
    pub fn begin(&self) {
        self.count.update(|count| count + 1);
    }

    pub fn end(&self) {
        self.count.update(|count| count - 1);
        if self.is_none() {
            self.ended.notify();
        }
    }

    pub fn is_none(&self) -> bool {
        self.count.get() == 0
    }

    pub fn until_none(&self) -> Boxed<'_, ()> {
        self.ended.until(|| self.is_none())
    }
}
