//! One check of a value: the stack of subschemas in progress, and the issues found.

use super::Schema;
use super::budget::{Bounded, Budget, Limit};
use super::frame::Frame;
use super::keywords::TYPES;
use super::node::{Id, Node};
use super::walk::{Value, kind, open_at};
use crate::js::strings::{Strings, replace_all};
use crate::js::{self, JsValue, Json};
use crate::{array, object, text};

const MAX_ISSUES: u32 = 100;
/// Lets each level of a message that nests 512 deep pass through 16 subschemas.
const MAX_FRAMES: usize = 8192;

pub struct Run<'a> {
    pub schema: &'a Schema,
    nodes: &'a [Node],
    /// See [`super::walk`].
    pub stack: JsValue,
    pub budget: Budget<'a>,
    /// Outermost first, up to `depth`. The last of those is a copy from when that frame began.
    pub frames: Vec<Frame<'a>>,
    pub depth: usize,
    /// For each tracked frame, a bit for each member that some keyword has evaluated.
    pub evaluated: Vec<u32>,
    issues: JsValue,
    issue_count: u32,
}

pub enum Outcome {
    Decided {
        valid: bool,
    },
    /// The assertions are done, and the applicators need a frame.
    Pending {
        valid: bool,
    },
}

pub fn validate(schema: &Schema, value: &JsValue) -> Bounded<JsValue> {
    let stack = array![value, ""];
    let root = Frame::new(&schema.root, Value::at(&stack, 0, 2));
    let mut run = Run {
        schema,
        nodes: &schema.nodes,
        stack,
        budget: Budget::new(value),
        frames: Vec::new(),
        depth: 0,
        evaluated: Vec::new(),
        issues: array![],
        issue_count: 0,
    };
    let mut frame = root;
    loop {
        if let Some(child) = frame.advance(&mut run)? {
            if run.depth + 1 >= run.frames.len() {
                if run.frames.len() >= MAX_FRAMES {
                    return Err(Limit::Depth);
                }
                run.frames.resize(run.frames.len() + 16, root);
            }
            run.frames[run.depth] = frame;
            run.depth += 1;
            run.frames[run.depth] = child;
            frame = child;
        } else if run.depth > 0 {
            let child = frame;
            run.depth -= 1;
            frame = run.frames[run.depth];
            frame.resume(&mut run, child)?;
        } else {
            return Ok(run.issues);
        }
    }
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
    pub fn start(&mut self, schema: Id, value: &mut Value, quiet: bool) -> Bounded<Outcome> {
        let node = self.node(schema);
        if value.is(node.settled) {
            return Ok(Outcome::Decided { valid: true });
        }
        if !value.is(node.kinds) {
            if !quiet {
                self.report_type(value.slot, node.kinds)?;
            }
            return Ok(Outcome::Decided { valid: false });
        }
        if value.is(kind::NESTED) && value.end == value.first {
            value.end = open_at(&self.stack, value.slot, value.first);
            if value.end == 0 {
                return Err(Limit::Unreadable);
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
            Outcome::Decided { valid }
        } else {
            Outcome::Pending { valid }
        })
    }

    fn report_type(&mut self, slot: i32, mut kinds: u32) -> Bounded<()> {
        if kinds == 0 {
            return self.report(slot, "is not allowed", &JsValue::UNDEFINED);
        }
        let names = array![];
        for (name, bits) in &TYPES {
            if kinds & bits == *bits {
                kinds &= !bits;
                names.push(crate::js::untyped::literal(name));
            }
        }
        self.report(slot, "must be of type {}", &names.joined(" or "))
    }

    /// Adds an issue about the value in `slot`: that of the innermost frame, or one of its members.
    pub fn report(&mut self, slot: i32, message: &'static str, operand: &JsValue) -> Bounded<()> {
        if self.has_enough_issues() {
            return Ok(());
        }
        let (mut path, mut outer) = (text!(""), 0);
        for depth in 1..self.depth + 2 {
            let slot = if depth > self.depth {
                slot
            } else {
                self.frames[depth].value.slot
            };
            if slot != outer {
                let key = text!("{}", self.stack.at(slot as u32 + 1));
                self.budget.spend_many(key.length())?;
                path = text!(
                    "{}/{}",
                    path,
                    replace_all(&replace_all(&key, "~", "~0"), "/", "~1")
                );
                outer = slot;
            }
        }
        self.issue_count += 1;
        self.issues
            .push(&object! { "path" => path, "message" => js::fill(message, js::array![operand]) });
        Ok(())
    }
}
