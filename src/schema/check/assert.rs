//! Runs the keywords that need no subschema.

use super::state::Check;
use crate::schema::fault::quote;
use crate::schema::kind;
use crate::schema::limit::Bounded;
use crate::schema::node::{Assertion, Condition, Sides};
use crate::schema::walk::{
    Subject, chosen_at, length_at, missing_at, number_at, remainder, unique_at,
};

impl Check<'_> {
    pub fn assert_all(
        &mut self,
        assertions: &[Assertion],
        value: &Subject,
        quiet: bool,
    ) -> Bounded<bool> {
        let mut valid = true;
        for assertion in assertions {
            if value.is(assertion.kinds) && !self.holds(assertion, value)? {
                if quiet {
                    return Ok(false);
                }
                valid = false;
                self.explain(assertion, value)?;
            }
        }
        Ok(valid)
    }

    #[inline(always)]
    fn holds(&mut self, assertion: &Assertion, value: &Subject) -> Bounded<bool> {
        let (stack, slot) = (&self.stack, value.slot);
        let (holds, steps) = match &assertion.condition {
            Condition::Bound { limit, allowed } => {
                let (measure, steps) = match assertion.kinds {
                    kind::NUMBER => (number_at(stack, slot), 1),
                    kind::STRING => {
                        let length = length_at(stack, slot, *limit);
                        (f64::from(length), 1 + length / 4)
                    }
                    _ => (f64::from(value.count()), 1),
                };
                let holds = match allowed {
                    Sides::AtLeast => measure >= *limit,
                    Sides::Above => measure > *limit,
                    Sides::AtMost => measure <= *limit,
                    Sides::Below => measure < *limit,
                };
                (holds, steps)
            }
            Condition::MultipleOf(divisor) => (is_multiple(number_at(stack, slot), *divisor), 2),
            Condition::Required { count } => {
                let missing =
                    missing_at(stack, slot, value.first, value.end, &assertion.operand, 0);
                (missing < 0, count + value.count() / 4)
            }
            Condition::Choice(choices) => return self.compared(chosen_at(stack, slot, choices)),
            Condition::Unique => return self.compared(unique_at(stack, slot)),
            Condition::Pattern(pattern) => return self.matches(*pattern, slot),
            Condition::Format(format) => (
                format.accepts(&stack.at(slot as u32)),
                200 + length_at(stack, slot, 0.0),
            ),
        };
        self.budget.spend(steps)?;
        Ok(holds)
    }

    pub fn matches(&mut self, pattern: usize, slot: i32) -> Bounded<bool> {
        self.patterns
            .test(pattern, &self.stack, slot, &mut self.budget)
    }

    pub fn matches_any(&mut self, patterns: &[usize], slot: i32) -> Bounded<bool> {
        for &pattern in patterns {
            if self.matches(pattern, slot)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn compared(&mut self, signed_steps: f64) -> Bounded<bool> {
        self.budget.spend_many(signed_steps.abs())?;
        Ok(signed_steps > 0.0)
    }

    #[inline(never)]
    fn explain(&mut self, assertion: &Assertion, value: &Subject) -> Bounded<()> {
        let Assertion {
            condition,
            message,
            operand,
            ..
        } = assertion;
        if !matches!(condition, Condition::Required { .. }) {
            let quoted = assertion.quoted.get_or_init(|| quote(operand));
            return self.report(value.slot, message, quoted);
        }
        let mut next = 0;
        while !self.has_enough_issues()
            && let missing @ 0.. = missing_at(&self.stack, value.slot, 0, 0, operand, next)
        {
            self.report(value.slot, message, &quote(&operand.at(missing as u32)))?;
            next = missing + 1;
        }
        Ok(())
    }
}

/// The schema means decimals: 19.99 is a multiple of 0.01, though their nearest doubles leave a remainder.
fn is_multiple(number: f64, divisor: f64) -> bool {
    let quotient = number / divisor;
    let error = (quotient - quotient.round_ties_even()).abs();
    divisor != divisor.trunc() && quotient != 0.0 && error <= quotient.abs() * 2.0 * f64::EPSILON
        || remainder(number, divisor) == 0.0
}
