//! Asking about all the keys of an object in one call into JS.

use crate::array;
use crate::js::{Json, map};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/keys.js")]
extern "C" {
    #[wasm_bindgen(js_name = keyBits)]
    fn key_bits(value: &JsValue, bits: &JsValue) -> u32;
    /// Whether a `RegExp` matches every key of an object, or every item of an array.
    #[wasm_bindgen(js_name = namesMatch)]
    pub fn names_match(value: &JsValue, pattern: &JsValue) -> bool;
    /// The values of an object or an array, as an array.
    #[wasm_bindgen(js_name = values)]
    pub fn values_of(value: &JsValue) -> JsValue;
}

/// Up to 32 keys.
pub struct KeySet(JsValue);

impl KeySet {
    pub fn new(keys: impl Iterator<Item = &'static str>) -> Self {
        let bits = map();
        for (index, key) in keys.enumerate() {
            bits.ask("set", array![key, 1_u32 << index]);
        }
        Self(bits)
    }

    /// The positions in this set of the keys that `value` has, in ascending order.
    pub fn found_in(&self, value: &JsValue) -> impl Iterator<Item = usize> + use<> {
        let mut bits = key_bits(value, &self.0);
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}
