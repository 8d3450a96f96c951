//! The patterns of one schema, which share one program and one memory of states.

use super::automaton::{Matcher, States};
use super::engine::{EngineRegExp, Moves, StackedText, new_moves};
use super::parse::parse;
use super::program::{Op, backtracking_steps};
use super::tokenize::Tokenizer;
use crate::js::{JsString, Payload, Result, ToJs};
use crate::schema::budget::Budget;
use crate::schema::fault::{malformed, too_large};
use crate::schema::limit::{Bounded, Overrun};
use crate::schema::walk::length_at;
use std::cell::Cell;
use wasm_bindgen::JsCast;

/// The length of all the different patterns of one schema.
const MAX_SOURCE: u32 = 100_000;

struct Pattern {
    native: EngineRegExp,
    unicode: bool,
    /// Where its instructions are in the program.
    start: usize,
    end: usize,
    /// The program is right for texts shorter than this: for none if there is a backreference, and up to the
    /// count of a repetition that was too long to spell out.
    exact_below: u32,
}

pub struct Patterns {
    patterns: Vec<Pattern>,
    by_source: Payload,
    source_length: u32,
    program: Vec<Op>,
    /// An array of sticky `RegExp`s.
    atoms: Payload,
    learnt: Cell<Option<Box<(States, Moves)>>>,
}

impl Patterns {
    pub fn new() -> Self {
        Self {
            patterns: Vec::new(),
            by_source: Payload::object(),
            source_length: 0,
            program: Vec::new(),
            atoms: Payload::array(),
            learnt: Cell::default(),
        }
    }

    /// Gives the number of the pattern whose source is this string.
    pub fn add(&mut self, source: &Payload) -> Result<usize> {
        if let Some(known) = self.by_source.get_key(source).number() {
            return Ok(known as usize);
        }
        let text: &JsString = source.unchecked_ref();
        self.source_length += text.length();
        if self.source_length > MAX_SOURCE {
            return Err(too_large());
        }
        // Patterns such as `[\w-.]` and `\_` are common, and valid only without the flag.
        let with_flag = EngineRegExp::compile(source, "u");
        let unicode = with_flag.is_some();
        let Some(native) = with_flag.or_else(|| EngineRegExp::compile(source, "")) else {
            return Err(malformed("pattern", source));
        };
        let start = self.program.len();
        let mut tokens = Tokenizer::new(text, unicode, &self.atoms);
        let longest_exact = parse(&mut tokens, &mut self.program).ok_or_else(too_large)?;
        let exact_below = if tokens.needs_engine {
            0
        } else {
            longest_exact
        };
        let number = self.patterns.len();
        self.by_source.set_key(source, &number.to_js());
        self.patterns.push(Pattern {
            native,
            unicode,
            start,
            end: self.program.len(),
            exact_below,
        });
        Ok(number)
    }

    /// Whether the pattern occurs in the string in `slot`.
    pub fn test(
        &self,
        pattern: usize,
        stack: &Payload,
        slot: i32,
        budget: &mut Budget,
    ) -> Bounded<bool> {
        let pattern = self.patterns.get(pattern).ok_or(Overrun::Unreadable)?;
        if pattern.exact_below != u32::MAX {
            let length = length_at(stack, slot, 0.0);
            if length >= pattern.exact_below {
                budget.spend_many(self.engine_steps(pattern, length))?;
                let verdict = pattern.native.test(&stack.at(slot as u32));
                return verdict.map_err(|_| Overrun::Work);
            }
        }
        let fresh = || Box::new((States::new(self.program.len()), new_moves()));
        let mut learnt = self.learnt.take().unwrap_or_else(fresh);
        let (states, moves) = &mut *learnt;
        let scanner = StackedText {
            stack,
            slot,
            unicode: pattern.unicode,
            atoms: &self.atoms,
            moves,
            budget,
        };
        let verdict = Matcher {
            program: &self.program,
            states,
            scanner,
        }
        .run(pattern.start, 0, None);
        self.learnt.set(Some(learnt));
        verdict
    }

    fn engine_steps(&self, pattern: &Pattern, length: u32) -> f64 {
        let program = self
            .program
            .get(pattern.start..pattern.end)
            .unwrap_or_default();
        // The engine takes about 16 of its steps in one of ours.
        20.0 + backtracking_steps(program, f64::from(length), pattern.exact_below == 0) / 16.0
    }
}
