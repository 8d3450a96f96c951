//! One check of a value: the stack of subschemas in progress, and the issues found.

use super::Schema;
use super::apply::Frame;
use super::budget::{Bounded, Budget, Limit};
use super::keywords::TYPES;
use super::node::{Id, Node};
use super::walk::{Value, kind, open_at};
use crate::js::{self, JsValue, Json, ToJs, array};
use crate::{object, text};

const MAX_ISSUES: u32 = 100;
/// Lets each level of a message that nests 512 deep pass through 16 subschemas.
const MAX_FRAMES: usize = 8192;

pub struct Run<'a> {
    pub schema: &'a Schema,
    nodes: &'a [Node],
    /// See [`super::walk`].
    pub stack: JsValue,
    pub budget: Budget<'a>,
    /// The slot and the resource of each frame, outermost first.
    pub scope: Vec<(i32, Id)>,
    issues: JsValue,
    issue_count: u32,
}

/// A subschema to hold a value against.
pub struct Trial {
    pub schema: Id,
    pub value: Value,
    /// Only the verdict is wanted, so the first failure ends the trial and none is reported.
    pub quiet: bool,
}

pub enum Outcome {
    Passed,
    Failed,
    /// Its assertions are done, and its applicators need a frame.
    Pending {
        valid: bool,
    },
}

pub fn validate(schema: &Schema, value: &JsValue) -> Bounded<JsValue> {
    let (stack, issues) = (array(&[value, &""]), array(&[]));
    let mut root = Trial { schema: schema.root, value: Value::at(&stack, 0, 2), quiet: false };
    let mut run = Run {
        schema,
        nodes: &schema.nodes,
        stack,
        budget: Budget::new(value),
        scope: Vec::new(),
        issues,
        issue_count: 0,
    };
    let mut frames = Vec::new();
    if let Outcome::Pending { valid } = run.start(&mut root)? {
        frames.push(Frame::new(&mut run, &root, valid, false)?);
    }
    while let Some(frame) = frames.last_mut() {
        if let Some(child) = frame.advance(&mut run)? {
            if frames.len() == MAX_FRAMES {
                return Err(Limit::Depth);
            }
            frames.push(child);
        } else if let (Some(child), Some(parent)) = (frames.pop(), frames.last_mut()) {
            run.scope.pop();
            parent.resume(&mut run, &child)?;
        }
    }
    Ok(run.issues)
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub fn node(&self, id: Id) -> &'a Node {
        &self.nodes[id]
    }

    #[inline(always)]
    pub fn has_enough_issues(&self) -> bool {
        self.issue_count == MAX_ISSUES
    }

    /// Does all of a trial that needs no subschema, which for most values is all of it.
    #[inline(always)]
    pub fn start(&mut self, trial: &mut Trial) -> Bounded<Outcome> {
        let node = self.node(trial.schema);
        trial.quiet |= self.has_enough_issues();
        self.budget.spend(1)?;
        if !trial.value.is(node.kinds) {
            if !trial.quiet {
                self.report_type(trial.value.slot, node.kinds)?;
            }
            return Ok(Outcome::Failed);
        }
        if trial.value.is(node.settled) {
            return Ok(Outcome::Passed);
        }
        let value = &mut trial.value;
        if value.is(kind::NESTED) && value.end == value.first {
            value.end = open_at(&self.stack, value.slot, value.first);
            if value.end == 0 {
                return Err(Limit::Unreadable);
            }
            // Engines keep a large object as a hash table, and listing that is slow.
            let steps_each = if value.is(kind::OBJECT) && value.count() > 127 { 8 } else { 1 };
            self.budget.spend(1 + value.count() * steps_each)?;
        }
        let valid = node.assertions.is_empty() || self.assert_all(&node.assertions, value, trial.quiet)?;
        Ok(match (valid, node.applicators.is_empty()) {
            (true, true) => Outcome::Passed,
            (false, done) if done || trial.quiet => Outcome::Failed,
            _ => Outcome::Pending { valid },
        })
    }

    fn report_type(&mut self, slot: i32, mut kinds: u32) -> Bounded<()> {
        if kinds == 0 {
            return self.report(slot, "is not allowed", &"");
        }
        let names = array(&[]);
        for (name, bits) in &TYPES {
            if kinds & bits == *bits {
                kinds &= !bits;
                names.push(js::literal(name));
            }
        }
        self.report(slot, "must be of type {}", &names.ask("join", &[&" or "]))
    }

    /// Adds an issue about the value in `slot`: that of the innermost frame, or one of its members.
    pub fn report(&mut self, slot: i32, message: &'static str, operand: &dyn ToJs) -> Bounded<()> {
        if self.has_enough_issues() {
            return Ok(());
        }
        let (mut path, mut outer) = (text!(""), 0);
        for &(slot, _) in self.scope.iter().chain(&[(slot, 0)]) {
            if slot != outer {
                let key = text!("{}", self.stack.at(slot as u32 + 1));
                self.budget.spend_many(key.get("length").number().unwrap_or(0.0))?;
                path = text!(
                    "{}/{}",
                    path,
                    key.ask("replaceAll", &[&"~", &"~0"]).ask("replaceAll", &[&"/", &"~1"])
                );
                outer = slot;
            }
        }
        self.issue_count += 1;
        self.issues.push(&object! { "path" => path, "message" => js::fill(message, &[operand]) });
        Ok(())
    }
}
