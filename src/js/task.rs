//! Running futures, each in the async context (`AsyncLocalStorage`) of whoever started it.
//!
//! `wasm_bindgen_futures::spawn_local` polls all its tasks from one microtask, so on a backend one user's call
//! would run as another user.

use std::cell::{RefCell, RefMut};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, RawWaker, RawWakerVTable, Waker};
use wasm_bindgen::prelude::*;

pub type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// Hears of an exception that came through a task's code, which is always a bug here.
pub type OnEscape = Rc<dyn Fn(JsValue)>;

#[wasm_bindgen(module = "/src/js/task.js")]
extern "C" {
    type Scheduler;
    #[wasm_bindgen(js_name = newScheduler)]
    fn new_scheduler(poll: JsValue, on_escape: JsValue) -> Scheduler;
    fn schedule(scheduler: &Scheduler, id: usize);
    fn park(scheduler: &Scheduler, id: usize);
    fn unpark(scheduler: &Scheduler, id: usize);
}

#[derive(Clone, Copy, PartialEq)]
enum PollState {
    Free,
    /// It will be polled, or polled again.
    Woken,
    Polling,
    Parked,
}

struct Spawned {
    state: PollState,
    future: Option<Boxed<'static, ()>>,
    on_escape: Option<OnEscape>,
}

struct Executor {
    scheduler: Scheduler,
    /// By id. An id is used again, so a stale waker may cause a needless poll.
    tasks: RefCell<Vec<Spawned>>,
    free_ids: RefCell<Vec<usize>>,
}

thread_local! {
    static EXECUTOR: &'static Executor = Box::leak(Box::new(Executor {
        scheduler: new_scheduler(
            Closure::<dyn Fn(usize)>::new(|id| executor().poll(id)).into_js_value(),
            Closure::<dyn Fn(usize, JsValue)>::new(|id, thrown| executor().escape(id, thrown)).into_js_value(),
        ),
        tasks: RefCell::default(),
        free_ids: RefCell::default(),
    }));
}

fn executor() -> &'static Executor {
    EXECUTOR.with(|executor| *executor)
}

/// Runs a future in the background, from the next microtask.
pub fn spawn(future: impl Future<Output = ()> + 'static) {
    spawn_guarded(Box::pin(future), None);
}

#[inline(never)]
pub fn spawn_guarded(future: Boxed<'static, ()>, on_escape: Option<OnEscape>) {
    let executor = executor();
    let task = Spawned {
        state: PollState::Woken,
        future: Some(future),
        on_escape,
    };
    let mut tasks = executor.tasks.borrow_mut();
    let id = executor.free_ids.borrow_mut().pop().unwrap_or(tasks.len());
    match tasks.get_mut(id) {
        Some(free) => *free = task,
        None => tasks.push(task),
    }
    drop(tasks);
    schedule(&executor.scheduler, id);
}

impl Executor {
    fn poll(&self, id: usize) {
        let Some(mut future) = self.start_polling(id) else {
            return;
        };
        let waker = waker(id);
        if future
            .as_mut()
            .poll(&mut Context::from_waker(&waker))
            .is_ready()
        {
            self.free(id);
            return;
        }
        let state = self.task(id).map(|mut task| {
            task.future = Some(future);
            if task.state != PollState::Woken {
                task.state = PollState::Parked;
            }
            task.state
        });
        if state == Some(PollState::Woken) {
            schedule(&self.scheduler, id);
        } else {
            park(&self.scheduler, id);
        }
    }

    fn task(&self, id: usize) -> Option<RefMut<'_, Spawned>> {
        RefMut::filter_map(self.tasks.borrow_mut(), |tasks| tasks.get_mut(id)).ok()
    }

    fn start_polling(&self, id: usize) -> Option<Boxed<'static, ()>> {
        let mut task = self.task(id)?;
        task.state = PollState::Polling;
        task.future.take()
    }

    fn wake(&self, id: usize) {
        let task = self.task(id).filter(|task| task.state != PollState::Free);
        let earlier = task.map(|mut task| std::mem::replace(&mut task.state, PollState::Woken));
        if earlier == Some(PollState::Parked) {
            unpark(&self.scheduler, id);
        }
    }

    fn free(&self, id: usize) -> Option<OnEscape> {
        self.free_ids.borrow_mut().push(id);
        let mut task = self.task(id)?;
        task.state = PollState::Free;
        task.on_escape.take()
    }

    /// The task's future is lost, without its destructors. The other tasks go on.
    fn escape(&self, id: usize, thrown: JsValue) {
        match self.free(id) {
            Some(on_escape) => on_escape(thrown),
            None => wasm_bindgen::throw_val(thrown),
        }
    }
}

fn waker(id: usize) -> Waker {
    fn wake(id: *const ()) {
        executor().wake(id.addr());
    }
    fn raw(id: *const ()) -> RawWaker {
        RawWaker::new(id, &RawWakerVTable::new(raw, wake, wake, drop))
    }
    // SAFETY: the waker's data is a number that is never read through, and wasm has one thread.
    unsafe { Waker::from_raw(raw(std::ptr::without_provenance(id))) }
}
