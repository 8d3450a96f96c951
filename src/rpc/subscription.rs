//! One notification stream, as routing sees it.

use crate::js::{Payload, Slot};
use std::cell::Cell;
use std::rc::Rc;
use std::task::Context;

pub struct Subscription {
    /// What the server agreed to send, once the stream is open. A GET stream has no such list.
    agreed: Slot<Payload>,
    /// The request id of the newest open stream among those that replace each other.
    newest: Rc<Cell<u32>>,
}

impl Subscription {
    pub fn new(newest: Rc<Cell<u32>>) -> Self {
        Self {
            agreed: Slot::default(),
            newest,
        }
    }

    pub fn open(&self, request_id: u32, agreed: Payload) {
        self.newest.set(self.newest.get().max(request_id));
        self.agreed.fill(agreed);
    }

    pub fn agreed(&self) -> Option<Payload> {
        self.agreed.peek()
    }

    pub fn wake_on_open(&self, context: &Context) {
        self.agreed.wake_on_fill(context);
    }

    /// Whether a newer stream brings the same notifications.
    pub(super) fn is_replaced(&self, request_id: u32) -> bool {
        request_id < self.newest.get()
    }
}
