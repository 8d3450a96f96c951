//! Runs the keywords that have subschemas. Each is a series of turns, and a turn holds at most one trial.

use super::budget::Bounded;
use super::node::{Applicator, Id, Rule};
use super::run::{Outcome, Run, Trial};
use super::walk::{Value, kind, member_at, missing_at};
use crate::js::{JsValue, Json};

/// A subschema in progress. It is set aside while one of its trials needs a frame too.
pub struct Frame<'a> {
    /// The current one, and those still to come.
    applicators: &'a [Applicator],
    value: Value,
    quiet: bool,
    valid: bool,
    turn: u32,
    /// How many of the current applicator's probes passed.
    passed: u32,
    /// What the trial under way is for.
    purpose: Purpose,
    /// A bit for each member that some keyword evaluated. Empty unless an `unevaluated*` keyword will ask.
    evaluated: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The frame fails with it.
    Demand,
    /// Its verdict is only counted.
    Probe,
    /// A demand on the name of a property.
    Name,
}

enum Turn {
    Try(Id, Value, Purpose),
    Skip,
    Done,
    Fail(&'static str, u32),
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(run: &mut Run<'a>, trial: &Trial, valid: bool, tracked: bool) -> Bounded<Self> {
        let Trial { schema, value, quiet } = *trial;
        let node = run.node(schema);
        let applicators = node.applicators.as_slice();
        let mut evaluated = Vec::new();
        if tracked || matches!(applicators, [.., Applicator { rule: Rule::Unevaluated, .. }]) {
            run.budget.spend(value.count())?;
            evaluated = vec![0; value.count().div_ceil(32) as usize];
        }
        run.scope.push((value.slot, node.resource));
        Ok(Self { applicators, value, quiet, valid, turn: 0, passed: 0, purpose: Purpose::Demand, evaluated })
    }

    /// Goes on until a trial needs a frame of its own, which is returned, or to the verdict.
    #[inline(never)]
    pub fn advance(&mut self, run: &mut Run<'a>) -> Bounded<Option<Self>> {
        while let [applicator, later @ ..] = self.applicators {
            if self.quiet && !self.valid {
                break;
            }
            run.budget.spend(1)?;
            let turn =
                if self.value.is(applicator.kinds) { self.take_turn(run, applicator)? } else { Turn::Done };
            self.turn += 1;
            match turn {
                Turn::Try(schema, value, purpose) => {
                    self.purpose = purpose;
                    let mut trial = Trial { schema, value, quiet: self.quiet || purpose != Purpose::Demand };
                    match run.start(&mut trial)? {
                        Outcome::Passed => self.record(run, value.slot, true)?,
                        Outcome::Failed => self.record(run, value.slot, false)?,
                        Outcome::Pending { valid } => {
                            let tracked = value.slot == self.value.slot && !self.evaluated.is_empty();
                            return Self::new(run, &trial, valid, tracked).map(Some);
                        }
                    }
                    continue;
                }
                Turn::Skip => continue,
                Turn::Done => {}
                Turn::Fail(message, count) => {
                    self.valid = false;
                    if !self.quiet {
                        run.report(self.value.slot, message, &count)?;
                    }
                }
            }
            (self.applicators, self.turn, self.passed) = (later, 0, 0);
        }
        Ok(None)
    }

    /// Takes the verdict of the frame that `advance` returned.
    #[inline(always)]
    pub fn resume(&mut self, run: &mut Run, child: &Self) -> Bounded<()> {
        // A failed demand counts too, so that its members are not reported a second time as unevaluated.
        if child.value.slot == self.value.slot && (child.valid || self.purpose == Purpose::Demand) {
            self.evaluated.iter_mut().zip(&child.evaluated).for_each(|(own, theirs)| *own |= theirs);
        }
        self.record(run, child.value.slot, child.valid)
    }

    #[inline(always)]
    fn record(&mut self, run: &mut Run, slot: i32, valid: bool) -> Bounded<()> {
        match self.purpose {
            Purpose::Demand => self.valid &= valid,
            Purpose::Probe if valid => self.passed += 1,
            Purpose::Name if !valid && !self.quiet => {
                self.valid = false;
                return run.report(slot - 1, "is not an allowed property name", &"");
            }
            Purpose::Name | Purpose::Probe => {
                self.valid &= valid || self.purpose == Purpose::Probe;
                return Ok(());
            }
        }
        if !self.evaluated.is_empty() && slot != self.value.slot {
            let index = (slot - self.value.first) as usize / 2;
            if let Some(word) = self.evaluated.get_mut(index / 32) {
                *word |= 1 << (index % 32);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take_turn(&mut self, run: &mut Run, applicator: &Applicator) -> Bounded<Turn> {
        let Applicator { rule, schemas, .. } = applicator;
        let (value, turn) = (self.value, self.turn);
        let mut purpose = Purpose::Demand;
        let mut slot = value.member_slot(turn);
        match rule {
            Rule::Properties { names, patterns, rest } => {
                return self.next_property(run, names, schemas, patterns, *rest);
            }
            Rule::Items { rest } => return self.next_item(run, schemas, *rest),
            Rule::Contains { min, max } => {
                let enough = self.passed >= *min;
                if self.passed > *max {
                    return Ok(Turn::Fail("must have at most {} items that match \"contains\"", *max));
                } else if slot >= value.end && !enough {
                    return Ok(Turn::Fail("must have at least {} items that match \"contains\"", *min));
                } else if enough && *max == u32::MAX && self.evaluated.is_empty() {
                    return Ok(Turn::Done);
                }
                purpose = Purpose::Probe;
            }
            Rule::PatternProperties(pattern) => {
                if slot < value.end && !run.matches(*pattern, slot + 1)? {
                    return Ok(Turn::Skip);
                }
            }
            Rule::PropertyNames => (slot, purpose) = (slot + 1, Purpose::Name),
            Rule::Unevaluated => {
                if self.evaluated.get(turn as usize / 32).is_some_and(|word| word >> (turn % 32) & 1 == 1) {
                    return Ok(Turn::Skip);
                }
            }
            _ => return self.take_turn_in_place(run, applicator),
        }
        Ok(match schemas.first() {
            Some(&schema) if slot < value.end => {
                Turn::Try(schema, Value::at(&run.stack, slot, value.end), purpose)
            }
            _ => Turn::Done,
        })
    }

    /// Most members pass on their type alone. This and `next_item` go past those without a trial.
    #[inline(always)]
    fn next_property(
        &mut self,
        run: &mut Run,
        names: &JsValue,
        schemas: &[Id],
        patterns: &[usize],
        rest: Option<Id>,
    ) -> Bounded<Turn> {
        let (count, top, untracked) = (self.value.count(), self.value.end, self.evaluated.is_empty());
        // When only the verdict counts, there are two rounds, and plain members go first: a wrong tag then
        // rules out an alternative before it descends, which keeps recursive unions linear.
        while self.turn < count << u32::from(self.quiet) {
            run.budget.spend(1)?;
            let second_round = self.turn >= count;
            let index = if second_round { self.turn - count } else { self.turn };
            let slot = self.value.member_slot(index);
            let found = member_at(&run.stack, slot, names, index as i32);
            let member = Value { slot, kind: found as u32 & kind::ANY, first: top, end: top };
            if !self.quiet || member.is(kind::NESTED) == second_round {
                let position = (found >> 8) as usize;
                let schema = match rest {
                    _ if position < schemas.len() => Some(schemas[position]),
                    Some(_) if run.matches_any(patterns, slot + 1)? => None,
                    rest => rest,
                };
                if let Some(schema) = schema
                    && !(untracked && member.is(run.node(schema).settled))
                {
                    return Ok(Turn::Try(schema, member, Purpose::Demand));
                }
            }
            self.turn += 1;
        }
        Ok(Turn::Done)
    }

    #[inline(always)]
    fn next_item(&mut self, run: &mut Run, schemas: &[Id], rest: Option<Id>) -> Bounded<Turn> {
        while self.turn < self.value.count() {
            run.budget.spend(1)?;
            let position = self.turn as usize;
            let Some(schema) = (if position < schemas.len() { Some(schemas[position]) } else { rest }) else {
                break;
            };
            let item = Value::at(&run.stack, self.value.member_slot(self.turn), self.value.end);
            if !(self.evaluated.is_empty() && item.is(run.node(schema).settled)) {
                return Ok(Turn::Try(schema, item, Purpose::Demand));
            }
            self.turn += 1;
        }
        Ok(Turn::Done)
    }

    /// The keywords whose subschemas apply to the value itself.
    fn take_turn_in_place(&mut self, run: &mut Run, applicator: &Applicator) -> Bounded<Turn> {
        let Applicator { rule, schemas, .. } = applicator;
        let (value, turn, passed) = (self.value, self.turn, self.passed);
        let mut schema = schemas.get(turn as usize).copied();
        let mut purpose = Purpose::Demand;
        match rule {
            Rule::Any | Rule::One => {
                if turn == 0 {
                    // If the type leaves one alternative, its own issues say more than "none matches".
                    run.budget.spend(schemas.len() as u32 / 4)?;
                    let mut fitting = schemas.iter().filter(|&&id| value.is(run.node(id).kinds));
                    if let (Some(&only), None) = (fitting.next(), fitting.next()) {
                        (self.turn, self.passed) = (schemas.len() as u32, 1);
                        return Ok(Turn::Try(only, value, purpose));
                    }
                }
                let exclusive = matches!(rule, Rule::One);
                if schema.is_none() && passed == 0 {
                    return Ok(Turn::Fail("must match one of its {} alternatives", schemas.len() as u32));
                } else if exclusive && passed > 1 {
                    return Ok(Turn::Fail(
                        "must match only one of its {} alternatives",
                        schemas.len() as u32,
                    ));
                } else if !exclusive && passed > 0 && self.evaluated.is_empty() {
                    return Ok(Turn::Done);
                }
                purpose = Purpose::Probe;
            }
            Rule::Not if passed > 0 => return Ok(Turn::Fail("must not match the schema in \"not\"", 0)),
            Rule::Not => purpose = Purpose::Probe,
            Rule::If if turn == 0 => purpose = Purpose::Probe,
            Rule::If => schema = schemas.get(2 - passed as usize).copied().filter(|_| turn == 1),
            Rule::Dependent(name) if turn == 0 && missing_at(&run.stack, value.slot, 0, 0, name, 0) == 0 => {
                schema = None;
            }
            Rule::Dynamic(offers) if turn == 0 => {
                for &(_, resource) in &run.scope {
                    run.budget.spend(2)?;
                    if let Some(offered) = offers.at(resource as u32).number() {
                        schema = Some(offered as Id);
                        break;
                    }
                }
            }
            _ => {}
        }
        Ok(schema.map_or(Turn::Done, |schema| Turn::Try(schema, value, purpose)))
    }
}
