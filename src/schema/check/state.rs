//! One check of a value: the subschemas in progress, and the issues found.

use super::frame::SchemaFrame;
use crate::js::{JsValue, Payload, array, object, text};
use crate::schema::budget::Budget;
use crate::schema::kind::{self, Kinds};
use crate::schema::limit::Bounded;
use crate::schema::node::{Graph, Node, NodeId};
use crate::schema::pattern::Patterns;
use crate::schema::walk::pointer_token;

const MAX_ISSUES: u32 = 100;

pub struct Check<'a> {
    nodes: &'a [Node],
    pub patterns: &'a Patterns,
    /// See `walk.js`.
    pub stack: Payload,
    pub budget: Budget<'a>,
    /// Outermost first, up to `depth`. The last of those is a copy from when that frame began.
    pub frames: Vec<SchemaFrame<'a>>,
    pub depth: usize,
    /// For each tracked frame, a bit for each member that some keyword has evaluated.
    pub evaluated: Vec<u32>,
    pub issues: Payload,
    issue_count: u32,
}

impl<'a> Check<'a> {
    #[inline(always)]
    pub fn new(graph: &'a Graph, value: &'a Payload) -> Self {
        Self {
            nodes: &graph.nodes,
            patterns: &graph.patterns,
            stack: array![*value, ""],
            budget: Budget::new(value),
            frames: Vec::new(),
            depth: 0,
            evaluated: Vec::new(),
            issues: array![],
            issue_count: 0,
        }
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &'a Node {
        Node::among(self.nodes, id)
    }

    #[inline(always)]
    pub fn has_enough_issues(&self) -> bool {
        self.issue_count == MAX_ISSUES
    }

    /// `marks` is where a frame's words start.
    #[inline(always)]
    pub fn was_evaluated(&self, marks: usize, member: u32) -> bool {
        let word = self.evaluated.get(marks + member as usize / 32);
        word.is_some_and(|word| word >> (member % 32) & 1 == 1)
    }

    #[inline(always)]
    pub fn mark_evaluated(&mut self, word: usize, members: u32) {
        if let Some(word) = self.evaluated.get_mut(word) {
            *word |= members;
        }
    }

    pub fn report_type(&mut self, slot: i32, kinds: Kinds) -> Bounded<()> {
        if kinds == 0 {
            return self.report(slot, "is not allowed", &JsValue::UNDEFINED);
        }
        let names = JsValue::from_str(&kind::names(kinds).join(" or "));
        self.report(slot, "must be of type {}", &names)
    }

    /// Adds an issue about the value in `slot`: that of the innermost frame, or one of its members.
    pub fn report(&mut self, slot: i32, message: &'static str, operand: &JsValue) -> Bounded<()> {
        if self.has_enough_issues() {
            return Ok(());
        }
        let (mut path, mut outer) = (text!(""), 0);
        for depth in 1..self.depth + 2 {
            let frame = self.frames.get(depth).filter(|_| depth <= self.depth);
            let slot = frame.map_or(slot, |frame| frame.value.slot);
            if slot != outer {
                let token = pointer_token(&self.stack.at(slot as u32 + 1));
                self.budget.spend_many(f64::from(token.length()))?;
                path = text!("{}/{}", path, token);
                outer = slot;
            }
        }
        self.issue_count += 1;
        let issue = object! { "path" => path, "message" => text!(message, *operand) };
        self.issues.push(&issue);
        Ok(())
    }
}
