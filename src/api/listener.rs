//! The guard of a listener.

use crate::events::{ClientEvent, EventKind};
use crate::js::{Emitter, ListenerId};
use send_wrapper::SendWrapper;
use std::fmt;
use std::rc::{Rc, Weak};

/// Removes a listener when it is dropped. It does not keep the client open.
#[must_use = "dropping this removes the listener; keep it, or call detach()"]
pub struct Listener {
    events: SendWrapper<Weak<Emitter<ClientEvent>>>,
    id: ListenerId,
}

impl Listener {
    pub(super) fn add(
        events: &Rc<Emitter<ClientEvent>>,
        kind: EventKind,
        listener: impl Fn(&ClientEvent) + 'static,
    ) -> Self {
        Self {
            events: SendWrapper::new(Rc::downgrade(events)),
            id: events.add(kind as usize, Rc::new(listener)),
        }
    }

    /// Leaves the listener in place until the client closes.
    pub fn detach(mut self) {
        *self.events = Weak::new();
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Listener").finish_non_exhaustive()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(events) = self.events.upgrade() {
            events.remove(self.id);
        }
    }
}
