//! Where a transport puts what happens.

use crate::js::{Error, JsString, Payload, Result};
use crate::protocol::read_text;
use std::rc::{Rc, Weak};

pub trait Receiver {
    /// `cause` is the request in whose reply the message came, where the transport can tell.
    fn receive(self: Rc<Self>, message: Payload, cause: Option<u32>);
    /// Something that does not end the connection.
    fn trouble(self: Rc<Self>, error: Error);
    fn closed(self: Rc<Self>, error: Error);
    /// Whether this request still lacks its response.
    fn awaits(&self, id: u32) -> bool;
}

/// A [`Receiver`] that may have gone.
#[derive(Clone)]
pub struct Inbox(pub Weak<dyn Receiver>);

impl Inbox {
    pub fn deliver(&self, message: Result<Payload>, cause: Option<u32>) {
        match (self.0.upgrade(), message) {
            (Some(receiver), Ok(message)) => receiver.receive(message, cause),
            (Some(receiver), Err(error)) => receiver.trouble(error),
            (None, _) => {}
        }
    }

    pub fn deliver_text(&self, text: &JsString, cause: Option<u32>) {
        if let Some(message) = read_text(text) {
            self.deliver(message, cause);
        }
    }

    pub fn closed(&self, error: Error) {
        if let Some(receiver) = self.0.upgrade() {
            receiver.closed(error);
        }
    }

    pub fn awaits(&self, id: u32) -> bool {
        self.0.upgrade().is_some_and(|receiver| receiver.awaits(id))
    }
}
