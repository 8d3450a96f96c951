//! Fields of a stranger's JSON as Rust values. One of the wrong type counts as absent.

use crate::auth::rules::scopes::Scopes;
use crate::js::{JsString, Payload, array, excerpt};

/// A string that is not empty.
#[inline(never)]
pub fn string(json: &Payload, key: &'static str) -> Option<String> {
    json.get(key).as_string().filter(|text| !text.is_empty())
}

/// Empty if it is absent.
#[inline(never)]
pub fn string_or_empty(json: &Payload, key: &'static str) -> String {
    string(json, key).unwrap_or_default()
}

/// The strings of an array. A lone string counts as a list of one.
#[inline(never)]
pub fn strings(json: &Payload, key: &'static str) -> Vec<String> {
    let value = json.get(key);
    let list = if value.is_array() {
        value
    } else {
        array![value]
    };
    let mut strings = Vec::new();
    for item in list.items() {
        if let Some(text) = item.as_string() {
            strings.push(text);
        }
    }
    strings
}

#[inline(never)]
pub fn flag(json: &Payload, key: &'static str) -> bool {
    json.get(key).is_true()
}

#[inline(never)]
pub fn number(json: &Payload, key: &'static str) -> Option<f64> {
    json.get(key).number()
}

/// Whether the field is an array that has `item`.
#[inline(never)]
pub fn lists(json: &Payload, key: &'static str, item: &'static str) -> bool {
    json.get(key).items().any(|own| own.is(item))
}

/// From a string, or an array of them.
#[inline(never)]
pub fn scopes(json: &Payload, key: &'static str) -> Option<Scopes> {
    let mut scopes = Scopes::default();
    for scope in strings(json, key) {
        scopes.add(&scope);
    }
    (!scopes.is_empty()).then_some(scopes)
}

/// A stranger's text, short enough for a message.
pub fn quote(text: &str) -> JsString {
    excerpt(&JsString::from(text))
}
