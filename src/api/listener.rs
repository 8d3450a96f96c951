//! The guard of a listener.

use crate::events::{ClientEvent, EventKind};
use crate::js::{Emitter, ListenerId};
use std::rc::{Rc, Weak};

/// Removes a listener when it is dropped. It does not keep the client open.
#[must_use = "dropping this removes the listener; keep it, or call detach()"]
pub struct Listener {
    events: Weak<Emitter<ClientEvent>>,
    id: ListenerId,
}

impl Listener {
    pub(super) fn add(
        events: &Rc<Emitter<ClientEvent>>,
        kind: EventKind,
        listener: impl Fn(&ClientEvent) + 'static,
    ) -> Self {
        Self {
            events: Rc::downgrade(events),
            id: events.add(kind as usize, Rc::new(listener)),
        }
    }

    /// Leaves the listener in place until the client closes.
    pub fn detach(mut self) {
        self.events = Weak::new();
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(events) = self.events.upgrade() {
            events.remove(self.id);
        }
    }
}
