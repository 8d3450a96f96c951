//! Holding a value against one subschema, and taking the verdict.
//!
//! All of this is inlined into the loop in `mod.rs`, so that the current frame lives in registers. At the
//! crate's optimisation level a frame in memory is moved with `memory.copy`, which costs more than a trial.

use super::frame::{FramePurpose, SchemaFrame, TurnOutcome};
use super::state::Check;
use crate::js::{JsValue, ToJs};
use crate::schema::kind::{self, Kinds};
use crate::schema::limit::{Bounded, Overrun};
use crate::schema::node::{Application, NodeId};
use crate::schema::walk::{Subject, open_at};

enum Progress {
    Decided {
        valid: bool,
    },
    /// The assertions are done, and the applicators need a frame.
    Pending {
        valid: bool,
    },
}

impl<'a> SchemaFrame<'a> {
    /// Goes on until a trial needs a frame of its own, which is returned, or to the verdict.
    #[inline(always)]
    pub fn advance(&mut self, check: &mut Check<'a>) -> Bounded<Option<Self>> {
        while let [applicator, later @ ..] = self.applicators
            && (self.valid || !self.quiet)
        {
            check.budget.spend(1)?;
            let turn = if self.value.is(applicator.kinds) {
                self.take_turn(check, applicator)?
            } else {
                TurnOutcome::Done
            };
            self.turn += 1;
            match turn {
                TurnOutcome::Try(schema, mut value, purpose) => {
                    let schema = check.skip_wrapper(schema, value.kind)?;
                    self.purpose = purpose;
                    let quiet =
                        self.quiet || purpose != FramePurpose::Demand || check.has_enough_issues();
                    match check.start(schema, &mut value, quiet)? {
                        Progress::Decided { valid } => self.record(check, value.slot, valid)?,
                        Progress::Pending { valid } => {
                            return Ok(Some(Self {
                                quiet,
                                valid,
                                ..self.child(check, schema, value)?
                            }));
                        }
                    }
                    continue;
                }
                TurnOutcome::Skip => continue,
                TurnOutcome::Done => {}
                TurnOutcome::Fail(message, count) => {
                    self.valid = false;
                    if !self.quiet {
                        check.report(self.value.slot, message, &count.to_js())?;
                    }
                }
            }
            (self.applicators, self.turn, self.passed) = (later, 0, 0);
        }
        Ok(None)
    }

    #[inline(always)]
    fn child(&self, check: &mut Check<'a>, schema: NodeId, value: Subject) -> Bounded<Self> {
        let node = check.node(schema);
        let last = node.applicators.last().map(|last| &last.application);
        let is_asked = matches!(last, Some(Application::Unevaluated));
        let tracked = is_asked || self.tracked && value.slot == self.value.slot;
        let marks = check.evaluated.len();
        if tracked {
            check.budget.spend(value.count())?;
            check
                .evaluated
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
    pub fn resume(&mut self, check: &mut Check, child: Self) -> Bounded<()> {
        if child.tracked {
            // A failed demand counts too, so that its members are not reported a second time as unevaluated.
            let counts = child.valid || self.purpose == FramePurpose::Demand;
            if self.tracked && counts && child.value.slot == self.value.slot {
                for word in self.marks..child.marks {
                    let members = check.evaluated.get(word + child.marks - self.marks);
                    check.mark_evaluated(word, members.copied().unwrap_or(0));
                }
            }
            check.evaluated.truncate(child.marks);
        }
        self.record(check, child.value.slot, child.valid)
    }

    #[inline(always)]
    fn record(&mut self, check: &mut Check, slot: i32, valid: bool) -> Bounded<()> {
        match self.purpose {
            FramePurpose::Demand => self.valid &= valid,
            FramePurpose::Probe if valid => self.passed += 1,
            FramePurpose::Probe => return Ok(()),
            FramePurpose::Name => {
                self.valid &= valid;
                let silent = valid || self.quiet;
                return if silent {
                    Ok(())
                } else {
                    check.report(
                        slot - 1,
                        "is not an allowed property name",
                        &JsValue::UNDEFINED,
                    )
                };
            }
        }
        if self.tracked && slot != self.value.slot {
            let member = (slot - self.value.first) as usize / 2;
            check.mark_evaluated(self.marks + member / 32, 1 << (member % 32));
        }
        Ok(())
    }
}

impl Check<'_> {
    /// A bare `$ref`, or a union of which one alternative fits the type, needs no frame of its own.
    #[inline(always)]
    fn skip_wrapper(&mut self, schema: NodeId, kind: Kinds) -> Bounded<NodeId> {
        let node = self.node(schema);
        match node.applicators.first() {
            Some(only) if node.wrapped_kinds & kind != 0 => Ok(self
                .only_alternative(&only.schemas, kind)?
                .unwrap_or(schema)),
            _ => Ok(schema),
        }
    }

    /// Does all of a trial that needs no subschema, which for most values is all of it.
    #[inline(always)]
    fn start(&mut self, schema: NodeId, value: &mut Subject, quiet: bool) -> Bounded<Progress> {
        let node = self.node(schema);
        if value.is(node.settled) {
            return Ok(Progress::Decided { valid: true });
        }
        if !value.is(node.kinds) {
            if !quiet {
                self.report_type(value.slot, node.kinds)?;
            }
            return Ok(Progress::Decided { valid: false });
        }
        if value.is(kind::NESTED) && value.end == value.first {
            value.end = open_at(&self.stack, value.slot, value.first);
            if value.end == 0 {
                return Err(Overrun::Unreadable);
            }
            // Engines keep a large object as a hash table, and listing that is slow.
            let steps_each = if value.is(kind::OBJECT) && value.count() > 127 {
                8
            } else {
                1
            };
            self.budget.spend(1 + value.count() * steps_each)?;
        }
        let valid =
            node.assertions.is_empty() || self.assert_all(&node.assertions, &{ *value }, quiet)?;
        let decided = node.applicators.is_empty() || quiet && !valid;
        Ok(if decided {
            Progress::Decided { valid }
        } else {
            Progress::Pending { valid }
        })
    }
}
