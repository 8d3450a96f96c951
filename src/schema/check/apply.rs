//! The keywords that have subschemas. Each is a series of turns, and a turn holds at most one trial.

use super::frame::{FramePurpose, SchemaFrame, TurnOutcome};
use super::state::Check;
use crate::schema::kind;
use crate::schema::limit::Bounded;
use crate::schema::node::{Application, Applicator, NodeId};
use crate::schema::walk::{self, PropertyNames, Subject, missing_at};

impl SchemaFrame<'_> {
    #[inline(always)]
    pub fn take_turn(
        &mut self,
        check: &mut Check,
        applicator: &Applicator,
    ) -> Bounded<TurnOutcome> {
        let schemas = &applicator.schemas;
        let (value, turn) = (self.value, self.turn);
        let mut purpose = FramePurpose::Demand;
        let mut slot = value.member_slot(turn);
        match &applicator.application {
            Application::Properties {
                names,
                patterns,
                rest,
            } => {
                return self.next_property(check, names, schemas, patterns, *rest);
            }
            Application::Items { rest } => return self.next_item(check, schemas, *rest),
            Application::Contains { min, max } => {
                let enough = self.passed >= *min;
                if self.passed > *max {
                    return Ok(TurnOutcome::Fail(
                        "must have at most {} items that match \"contains\"",
                        *max,
                    ));
                } else if slot >= value.end && !enough {
                    return Ok(TurnOutcome::Fail(
                        "must have at least {} items that match \"contains\"",
                        *min,
                    ));
                } else if enough && *max == u32::MAX && !self.tracked {
                    return Ok(TurnOutcome::Done);
                }
                purpose = FramePurpose::Probe;
            }
            Application::PatternProperties(pattern) => {
                if slot < value.end && !check.matches(*pattern, slot + 1)? {
                    return Ok(TurnOutcome::Skip);
                }
            }
            Application::PropertyNames => (slot, purpose) = (slot + 1, FramePurpose::Name),
            Application::Unevaluated => {
                if check.was_evaluated(self.marks, turn) {
                    return Ok(TurnOutcome::Skip);
                }
            }
            _ => return self.take_turn_in_place(check, applicator),
        }
        Ok(match schemas.first() {
            Some(&schema) if slot < value.end => {
                TurnOutcome::Try(schema, Subject::at(&check.stack, slot, value.end), purpose)
            }
            _ => TurnOutcome::Done,
        })
    }

    /// Most members pass on their type alone. This and `next_item` go past those without a trial.
    #[inline(always)]
    fn next_property(
        &mut self,
        check: &mut Check,
        names: &PropertyNames,
        schemas: &[NodeId],
        patterns: &[usize],
        rest: Option<NodeId>,
    ) -> Bounded<TurnOutcome> {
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
            let (slot, end) = (self.value.member_slot(index), self.value.end);
            let passed = match self.tracked {
                true => 0,
                false => walk::settled_properties(&check.stack, slot, end, names, index),
            };
            self.turn += passed;
            check.budget.spend(1 + passed)?;
            if index + passed == count {
                continue;
            }
            let member = Subject::at(&check.stack, self.value.member_slot(index + passed), end);
            if !self.quiet || member.is(kind::NESTED) == second_round {
                let position = walk::position_at(&check.stack, member.slot, names, index + passed);
                let schema = match (schemas.get(position), rest) {
                    (Some(&named), _) => Some(named),
                    (None, Some(_)) if check.matches_any(patterns, member.slot + 1)? => None,
                    (None, rest) => rest,
                };
                if let Some(schema) = schema
                    && (self.tracked || !member.is(check.node(schema).settled))
                {
                    return Ok(TurnOutcome::Try(schema, member, FramePurpose::Demand));
                }
            }
            self.turn += 1;
        }
        Ok(TurnOutcome::Done)
    }

    #[inline(always)]
    fn next_item(
        &mut self,
        check: &mut Check,
        schemas: &[NodeId],
        rest: Option<NodeId>,
    ) -> Bounded<TurnOutcome> {
        let (leading, end) = (schemas.get(self.turn as usize).copied(), self.value.end);
        let Some(schema) = leading.or(rest) else {
            return Ok(TurnOutcome::Done);
        };
        let settled = check.node(schema).settled;
        if leading.is_none() && !self.tracked && settled != 0 {
            let slot = self.value.member_slot(self.turn);
            let passed = walk::settled_items(&check.stack, slot, end, settled);
            self.turn += passed;
            check.budget.spend(passed)?;
        }
        if self.turn >= self.value.count() {
            return Ok(TurnOutcome::Done);
        }
        check.budget.spend(1)?;
        let item = Subject::at(&check.stack, self.value.member_slot(self.turn), end);
        Ok(TurnOutcome::Try(schema, item, FramePurpose::Demand))
    }

    /// The keywords whose subschemas apply to the value itself.
    #[inline(always)]
    fn take_turn_in_place(
        &mut self,
        check: &mut Check,
        applicator: &Applicator,
    ) -> Bounded<TurnOutcome> {
        let schemas = &applicator.schemas;
        let (value, turn, passed) = (self.value, self.turn, self.passed);
        let mut schema = schemas.get(turn as usize).copied();
        let mut purpose = FramePurpose::Demand;
        match &applicator.application {
            Application::Union { exclusive, tags } => {
                return self.next_alternative(check, schemas, *exclusive, tags);
            }
            Application::Not if passed > 0 => {
                return Ok(TurnOutcome::Fail("must not match the schema in \"not\"", 0));
            }
            Application::Not => purpose = FramePurpose::Probe,
            Application::If if turn == 0 => purpose = FramePurpose::Probe,
            Application::If => {
                schema = schemas
                    .get(2 - passed as usize)
                    .copied()
                    .filter(|_| turn == 1)
            }
            Application::Dependent(name)
                if turn == 0 && missing_at(&check.stack, value.slot, 0, 0, name, 0) == 0 =>
            {
                schema = None;
            }
            Application::Dynamic(offers) if turn == 0 => {
                for &SchemaFrame { resource, .. } in check.frames.iter().take(check.depth + 1) {
                    check.budget.spend(2)?;
                    if let Some(offered) = offers.at(resource as u32).number() {
                        schema = Some(offered as NodeId);
                        break;
                    }
                }
            }
            _ => {}
        }
        Ok(schema.map_or(TurnOutcome::Done, |schema| {
            TurnOutcome::Try(schema, value, purpose)
        }))
    }
}
