//! The bound on the work of one check, which grows with the value.

use super::limit::{Bounded, MAX_DEPTH, Overrun};
use crate::js::{self, Payload};

/// A step is one subschema, member or character looked at.
const BASE_STEPS: f64 = 10e6;
const STEPS_PER_BYTE: f64 = 32.0;
/// Steps are handed out in batches, so that a small check neither weighs its value nor reads the clock.
const BATCH: i32 = 200_000;
/// The backstop for steps that an engine runs far slower than they are priced.
const MAX_MS: f64 = 10_000.0;

pub struct Budget<'a> {
    value: &'a Payload,
    batch: i32,
    spent: f64,
    allowed: Option<f64>,
    deadline: Option<f64>,
}

impl<'a> Budget<'a> {
    pub fn new(value: &'a Payload) -> Self {
        Self {
            value,
            batch: BATCH,
            spent: 0.0,
            allowed: None,
            deadline: None,
        }
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u32) -> Bounded<()> {
        self.batch -= steps as i32;
        if self.batch < 0 {
            self.spend_many(0.0)
        } else {
            Ok(())
        }
    }

    /// For amounts that may not fit an integer.
    #[inline(never)]
    pub fn spend_many(&mut self, steps: f64) -> Bounded<()> {
        if steps <= f64::from(self.batch) {
            self.batch -= steps as i32;
            return Ok(());
        }
        self.spent += steps + f64::from(BATCH - self.batch);
        self.batch = BATCH;
        if self.spent > BASE_STEPS && self.allowed.is_none() {
            let bytes = Payload::weigh(self.value, MAX_DEPTH).map_err(|_| Overrun::Depth)?;
            self.allowed = Some(BASE_STEPS + STEPS_PER_BYTE * bytes);
        }
        let now = js::now();
        let late = now > *self.deadline.get_or_insert(now + MAX_MS);
        if late || self.spent > self.allowed.unwrap_or(BASE_STEPS) {
            Err(Overrun::Work)
        } else {
            Ok(())
        }
    }
}
