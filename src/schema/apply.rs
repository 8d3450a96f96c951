//! The keywords that have subschemas. Each is a series of turns, and a turn holds at most one trial.

use super::budget::Bounded;
use super::frame::{Frame, Purpose, Turn};
use super::node::{Applicator, Id, Rule};
use super::run::Run;
use super::walk::{self, Value, kind, missing_at};
use crate::js::{JsValue, Json};

impl Frame<'_> {
    #[inline(always)]
    pub fn take_turn(&mut self, run: &mut Run, applicator: &Applicator) -> Bounded<Turn> {
        let Applicator { rule, schemas, .. } = applicator;
        let (value, turn) = (self.value, self.turn);
        let mut purpose = Purpose::Demand;
        let mut slot = value.member_slot(turn);
        match rule {
            Rule::Properties {
                names,
                patterns,
                rest,
            } => {
                return self.next_property(run, names, schemas, patterns, *rest);
            }
            Rule::Items { rest } => return self.next_item(run, schemas, *rest),
            Rule::Contains { min, max } => {
                let enough = self.passed >= *min;
                if self.passed > *max {
                    return Ok(Turn::Fail(
                        "must have at most {} items that match \"contains\"",
                        *max,
                    ));
                } else if slot >= value.end && !enough {
                    return Ok(Turn::Fail(
                        "must have at least {} items that match \"contains\"",
                        *min,
                    ));
                } else if enough && *max == u32::MAX && !self.tracked {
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
                if self.was_evaluated(run, turn) {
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
        let count = self.value.count();
        // When only the verdict counts, there are two rounds, and plain members go first: a wrong tag then
        // rules out an alternative before it descends, which keeps recursive unions linear.
        while self.turn < count << u32::from(self.quiet) {
            let second_round = self.turn >= count;
            let index = if second_round {
                self.turn - count
            } else {
                self.turn
            };
            let slot = self.value.member_slot(index);
            let last = if self.tracked {
                slot
            } else {
                self.value.reach(slot)
            };
            let found = walk::next_property(&run.stack, slot, last, names, index as i32);
            let (member, passed) = self.value.found_member(slot, found);
            self.turn += passed;
            run.budget.spend(1 + passed)?;
            if !self.quiet || member.is(kind::NESTED) == second_round {
                let position = (found >> 14) as usize;
                let schema = match rest {
                    _ if position < schemas.len() => Some(schemas[position]),
                    Some(_) if run.matches_any(patterns, member.slot + 1)? => None,
                    rest => rest,
                };
                if let Some(schema) = schema
                    && (self.tracked || !member.is(run.node(schema).settled))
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
            let position = self.turn as usize;
            let Some(schema) = (if position < schemas.len() {
                Some(schemas[position])
            } else {
                rest
            }) else {
                break;
            };
            let (slot, settled) = (self.value.member_slot(self.turn), run.node(schema).settled);
            let last = if self.tracked || position < schemas.len() {
                slot
            } else {
                self.value.reach(slot)
            };
            let (item, passed) = self.value.found_member(
                slot,
                walk::next_item(&run.stack, slot, last, settled as i32),
            );
            self.turn += passed;
            run.budget.spend(1 + passed)?;
            if self.tracked || !item.is(settled) {
                return Ok(Turn::Try(schema, item, Purpose::Demand));
            }
            self.turn += 1;
        }
        Ok(Turn::Done)
    }

    /// The keywords whose subschemas apply to the value itself.
    #[inline(always)]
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
                    return Ok(Turn::Fail(
                        "must match one of its {} alternatives",
                        schemas.len() as u32,
                    ));
                } else if exclusive && passed > 1 {
                    return Ok(Turn::Fail(
                        "must match only one of its {} alternatives",
                        schemas.len() as u32,
                    ));
                } else if !exclusive && passed > 0 && !self.tracked {
                    return Ok(Turn::Done);
                }
                purpose = Purpose::Probe;
            }
            Rule::Not if passed > 0 => {
                return Ok(Turn::Fail("must not match the schema in \"not\"", 0));
            }
            Rule::Not => purpose = Purpose::Probe,
            Rule::If if turn == 0 => purpose = Purpose::Probe,
            Rule::If => {
                schema = schemas
                    .get(2 - passed as usize)
                    .copied()
                    .filter(|_| turn == 1)
            }
            Rule::Dependent(name)
                if turn == 0 && missing_at(&run.stack, value.slot, 0, 0, name, 0) == 0 =>
            {
                schema = None;
            }
            Rule::Dynamic(offers) if turn == 0 => {
                for &Frame { resource, .. } in run.frames.iter().take(run.depth + 1) {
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
