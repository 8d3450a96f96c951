//! What the clones of a client and its calls share.

use super::convert::from_payload;
use crate::client::Core;
use crate::context::ClientContext;
use crate::js::Payload;
use crate::session::lifecycle;
use crate::transport::Closing;
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
use std::rc::Rc;

/// Frameworks such as Leptos want `Send` and `Sync` of all that a view holds. A client exists only in
/// WebAssembly, where it stays on its thread; the wrapper checks that.
pub type SharedHandle = SendWrapper<Rc<Handle>>;

/// Closes the client when it is dropped. The core cannot, as its own background tasks keep it alive.
pub struct Handle {
    pub core: Rc<Core>,
}

impl Handle {
    pub fn context(&self) -> &Rc<ClientContext> {
        &self.core.session.context
    }

    /// Closing begins now, and goes on whether or not the future is awaited.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        lifecycle::close(&self.core.session, Closing::EndSession)
    }

    /// Makes `listener` take payloads. One that does not fit its type becomes a warning.
    pub fn typed<T: DeserializeOwned, F: Fn(T)>(
        &self,
        listener: F,
    ) -> impl Fn(&Payload) + use<T, F> {
        let context = Rc::downgrade(self.context());
        move |payload| match (from_payload(payload), context.upgrade()) {
            (Ok(value), _) => listener(value),
            (Err(error), Some(context)) => context.warn(error),
            (Err(_), None) => {}
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        drop(self.close());
    }
}
