//! Measuring a server's silence.

use crate::js::{self, on_drop};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A timer that is later than this was held up, because the process was blocked or suspended.
const LATE_MS: f64 = 25.0;
/// Time to read a reply that arrived meanwhile.
const CATCH_UP_MS: f64 = 50.0;

/// It restarts on every sign of life, and stands still while the app is being asked.
pub struct Deadline {
    pub silence_ms: f64,
    started: f64,
    last_heard: Cell<f64>,
    /// Counts signs of life.
    signs: Cell<u32>,
    pauses: Cell<u32>,
    /// With the number of the first of them that counts for this deadline.
    shared: RefCell<Option<(Rc<SharedPauses>, u32)>>,
}

/// Pauses of any number of deadlines. Each looks here when its timer rings, so a pause touches none of them.
#[derive(Default)]
pub struct SharedPauses {
    next: Cell<u32>,
    /// Their numbers, oldest first.
    open: RefCell<Vec<u32>>,
    /// The highest number that has ended, and when the last one did.
    ended: Cell<Option<(u32, f64)>>,
}

impl SharedPauses {
    /// Pauses the deadlines that have joined so far, until the guard is dropped.
    pub fn pause(self: Rc<Self>) -> impl Drop {
        let number = self.next.replace(self.next.get() + 1);
        self.open.borrow_mut().push(number);
        on_drop(move || {
            self.open.borrow_mut().retain(|open| *open != number);
            let highest = self.ended.get().map_or(0, |(highest, _)| highest);
            self.ended.set(Some((highest.max(number), js::now())));
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expiry {
    Silence,
    TotalTime,
}

impl Deadline {
    pub fn new(silence_ms: f64) -> Self {
        let started = js::now();
        Self {
            silence_ms,
            started,
            last_heard: Cell::new(started),
            signs: Cell::new(0),
            pauses: Cell::new(0),
            shared: RefCell::default(),
        }
    }

    pub fn restart(&self) {
        self.restart_at(js::now());
    }

    fn restart_at(&self, now: f64) {
        self.last_heard.set(now);
        self.signs.set(self.signs.get().wrapping_add(1));
    }

    pub fn join(&self, pauses: &Rc<SharedPauses>) {
        self.shared
            .replace(Some((pauses.clone(), pauses.next.get())));
    }

    pub fn is_paused(&self) -> bool {
        let is_open =
            |(pauses, first): &(Rc<SharedPauses>, u32)| pauses.open.borrow().last() >= Some(first);
        self.pauses.get() > 0 || self.shared.borrow().as_ref().is_some_and(is_open)
    }

    /// The end of a shared pause is a sign of life, once.
    fn note_shared_pauses(&self) {
        if let Some((pauses, first)) = self.shared.borrow_mut().as_mut()
            && let Some((highest, ended_at)) = pauses.ended.get()
            && highest >= *first
        {
            *first = pauses.next.get();
            self.restart_at(ended_at.max(self.last_heard.get()));
        }
    }

    /// Pauses until the guard is dropped.
    #[must_use]
    pub fn paused(&self) -> impl Drop {
        self.pauses.update(|count| count + 1);
        on_drop(|| {
            self.pauses.update(|count| count - 1);
            self.restart();
        })
    }

    /// Sleeps, which is no silence of the server's.
    pub async fn sleep(&self, ms: f64) {
        let _paused = self.paused();
        js::sleep(ms).await;
    }

    /// Resolves after this much silence.
    pub fn silence(&self, ms: f64) -> impl Future {
        self.expiry(ms, f64::INFINITY)
    }

    /// Resolves after `silence_ms` of silence, or once `total_ms` have passed in all.
    pub async fn expiry(&self, silence_ms: f64, total_ms: f64) -> Expiry {
        let mut wait = Wait::new(self.last_heard.get(), silence_ms);
        loop {
            let left_ms = self.started + total_ms - wait.from;
            let signs = self.signs.get();
            js::sleep(wait.ms.min(left_ms)).await;
            if left_ms <= wait.ms {
                return Expiry::TotalTime;
            }
            if self.is_paused() {
                self.restart();
            } else {
                self.note_shared_pauses();
            }
            let heard = (self.signs.get() != signs).then(|| self.last_heard.get());
            match wait.next(js::now(), heard, silence_ms) {
                Some(next) => wait = next,
                None => return Expiry::Silence,
            }
        }
    }
}

/// One run of the timer.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Wait {
    from: f64,
    ms: f64,
    is_catching_up: bool,
}

impl Wait {
    fn new(from: f64, ms: f64) -> Self {
        Self {
            from,
            ms,
            is_catching_up: false,
        }
    }

    /// The wait that follows this one, or `None` if time is up. `heard` is a sign of life that came during it.
    fn next(self, now: f64, heard: Option<f64>, silence_ms: f64) -> Option<Self> {
        let due = self.from + self.ms;
        let late_ms = now - due;
        match heard {
            // Fake timers have run ahead of the clock, which therefore cannot say how long ago that was.
            Some(_) if late_ms < -LATE_MS => Some(Self::new(due, silence_ms)),
            Some(heard) => Some(Self::new(now, heard + silence_ms - now)),
            None if late_ms > LATE_MS && !self.is_catching_up => Some(Self {
                from: now,
                ms: late_ms.min(silence_ms) + CATCH_UP_MS,
                is_catching_up: true,
            }),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(now: f64, heard: Option<f64>) -> Option<Wait> {
        Wait::new(0.0, 1000.0).next(now, heard, 1000.0)
    }

    #[test]
    fn silence_ends_the_wait() {
        assert_eq!(after(1001.0, None), None);
    }

    #[test]
    fn a_sign_of_life_leaves_the_rest_of_its_own_period() {
        assert_eq!(after(1000.0, Some(400.0)), Some(Wait::new(1000.0, 400.0)));
    }

    #[test]
    fn a_process_that_was_held_up_gets_that_time_back_once() {
        assert_eq!(after(1200.0, None).unwrap().ms, 250.0);
        let suspended = after(60_000.0, None).unwrap();
        assert_eq!(suspended.ms, 1050.0);
        assert_eq!(suspended.next(120_000.0, None, 1000.0), None);
    }

    #[test]
    fn fake_timers_are_believed_over_the_clock() {
        assert_eq!(after(2.0, None), None);
        assert_eq!(after(2.0, Some(1.0)), Some(Wait::new(1000.0, 1000.0)));
    }
}
