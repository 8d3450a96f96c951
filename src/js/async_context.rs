//! Starting work in an async context other than the current one.

use super::future::{Slot, run_through};
use super::runtime::has_request_scopes;
use super::task::{Boxed, spawn};
use std::cell::RefCell;
use std::rc::Rc;

/// The async context (`AsyncLocalStorage`) in which this was made. Work that several calls share belongs to
/// none of them, and runs in the context of whatever they share.
pub struct AsyncContext(Rc<Queue>);

#[derive(Default)]
struct Queue {
    futures: RefCell<Vec<Boxed<'static, ()>>>,
    signal: Slot<()>,
}

impl AsyncContext {
    pub fn current() -> Self {
        let queue = Rc::<Queue>::default();
        let served = queue.clone();
        spawn(async move {
            loop {
                served.futures.take().into_iter().for_each(spawn);
                if Rc::strong_count(&served) == 1 {
                    return;
                }
                served.signal.take().await;
            }
        });
        Self(queue)
    }

    /// Starts a future in this context. Dropping what this returns drops that future too.
    pub fn run<T: 'static, F: Future<Output = T> + 'static>(
        &self,
        future: F,
    ) -> impl Future<Output = T> + use<T, F> {
        run_through(&|task| self.spawn(task), Box::pin(future))
    }

    pub fn spawn(&self, future: impl Future<Output = ()> + 'static) {
        if has_request_scopes() {
            // The request that made this may have ended, and nothing can run in it then.
            return spawn(future);
        }
        self.0.futures.borrow_mut().push(Box::pin(future));
        self.0.signal.fill(());
    }
}

impl Drop for AsyncContext {
    fn drop(&mut self) {
        self.0.signal.fill(());
    }
}
