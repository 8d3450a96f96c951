use crate::js::{now, on_drop, sleep};
use std::cell::Cell;

/// Measures silence: it restarts on every sign of life, and stands still while the app is being asked.
pub struct Deadline {
    pub silence_ms: f64,
    started: f64,
    last_heard: Cell<f64>,
    pauses: Cell<u32>,
}

impl Deadline {
    pub fn new(silence_ms: f64) -> Self {
        let started = now();
        Self {
            silence_ms,
            started,
            last_heard: Cell::new(started),
            pauses: Cell::new(0),
        }
    }

    pub fn restart(&self) {
        self.last_heard.set(now());
    }

    pub fn is_paused(&self) -> bool {
        self.pauses.get() > 0
    }

    pub fn pause(&self) {
        self.pauses.set(self.pauses.get() + 1);
    }

    pub fn resume(&self) {
        self.pauses.set(self.pauses.get() - 1);
        self.restart();
    }

    /// Pauses until the guard is dropped.
    #[must_use]
    pub fn paused(&self) -> impl Drop {
        self.pause();
        on_drop(|| self.resume())
    }

    /// Resolves to `true` after `silence_ms` of silence, or to `false` once `total_ms` have passed in all.
    pub async fn expiry(&self, silence_ms: f64, total_ms: f64) -> bool {
        let end = self.started + total_ms;
        loop {
            let heard = self.last_heard.get();
            let at = (heard + silence_ms).min(end);
            sleep(at - now()).await;
            if at == end {
                return false;
            } else if self.is_paused() {
                self.restart();
            } else if heard == self.last_heard.get() {
                return true;
            }
        }
    }
}
