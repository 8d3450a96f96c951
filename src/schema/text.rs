//! Our own regular expressions and replacements, run by the engine.

use crate::array;
use crate::js::{self, JsValue, Json};

/// A `RegExp`, or `undefined` if the source is not one.
pub fn regexp(source: &JsValue, flags: &'static str) -> JsValue {
    js::construct("RegExp", array![source, flags]).unwrap_or_default()
}

/// The groups of one of our own expressions in `text`, ignoring case. Not present if it does not match.
pub fn search(expression: &'static str, text: &JsValue) -> JsValue {
    regexp(js::literal(expression), "i").ask("exec", array![text])
}

pub fn replace_all(text: &JsValue, old: &'static str, new: &'static str) -> JsValue {
    text.ask("replaceAll", array![old, new])
}
