//! The guard of a listener.

use crate::js::{Emitter, Event};
use send_wrapper::SendWrapper;
use std::fmt;
use std::rc::Rc;

/// Removes a listener when it is dropped. It keeps no client or host open.
#[must_use = "dropping this removes the listener; keep it, or call detach()"]
pub struct Listener {
    remove: Option<SendWrapper<Box<dyn FnOnce()>>>,
}

impl Listener {
    /// For what will never have an event.
    #[cfg(any(feature = "auth", feature = "host"))]
    pub(super) const NONE: Self = Self { remove: None };

    pub(super) fn new(remove: impl FnOnce() + 'static) -> Self {
        Self {
            remove: Some(SendWrapper::new(Box::new(remove))),
        }
    }

    pub(super) fn add<E: Event>(
        events: &Rc<Emitter<E>>,
        kind: usize,
        listener: impl Fn(&E) + 'static,
    ) -> Self {
        let id = events.add(kind, Rc::new(listener));
        let events = Rc::downgrade(events);
        Self::new(move || {
            if let Some(events) = events.upgrade() {
                events.remove(id);
            }
        })
    }

    /// Leaves the listener in place for as long as there is anything to hear.
    pub fn detach(mut self) {
        self.remove = None;
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Listener").finish_non_exhaustive()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(remove) = self.remove.take() {
            remove.take()();
        }
    }
}
