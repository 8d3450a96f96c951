//! The value under check. It stays in JS, on a stack whose slots are read through imports that give numbers.

use wasm_bindgen::prelude::*;

/// The kinds of value, as bits of a set.
pub mod kind {
    pub const NULL: u32 = 1;
    pub const BOOLEAN: u32 = 2;
    pub const INTEGER: u32 = 4;
    pub const NUMBER: u32 = INTEGER | 8;
    pub const STRING: u32 = 16;
    pub const ARRAY: u32 = 32;
    pub const OBJECT: u32 = 64;
    pub const NESTED: u32 = ARRAY | OBJECT;
    /// Includes what JSON cannot hold, such as `NaN` or a function.
    pub const ANY: u32 = 255;
}

/// What [`code_at`] gives at the end of a string.
pub const END_OF_TEXT: u32 = 0x11_0000;

#[wasm_bindgen(module = "/src/schema/walk.js")]
extern "C" {
    #[wasm_bindgen(js_name = kindAt)]
    pub fn kind_at(stack: &JsValue, slot: i32) -> u32;
    #[wasm_bindgen(js_name = openAt)]
    pub fn open_at(stack: &JsValue, slot: i32, top: i32) -> i32;
    #[wasm_bindgen(js_name = numberAt)]
    pub fn number_at(stack: &JsValue, slot: i32) -> f64;
    pub fn remainder(dividend: f64, divisor: f64) -> f64;
    #[wasm_bindgen(js_name = lengthAt)]
    pub fn length_at(stack: &JsValue, slot: i32, limit: f64) -> u32;
    #[wasm_bindgen(js_name = keyBits)]
    pub fn key_bits(holder: &JsValue) -> i32;
    #[wasm_bindgen(js_name = newNames)]
    pub fn new_names(holder: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = nextProperty)]
    pub fn next_property(stack: &JsValue, slot: i32, last: i32, names: &JsValue, index: i32)
    -> i32;
    #[wasm_bindgen(js_name = nextItem)]
    pub fn next_item(stack: &JsValue, slot: i32, last: i32, settled: i32) -> i32;
    #[wasm_bindgen(js_name = missingAt)]
    pub fn missing_at(
        stack: &JsValue,
        slot: i32,
        first: i32,
        end: i32,
        names: &JsValue,
        next: i32,
    ) -> i32;
    #[wasm_bindgen(catch, js_name = newChoices)]
    pub fn new_choices(values: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = chosenAt)]
    pub fn chosen_at(stack: &JsValue, slot: i32, choices: &JsValue) -> f64;
    #[wasm_bindgen(js_name = uniqueAt)]
    pub fn unique_at(stack: &JsValue, slot: i32) -> f64;
}

#[wasm_bindgen(module = "/src/schema/scan.js")]
extern "C" {
    #[wasm_bindgen(js_name = codeAt)]
    pub fn code_at(stack: &JsValue, slot: i32, index: i32, unicode: bool) -> u32;
    #[wasm_bindgen(js_name = matchesAt)]
    pub fn matches_at(stack: &JsValue, slot: i32, index: i32, sticky: &JsValue) -> bool;
    #[wasm_bindgen(js_name = newMoves)]
    pub fn new_moves() -> JsValue;
    pub fn remember(moves: &JsValue, state: usize, character: u32, next: usize);
    pub fn replay(
        stack: &JsValue,
        slot: i32,
        index: i32,
        unicode: bool,
        moves: &JsValue,
        state: usize,
    ) -> f64;
}

/// A value on the stack. Its key or index is in the next slot.
#[derive(Clone, Copy)]
pub struct Value {
    pub slot: i32,
    pub kind: u32,
    /// Where its members start.
    pub first: i32,
    /// Where its members end and the stack is free. Equal to `first` until the value is opened.
    pub end: i32,
}

impl Value {
    #[inline(always)]
    pub fn at(stack: &JsValue, slot: i32, top: i32) -> Self {
        Self {
            slot,
            kind: kind_at(stack, slot),
            first: top,
            end: top,
        }
    }

    #[inline(always)]
    pub fn is(&self, kinds: u32) -> bool {
        self.kind & kinds != 0
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        (self.end - self.first) as u32 / 2
    }

    #[inline(always)]
    pub fn member_slot(&self, index: u32) -> i32 {
        self.first + 2 * index as i32
    }

    /// The last slot that a search from `slot` may stop at.
    #[inline(always)]
    pub fn reach(&self, slot: i32) -> i32 {
        if self.end - slot > 2 * 64 {
            slot + 2 * 63
        } else {
            self.end - 2
        }
    }

    /// The member that a search from `slot` found, and how many it went past.
    #[inline(always)]
    pub fn found_member(&self, slot: i32, found: i32) -> (Self, u32) {
        let passed = found >> 8 & 63;
        (
            Self {
                slot: slot + 2 * passed,
                kind: found as u32 & kind::ANY,
                first: self.end,
                end: self.end,
            },
            passed as u32,
        )
    }
}
