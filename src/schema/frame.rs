//! A subschema in progress: which keyword it has reached, and what its trials have shown.
//!
//! All of this is inlined into the loop in `run.rs`, so that the current frame lives in registers. At the
//! crate's optimisation level a frame in memory is moved with `memory.copy`, which costs more than a trial.

use super::budget::Bounded;
use super::node::{Applicator, Id, Rule};
use super::run::{Outcome, Run};
use super::walk::Value;
use crate::js::{JsValue, ToJs};

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The current one, and those still to come.
    pub applicators: &'a [Applicator],
    pub resource: Id,
    pub value: Value,
    /// Only the verdict is wanted, so the first failure ends the frame and none is reported.
    pub quiet: bool,
    pub valid: bool,
    pub turn: u32,
    /// How many of the current applicator's probes passed.
    pub passed: u32,
    /// What the trial under way is for.
    pub purpose: Purpose,
    /// Whether an `unevaluated*` keyword will ask which members were evaluated.
    pub tracked: bool,
    /// Where its words start in [`Run::evaluated`], if it is tracked.
    pub marks: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The frame fails with it.
    Demand,
    /// Its verdict is only counted.
    Probe,
    /// A demand on the name of a property.
    Name,
}

pub enum Turn {
    /// Hold a value against a subschema.
    Try(Id, Value, Purpose),
    Skip,
    Done,
    /// The keyword fails with this message, which may mention the count.
    Fail(&'static str, u32),
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(applicators: &'a [Applicator], value: Value) -> Self {
        let (quiet, valid, purpose, tracked) = (false, true, Purpose::Demand, false);
        Self {
            applicators,
            resource: 0,
            value,
            quiet,
            valid,
            turn: 0,
            passed: 0,
            purpose,
            tracked,
            marks: 0,
        }
    }

    /// Goes on until a trial needs a frame of its own, which is returned, or to the verdict.
    #[inline(always)]
    pub fn advance(&mut self, run: &mut Run<'a>) -> Bounded<Option<Self>> {
        while let [applicator, later @ ..] = self.applicators
            && (self.valid || !self.quiet)
        {
            run.budget.spend(1)?;
            let turn = if self.value.is(applicator.kinds) {
                self.take_turn(run, applicator)?
            } else {
                Turn::Done
            };
            self.turn += 1;
            match turn {
                Turn::Try(schema, mut value, purpose) => {
                    self.purpose = purpose;
                    let quiet = self.quiet || purpose != Purpose::Demand || run.has_enough_issues();
                    match run.start(schema, &mut value, quiet)? {
                        Outcome::Decided { valid } => self.record(run, value.slot, valid)?,
                        Outcome::Pending { valid } => {
                            return Ok(Some(Self {
                                quiet,
                                valid,
                                ..self.child(run, schema, value)?
                            }));
                        }
                    }
                    continue;
                }
                Turn::Skip => continue,
                Turn::Done => {}
                Turn::Fail(message, count) => {
                    self.valid = false;
                    if !self.quiet {
                        run.report(self.value.slot, message, &count.to_js())?;
                    }
                }
            }
            (self.applicators, self.turn, self.passed) = (later, 0, 0);
        }
        Ok(None)
    }

    #[inline(always)]
    fn child(&self, run: &mut Run<'a>, schema: Id, value: Value) -> Bounded<Self> {
        let node = run.node(schema);
        let tracked = self.tracked && value.slot == self.value.slot
            || matches!(
                node.applicators[..],
                [
                    ..,
                    Applicator {
                        rule: Rule::Unevaluated,
                        ..
                    }
                ]
            );
        let marks = run.evaluated.len();
        if tracked {
            run.budget.spend(value.count())?;
            run.evaluated
                .resize(marks + value.count() as usize / 32 + 1, 0);
        }
        Ok(Self {
            resource: node.resource,
            tracked,
            marks,
            ..Self::new(&node.applicators, value)
        })
    }

    /// Takes the verdict of the frame that `advance` returned.
    #[inline(always)]
    pub fn resume(&mut self, run: &mut Run, child: Self) -> Bounded<()> {
        if child.tracked {
            // A failed demand counts too, so that its members are not reported a second time as unevaluated.
            let counts = child.valid || self.purpose == Purpose::Demand;
            if self.tracked && counts && child.value.slot == self.value.slot {
                for word in self.marks..child.marks {
                    run.evaluated[word] |= run.evaluated[word + child.marks - self.marks];
                }
            }
            run.evaluated.truncate(child.marks);
        }
        self.record(run, child.value.slot, child.valid)
    }

    #[inline(always)]
    fn record(&mut self, run: &mut Run, slot: i32, valid: bool) -> Bounded<()> {
        match self.purpose {
            Purpose::Demand => self.valid &= valid,
            Purpose::Probe if valid => self.passed += 1,
            Purpose::Probe => return Ok(()),
            Purpose::Name => {
                self.valid &= valid;
                let silent = valid || self.quiet;
                return if silent {
                    Ok(())
                } else {
                    run.report(
                        slot - 1,
                        "is not an allowed property name",
                        &JsValue::UNDEFINED,
                    )
                };
            }
        }
        if self.tracked && slot != self.value.slot {
            let member = (slot - self.value.first) as usize / 2;
            run.evaluated[self.marks + member / 32] |= 1 << (member % 32);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn was_evaluated(&self, run: &Run, member: u32) -> bool {
        run.evaluated[self.marks + member as usize / 32] >> (member % 32) & 1 == 1
    }
}
