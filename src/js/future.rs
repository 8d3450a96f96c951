//! The few single-threaded async tools that the crate needs, each compiled once where it can be.

use super::error::Result;
use super::table::Table;
use super::task::{Boxed, spawn};
use futures_util::future::{FutureExt, select};
use futures_util::stream::{FuturesUnordered, TryStreamExt};
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// Keeps a future's code out of the one that awaits it. Engines compile a whole function on its first call,
/// so a rare step that is inlined slows every start.
pub fn out_of_line<'a, T>(future: impl Future<Output = T> + 'a) -> Boxed<'a, T> {
    Box::pin(future)
}

/// The output of whichever is ready first; `left` wins a tie. The other is dropped.
pub fn first<'a, T: 'a>(
    left: impl Future<Output = T> + 'a,
    right: impl Future<Output = T> + 'a,
) -> impl Future<Output = T> + 'a {
    select(out_of_line(left), out_of_line(right)).map(|either| either.factor_first().0)
}

/// The work's output, or `None` if `stop` resolves first. The work wins a tie.
pub fn unless<T>(
    stop: impl Future,
    work: impl Future<Output = T>,
) -> impl Future<Output = Option<T>> {
    let mut work = Box::pin(work);
    let mut stop = Box::pin(stop);
    poll_fn(move |context| match work.as_mut().poll(context) {
        Poll::Ready(output) => Poll::Ready(Some(output)),
        Poll::Pending => stop.as_mut().poll(context).map(|_| None),
    })
}

/// Runs the futures side by side. The first error drops the rest.
pub fn all(futures: Vec<Boxed<'_, Result<()>>>) -> impl Future<Output = Result<()>> {
    FuturesUnordered::from_iter(futures).try_collect()
}

/// Starts a future now, as a task of its own. Dropping what this returns drops that future too.
pub fn run_apart<T: 'static>(future: impl Future<Output = T> + 'static) -> impl Future<Output = T> {
    run_through(&spawn, Box::pin(future))
}

pub(super) fn run_through<T: 'static>(
    spawn: &dyn Fn(Boxed<'static, ()>),
    future: Boxed<'static, T>,
) -> impl Future<Output = T> + use<T> {
    let slots = Rc::new((Slot::default(), Slot::default()));
    let shared = slots.clone();
    spawn(Box::pin(async move {
        let (output, unwanted) = &*shared;
        first(unwanted.take(), async { output.fill(future.await) }).await;
    }));
    let shared = slots.clone();
    let stop = on_drop(move || shared.1.fill(()));
    async move {
        let _stop = stop;
        slots.0.take().await
    }
}

/// Runs `action` when the returned guard is dropped.
#[must_use]
pub fn on_drop(action: impl FnMut()) -> impl Drop {
    struct Guard<F: FnMut()>(F);
    impl<F: FnMut()> Drop for Guard<F> {
        fn drop(&mut self) {
            (self.0)();
        }
    }
    Guard(action)
}

/// Hands one value to one waiting task.
pub struct Slot<T> {
    value: Cell<Option<T>>,
    waker: Cell<Option<Waker>>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self {
            value: Cell::new(None),
            waker: Cell::new(None),
        }
    }
}

impl<T> Slot<T> {
    /// The first value stands until it is taken.
    pub fn fill(&self, value: T) {
        self.value.set(self.value.take().or(Some(value)));
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }

    pub fn take(&self) -> impl Future<Output = T> {
        poll_fn(|context| self.poll(context))
    }

    pub fn poll(&self, context: &Context) -> Poll<T> {
        match self.value.take() {
            Some(value) => Poll::Ready(value),
            None => {
                self.wake_on_fill(context);
                Poll::Pending
            }
        }
    }

    pub fn wake_on_fill(&self, context: &Context) {
        self.waker.set(Some(context.waker().clone()));
    }
}

impl<T: Clone> Slot<T> {
    pub fn peek(&self) -> Option<T> {
        let value = self.value.take();
        self.value.set(value.clone());
        value
    }
}

/// Wakes every task that waits for some shared state to change.
#[derive(Default)]
pub struct Changes {
    waiting: Table<Waker>,
}

impl Changes {
    pub fn notify(&self) {
        for waker in self.waiting.take() {
            waker.wake();
        }
    }

    /// Resolves once `condition` holds. It is checked at once and after each [`notify`](Self::notify).
    pub fn until<'a>(&'a self, condition: impl Fn() -> bool + 'a) -> Boxed<'a, ()> {
        Box::pin(Until {
            waiting: &self.waiting,
            condition: Box::new(condition),
            id: 0,
        })
    }
}

struct Until<'a> {
    waiting: &'a Table<Waker>,
    condition: Box<dyn Fn() -> bool + 'a>,
    id: u32,
}

impl Future for Until<'_> {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        if (self.condition)() {
            return Poll::Ready(());
        }
        self.waiting.remove(self.id);
        self.id = self.waiting.insert(context.waker().clone());
        Poll::Pending
    }
}

impl Drop for Until<'_> {
    fn drop(&mut self) {
        self.waiting.remove(self.id);
    }
}
