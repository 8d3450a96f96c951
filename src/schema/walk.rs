//! The value under check. It stays in JS, on a stack whose slots are read through imports that give numbers.

use super::kind::Kinds;
use crate::js::{JsString, Payload};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/schema/walk.js")]
extern "C" {
    /// The names in `properties`, and the kinds that each accepts without a trial.
    pub type PropertyNames;
    /// The values of an `enum` or a `const`.
    pub type Choices;
    /// Which alternatives of a union each tag leaves.
    pub type Tags;

    #[wasm_bindgen(js_name = kindOfKeyword)]
    pub fn kind_of(value: &Payload) -> Kinds;
    #[wasm_bindgen(js_name = kindAt)]
    fn kind_at(stack: &Payload, slot: i32) -> Kinds;
    #[wasm_bindgen(js_name = openAt)]
    pub fn open_at(stack: &Payload, slot: i32, top: i32) -> i32;
    #[wasm_bindgen(js_name = numberAt)]
    pub fn number_at(stack: &Payload, slot: i32) -> f64;
    pub fn remainder(dividend: f64, divisor: f64) -> f64;
    #[wasm_bindgen(js_name = lengthAt)]
    pub fn length_at(stack: &Payload, slot: i32, limit: f64) -> u32;
    #[wasm_bindgen(js_name = pointerToken)]
    pub fn pointer_token(key: &Payload) -> JsString;
    #[wasm_bindgen(js_name = newNames)]
    pub fn new_names(holder: &Payload) -> PropertyNames;
    #[wasm_bindgen(js_name = addSettled)]
    pub fn add_settled(names: &PropertyNames, kinds: Kinds, kinds_of_items: Kinds);
    #[wasm_bindgen(js_name = nameAt)]
    pub fn name_at(names: &PropertyNames, position: usize) -> Payload;
    #[wasm_bindgen(js_name = positionAt)]
    pub fn position_at(stack: &Payload, slot: i32, names: &PropertyNames, likely: u32) -> usize;
    #[wasm_bindgen(js_name = settledProperties)]
    pub fn settled_properties(
        stack: &Payload,
        slot: i32,
        end: i32,
        names: &PropertyNames,
        position: u32,
    ) -> u32;
    #[wasm_bindgen(js_name = settledItems)]
    pub fn settled_items(stack: &Payload, slot: i32, end: i32, kinds: Kinds) -> u32;
    #[wasm_bindgen(js_name = missingAt)]
    pub fn missing_at(
        stack: &Payload,
        slot: i32,
        first: i32,
        end: i32,
        names: &Payload,
        next: i32,
    ) -> i32;
    #[wasm_bindgen(catch, js_name = newChoices)]
    pub fn new_choices(values: &Payload) -> Result<Choices, JsValue>;
    #[wasm_bindgen(js_name = chosenAt)]
    pub fn chosen_at(stack: &Payload, slot: i32, choices: &Choices) -> f64;
    #[wasm_bindgen(js_name = uniqueAt)]
    pub fn unique_at(stack: &Payload, slot: i32) -> f64;
}

#[wasm_bindgen(module = "/src/schema/tags.js")]
extern "C" {
    #[wasm_bindgen(js_name = newTags)]
    pub fn new_tags() -> Tags;
    #[wasm_bindgen(js_name = addTag)]
    pub fn add_tag(tags: &Tags, alternative: usize, key: &Payload, choices: &Choices) -> u32;
    #[wasm_bindgen(js_name = nextAlternative)]
    pub fn next_alternative(stack: &Payload, slot: i32, tags: &Tags, from: u32) -> u32;
}

/// A value on the stack. Its key or index is in the next slot.
#[derive(Clone, Copy)]
pub struct Subject {
    pub slot: i32,
    pub kind: Kinds,
    /// Where its members start.
    pub first: i32,
    /// Where its members end and the stack is free. Equal to `first` until the value is opened.
    pub end: i32,
}

impl Subject {
    #[inline(always)]
    pub fn at(stack: &Payload, slot: i32, top: i32) -> Self {
        Self {
            slot,
            kind: kind_at(stack, slot),
            first: top,
            end: top,
        }
    }

    #[inline(always)]
    pub fn is(&self, kinds: Kinds) -> bool {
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
}
