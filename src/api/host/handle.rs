//! What the clones of a host and its calls share.

use crate::api::error::{Error, Result};
use crate::api::task::run_to_end;
use crate::host::servers;
use crate::js::{self, Boxed};
use send_wrapper::SendWrapper;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;

/// Many servers behind one model. It offers their tools, and runs the model's calls once they are approved.
///
/// Clones share the servers and are equal. It closes when the last clone and the last call are dropped. It is `Send`
/// and `Sync` as a [`Client`](crate::Client) is, and so are the futures of its methods.
#[derive(Clone)]
pub struct Host(SendWrapper<Rc<Closer>>);

/// Closes the host when it is dropped. The core cannot, as its own background tasks keep it alive.
struct Closer(Rc<servers::Host>);

pub type HostFuture<T> = Pin<Box<dyn Future<Output = Result<T>> + Send>>;

impl Host {
    pub(super) fn new(core: Rc<servers::Host>) -> Self {
        Self(SendWrapper::new(Rc::new(Closer(core))))
    }

    /// Closes every client that the host connected, for every clone, and waits until the stores are written.
    pub async fn close(&self) {
        SendWrapper::new(self.0.close()).await;
    }

    pub(super) fn core(&self) -> &Rc<servers::Host> {
        &self.0.0
    }

    /// Makes a future for the app, which keeps the host open.
    pub(super) fn run<T: 'static>(
        &self,
        work: impl AsyncFnOnce(Rc<servers::Host>) -> js::Result<T> + 'static,
    ) -> HostFuture<T> {
        let host = self.clone();
        Box::pin(SendWrapper::new(async move {
            work(host.core().clone()).await.map_err(Error::from_core)
        }))
    }
}

impl Closer {
    fn close(&self) -> Boxed<'static, ()> {
        let core = self.0.clone();
        run_to_end(async move {
            core.close().await;
            // A listener may hold a clone of the host.
            core.context.events.emitter.clear();
        })
    }
}

impl Drop for Closer {
    fn drop(&mut self) {
        drop(self.close());
    }
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Host {}

impl fmt::Debug for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let servers = self.core().servers();
        let servers = servers.map(|server| (server.name.clone(), server.status()));
        formatter.write_str("Host ")?;
        formatter.debug_map().entries(servers).finish()
    }
}
