//! Measuring a server's silence.

use crate::js::{self, Boxed, on_drop};
use std::cell::Cell;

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
        }
    }

    pub fn restart(&self) {
        self.restart_at(js::now());
    }

    fn restart_at(&self, now: f64) {
        self.last_heard.set(now);
        self.signs.set(self.signs.get().wrapping_add(1));
    }

    pub fn is_paused(&self) -> bool {
        self.pauses.get() > 0
    }

    pub fn pause(&self) {
        self.pauses.set(self.pauses.get() + 1);
    }

    pub fn resume(&self, now: f64) {
        self.pauses.set(self.pauses.get() - 1);
        self.restart_at(now);
    }

    /// Pauses until the guard is dropped.
    #[must_use]
    pub fn paused(&self) -> impl Drop {
        self.pause();
        on_drop(|| self.resume(js::now()))
    }

    /// Sleeps, which is no silence of the server's.
    pub fn rest(&self, ms: f64) -> Boxed<'_, ()> {
        Box::pin(async move {
            let _paused = self.paused();
            js::sleep(ms).await;
        })
    }

    /// Resolves after this much silence.
    pub fn silence(&self, ms: f64) -> Boxed<'_, ()> {
        Box::pin(async move { _ = self.expiry(ms, f64::INFINITY).await })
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
