//! Integers beyond 2^53, which `JSON.parse` rounds without a word, and other JSON that a model must not see.

use crate::js::Payload;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/exact_numbers.js")]
extern "C" {
    /// Whether this is a `JSON.rawJSON`.
    #[wasm_bindgen(js_name = isExactNumber)]
    pub fn is_exact_number(value: &Payload) -> bool;
    /// Whether this is a number beyond 2^53, other than a short one with an exponent.
    #[wasm_bindgen(js_name = mayBeRounded)]
    pub fn may_be_rounded(value: &Payload) -> bool;
    /// The value with words in place of each number that may have been rounded.
    #[wasm_bindgen(catch, js_name = withRoundingTold)]
    pub fn with_rounding_told(value: &Payload) -> Result<Payload, JsValue>;
    #[wasm_bindgen(catch, js_name = isDamaged)]
    fn is_damaged(value: &Payload) -> Result<bool, JsValue>;
}

/// Whether a value can be shown as it is: it has no rounded number, and no half of a surrogate pair.
pub fn is_intact(value: &Payload) -> bool {
    is_damaged(value).is_ok_and(|is_damaged| !is_damaged)
}

/// The items of an array. Anything else that is present counts as one item.
pub fn one_or_many(value: Payload) -> crate::js::Items {
    if value.is_array() {
        return value.items();
    }
    value.present().into_iter().collect::<Payload>().items()
}

/// A list or an object, unless it is empty.
pub fn non_empty(value: Payload) -> Option<Payload> {
    (value.keys().len() > 0).then_some(value)
}
