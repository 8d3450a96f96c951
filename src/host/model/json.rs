//! Reading the JSON of models and servers.

use crate::js::{self, Fields, Payload, error};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/exact_numbers.js")]
extern "C" {
    /// Whether this is a number that keeps its digits.
    #[wasm_bindgen(js_name = isExactNumber)]
    pub fn is_exact_number(value: &Payload) -> bool;
    /// Whether this is a number beyond 2^53, other than a short one with an exponent.
    #[wasm_bindgen(js_name = mayBeRounded)]
    pub fn may_be_rounded(value: &Payload) -> bool;
    #[wasm_bindgen(catch, js_name = isDamaged)]
    fn is_damaged(value: &Payload) -> Result<bool, JsValue>;
}

/// Whether a value can be shown as it is: it has no rounded number, and no half of a surrogate pair.
pub fn is_intact(value: &Payload) -> bool {
    is_damaged(value).is_ok_and(|is_damaged| !is_damaged)
}

/// A list or an object, unless it is empty.
pub fn non_empty(value: Payload) -> Option<Payload> {
    (value.keys().len() > 0).then_some(value)
}

/// An object with only these of the holder's fields, unless it has none of them.
pub fn picked(holder: &Payload, keys: &[&'static str]) -> Option<Payload> {
    let add = |kept: Payload, key: &&'static str| kept.with_field(key, &holder.get(key).present());
    non_empty(keys.iter().fold(Payload::object(), add))
}

/// Which of these names are in an option that is a list of them.
pub fn listed_names(
    options: &Fields,
    key: &'static str,
    names: [&'static str; 3],
) -> js::Result<Option<[bool; 3]>> {
    let Some(list) = options.json(key)? else {
        return Ok(None);
    };
    if !list.is_array() || !list.items().all(|item| item.is_any(&names)) {
        let [first, second, third] = names;
        return Err(error!(
            Usage,
            "{} must be a list of \"{}\", \"{}\" and \"{}\".", key, first, second, third
        ));
    }
    Ok(Some(
        names.map(|name| list.items().any(|item| item.is(name))),
    ))
}
