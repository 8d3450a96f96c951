//! What patterns need of the JS engine: its `RegExp`, and a string that stays on the checker's stack.

use super::automaton::PatternInput;
use crate::js::{self, JsString, Payload};
use crate::schema::budget::Budget;
use crate::schema::limit::Bounded;
use wasm_bindgen::prelude::*;

/// `replay` in `scan.js` gives a position times this, plus a state.
const STATE_RANGE: u64 = 2048;

#[wasm_bindgen]
extern "C" {
    /// A `RegExp` whose source a server wrote.
    #[wasm_bindgen(js_name = RegExp)]
    pub type EngineRegExp;
    #[wasm_bindgen(catch, constructor, js_class = "RegExp")]
    fn new(source: &JsValue, flags: &JsString) -> Result<EngineRegExp, JsValue>;
    #[wasm_bindgen(catch, method)]
    pub fn test(this: &EngineRegExp, text: &Payload) -> Result<bool, JsValue>;
}

#[wasm_bindgen(module = "/src/schema/pattern/scan.js")]
extern "C" {
    /// The moves between states that have been worked out.
    pub type Moves;
    #[wasm_bindgen(js_name = newMoves)]
    pub fn new_moves() -> Moves;
    #[wasm_bindgen(js_name = codeAt)]
    pub fn code_at(stack: &Payload, slot: i32, index: i32, unicode: bool) -> u32;
    #[wasm_bindgen(js_name = matchesAt)]
    fn matches_at(stack: &Payload, slot: i32, index: i32, sticky: &Payload) -> bool;
    fn remember(moves: &Moves, state: usize, character: u32, next: usize);
    fn replay(
        stack: &Payload,
        slot: i32,
        index: i32,
        unicode: bool,
        moves: &Moves,
        state: usize,
    ) -> f64;
}

impl EngineRegExp {
    /// `None` if the source is not valid with these flags.
    pub fn compile(source: &JsValue, flags: &'static str) -> Option<Self> {
        Self::new(source, js::literal(flags)).ok()
    }
}

pub struct StackedText<'a, 'b> {
    pub stack: &'a Payload,
    pub slot: i32,
    pub unicode: bool,
    /// An array of sticky `RegExp`s.
    pub atoms: &'a Payload,
    pub moves: &'a mut Moves,
    pub budget: &'a mut Budget<'b>,
}

impl PatternInput for StackedText<'_, '_> {
    fn character(&self, position: i32) -> u32 {
        code_at(self.stack, self.slot, position, self.unicode)
    }

    fn matches_atom(&self, atom: u32, position: i32) -> bool {
        matches_at(self.stack, self.slot, position, &self.atoms.at(atom))
    }

    fn remember(&mut self, state: usize, character: u32, next: usize) {
        remember(self.moves, state, character, next);
    }

    fn forget_moves(&mut self) {
        *self.moves = new_moves();
    }

    #[inline(always)]
    fn replay(&self, position: i32, state: usize) -> (i32, usize) {
        let reached = replay(
            self.stack,
            self.slot,
            position,
            self.unicode,
            self.moves,
            state,
        ) as u64;
        (
            (reached / STATE_RANGE) as i32,
            (reached % STATE_RANGE) as usize,
        )
    }

    #[inline(always)]
    fn spend(&mut self, steps: u32) -> Bounded<()> {
        self.budget.spend(steps)
    }
}
