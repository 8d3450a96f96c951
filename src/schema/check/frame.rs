//! A subschema in progress: which keyword it has reached, and what its trials have shown.

use crate::schema::node::{Applicator, NodeId, OUTERMOST};
use crate::schema::walk::Subject;

#[derive(Clone, Copy)]
pub struct SchemaFrame<'a> {
    /// The current one, and those still to come.
    pub applicators: &'a [Applicator],
    pub resource: NodeId,
    pub value: Subject,
    /// Only the verdict is wanted, so the first failure ends the frame and none is reported.
    pub quiet: bool,
    pub valid: bool,
    pub turn: u32,
    /// How many of the current applicator's probes passed.
    pub passed: u32,
    /// What the trial under way is for.
    pub purpose: FramePurpose,
    /// Whether an `unevaluated*` keyword will ask which members were evaluated.
    pub tracked: bool,
    /// Where its words start in `Check::evaluated`, if it is tracked.
    pub marks: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FramePurpose {
    /// The frame fails with it.
    Demand,
    /// Its verdict is only counted.
    Probe,
    /// A demand on the name of a property.
    Name,
}

pub enum TurnOutcome {
    /// Hold a value against a subschema.
    Try(NodeId, Subject, FramePurpose),
    Skip,
    Done,
    /// The keyword fails with this message, which may mention the count.
    Fail(&'static str, u32),
}

impl<'a> SchemaFrame<'a> {
    #[inline(always)]
    pub fn new(applicators: &'a [Applicator], value: Subject) -> Self {
        let (quiet, valid, purpose, tracked) = (false, true, FramePurpose::Demand, false);
        Self {
            applicators,
            resource: OUTERMOST,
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
}
