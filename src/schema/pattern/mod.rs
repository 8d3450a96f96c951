//! `pattern`, in bounded time.
//!
//! A `RegExp` cannot be interrupted, and a server writes both it and the text. So the engine only checks the
//! syntax and says which characters a class holds. The structure becomes a program, which is run along all
//! of its paths at once and never backtracks.

mod automaton;
mod parse;

use super::budget::{Bounded, Budget, Limit};
use super::compile::{malformed, too_large};
use super::walk::length_at;
use crate::js::strings::{Strings, regexp};
use crate::js::{JsValue, Json, Result, ToJs};
use crate::{array, object};
use automaton::{Matcher, States};
use std::cell::Cell;

/// The length of all the different patterns of one schema.
const MAX_SOURCE: f64 = 100_000.0;

/// An instruction. Offsets are relative, so that a repeated part can be copied.
#[derive(Clone, Copy)]
enum Op {
    Literal(u32),
    /// One character that this entry of `atoms` matches.
    Class(u32),
    /// `\b` or `\B`, as an entry of `atoms`.
    Boundary(u32),
    AnyCharacter,
    Start,
    End,
    /// Goes on both with the next instruction and at the offset.
    Fork(i32),
    Jump(i32),
    /// The body follows and ends in `Match`; the offset leads past it.
    Look {
        behind: bool,
        negated: bool,
        offset: i32,
    },
    Match,
}

struct Pattern {
    native: JsValue,
    unicode: bool,
    /// Where its instructions are in the program.
    start: usize,
    end: usize,
    /// The program is right for texts shorter than this: for none if there is a backreference, and up to the
    /// count of a repetition that was too long to spell out.
    exact_below: u32,
}

/// The patterns of one schema.
pub struct Patterns {
    patterns: Vec<Pattern>,
    by_source: JsValue,
    source_length: f64,
    program: Vec<Op>,
    /// An array of sticky `RegExp`s.
    atoms: JsValue,
    states: Cell<Option<Box<States>>>,
}

impl Patterns {
    pub fn new() -> Self {
        let (by_source, atoms) = (object! {}, array![]);
        Self {
            patterns: Vec::new(),
            by_source,
            source_length: 0.0,
            program: Vec::new(),
            atoms,
            states: Cell::default(),
        }
    }

    pub fn add(&mut self, source: &JsValue) -> Result<usize> {
        if let Some(known) = self.by_source.get_key(source).number() {
            return Ok(known as usize);
        }
        self.source_length += source.length();
        if self.source_length > MAX_SOURCE {
            return Err(too_large());
        }
        // Patterns such as `[\w-.]` and `\_` are common, and valid only without the flag.
        let native = regexp(source, "u").or(&regexp(source, ""));
        if !native.is_present() {
            return Err(malformed("pattern", source));
        }
        let (unicode, start) = (native.get("unicode").is_true(), self.program.len());
        let exact_below =
            parse::parse(source, unicode, &mut self.program, &self.atoms).ok_or_else(too_large)?;
        self.by_source.set_key(source, &self.patterns.len().to_js());
        self.patterns.push(Pattern {
            native,
            unicode,
            start,
            end: self.program.len(),
            exact_below,
        });
        Ok(self.patterns.len() - 1)
    }

    /// Whether the pattern occurs in the string in `slot`.
    pub fn test(
        &self,
        pattern: usize,
        stack: &JsValue,
        slot: i32,
        budget: &mut Budget,
    ) -> Bounded<bool> {
        let pattern = &self.patterns[pattern];
        if pattern.exact_below != u32::MAX {
            let length = length_at(stack, slot, 0.0);
            if length >= pattern.exact_below {
                budget.spend_many(self.backtracking_steps(pattern, f64::from(length)))?;
                let verdict = pattern.native.ask("test", array![stack.at(slot as u32)]);
                return verdict.as_bool().ok_or(Limit::Work);
            }
        }
        let mut states = self
            .states
            .take()
            .unwrap_or_else(|| Box::new(States::new(self.program.len())));
        let mut matcher = Matcher {
            patterns: self,
            states: &mut states,
            stack,
            slot,
            unicode: pattern.unicode,
            budget,
        };
        let verdict = matcher.run(pattern.start, 0, None);
        self.states.set(Some(states));
        verdict
    }

    /// An upper bound on what the engine would do: each choice doubles the paths, each loop multiplies them by
    /// the length, and a choice inside a loop doubles them for each character.
    fn backtracking_steps(&self, pattern: &Pattern, length: f64) -> f64 {
        let program = self
            .program
            .get(pattern.start..pattern.end)
            .unwrap_or_default();
        // A backreference may compare the whole text.
        let compared = if pattern.exact_below == 0 {
            length
        } else {
            0.0
        };
        let mut steps = program.len() as f64 + compared;
        for (index, op) in program.iter().enumerate() {
            match *op {
                Op::Fork(_) => steps *= 2.0,
                Op::Jump(offset) if offset < 0 => {
                    steps *= (length + 1.0) / 2.0;
                    let body = program.get(index.wrapping_add_signed(offset as isize) + 1..index);
                    let choices = body
                        .unwrap_or_default()
                        .iter()
                        .filter(|op| matches!(op, Op::Fork(_)))
                        .count();
                    for _ in 0..(choices as f64 * (length + 1.0)).min(64.0) as u32 {
                        steps *= 2.0;
                    }
                }
                _ => {}
            }
        }
        // The engine takes about 16 of its steps in one of ours.
        20.0 + steps / 16.0
    }
}
