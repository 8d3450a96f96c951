//! `anyOf` and `oneOf`. A value is tried only against the alternatives that its tag leaves, so a union of a
//! thousand costs about what a union of two does.

use super::frame::{FramePurpose, SchemaFrame, TurnOutcome};
use super::state::Check;
use crate::js::Payload;
use crate::schema::kind::Kinds;
use crate::schema::limit::Bounded;
use crate::schema::node::{Application, Condition, NodeId};
use crate::schema::walk::{self, Tags};
use std::cell::OnceCell;

/// How many subschemas deep a tag is looked for, through `$ref`, `allOf` and one `properties`.
const TAG_DEPTH: u32 = 5;

impl SchemaFrame<'_> {
    #[inline(always)]
    pub fn next_alternative(
        &mut self,
        check: &mut Check,
        alternatives: &[NodeId],
        exclusive: bool,
        tags: &OnceCell<Tags>,
    ) -> Bounded<TurnOutcome> {
        let count = alternatives.len() as u32;
        if exclusive && self.passed > 1 {
            return Ok(TurnOutcome::Fail(
                "must match only one of its {} alternatives",
                count,
            ));
        } else if self.passed > 0 && (self.turn >= count || !exclusive && !self.tracked) {
            return Ok(TurnOutcome::Done);
        }
        // If the type leaves one alternative, its own issues say more than "none matches".
        if self.turn == 0
            && let Some(only) = check.only_alternative(alternatives, self.value.kind)?
        {
            (self.turn, self.passed) = (count, 1);
            return Ok(TurnOutcome::Try(only, self.value, FramePurpose::Demand));
        }
        let tags = check.tags(alternatives, tags)?;
        self.turn = walk::next_alternative(&check.stack, self.value.slot, tags, self.turn);
        Ok(match alternatives.get(self.turn as usize) {
            Some(&alternative) => TurnOutcome::Try(alternative, self.value, FramePurpose::Probe),
            None if self.passed > 0 => TurnOutcome::Done,
            None => TurnOutcome::Fail("must match one of its {} alternatives", count),
        })
    }
}

impl Check<'_> {
    #[inline(always)]
    pub fn only_alternative(
        &mut self,
        alternatives: &[NodeId],
        kind: Kinds,
    ) -> Bounded<Option<NodeId>> {
        let mut only = None;
        for &alternative in alternatives {
            if self.node(alternative).kinds & kind != 0 && only.replace(alternative).is_some() {
                return Ok(None);
            }
            self.budget.spend(1)?;
        }
        Ok(only)
    }

    fn tags<'t>(
        &mut self,
        alternatives: &[NodeId],
        known: &'t OnceCell<Tags>,
    ) -> Bounded<&'t Tags> {
        if let Some(tags) = known.get() {
            return Ok(tags);
        }
        let tags = walk::new_tags();
        for (position, &alternative) in alternatives.iter().enumerate().rev() {
            self.gather_tags(&tags, position, alternative, &Payload::default(), TAG_DEPTH)?;
        }
        Ok(known.get_or_init(|| tags))
    }

    /// Adds what `node` demands of the property `key`, or of the value itself if there is no key.
    fn gather_tags(
        &mut self,
        tags: &Tags,
        alternative: usize,
        node: NodeId,
        key: &Payload,
        depth: u32,
    ) -> Bounded<()> {
        let node = self.node(node);
        self.budget.spend(2)?;
        for assertion in &node.assertions {
            if let Condition::Choice(choices) = &assertion.condition {
                self.budget
                    .spend(walk::add_tag(tags, alternative, key, choices))?;
            }
        }
        if depth == 0 {
            return Ok(());
        }
        for applicator in &node.applicators {
            for (position, &inner) in applicator.schemas.iter().enumerate() {
                let inner_key = match &applicator.application {
                    Application::All => key.clone(),
                    Application::Properties { names, .. } if key.is_undefined() => {
                        walk::name_at(names, position)
                    }
                    _ => break,
                };
                self.gather_tags(tags, alternative, inner, &inner_key, depth - 1)?;
            }
        }
        Ok(())
    }
}
