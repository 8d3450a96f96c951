//! Strings that are built and searched in JS, which spares the download `core::fmt` and a regex engine.

use super::literal::literal;
use super::payload::{Payload, array};
use js_sys::{JsString, RegExp};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/text.js")]
extern "C" {
    #[wasm_bindgen(js_name = fill)]
    fn fill_in(template: &JsString, values: &Payload) -> JsString;
    #[wasm_bindgen(js_name = regexp)]
    fn compile(source: &JsString, flags: &JsString) -> RegExp;
    #[wasm_bindgen(js_name = matches)]
    fn test(text: &JsValue, source: &JsString) -> bool;
    #[wasm_bindgen(js_name = captures)]
    fn exec(text: &JsValue, source: &JsString) -> Payload;
}

/// Replaces each `{}` of `template` with the next value. See [`text!`](super::text).
pub fn fill(template: &'static str, values: Payload) -> JsString {
    fill_in(literal(template), &values)
}

/// The start of a stranger's text, short enough for an error message.
pub fn excerpt(text: &JsValue) -> JsString {
    fill("{}", array![text]).slice(0, 1000)
}

/// One of the crate's own regular expressions, compiled once.
pub fn regexp(source: &'static str, flags: &'static str) -> RegExp {
    compile(literal(source), literal(flags))
}

/// Whether this is a string in which the regular expression finds a match, ignoring case.
pub fn matches(text: &JsValue, source: &'static str) -> bool {
    test(text, literal(source))
}

/// The groups of the match that [`matches`] finds, as an array.
pub fn captures(text: &JsValue, source: &'static str) -> Option<Payload> {
    exec(text, literal(source)).present()
}

/// `text!("{} of {}", page, pages)` gives a JS string. The values are borrowed.
macro_rules! js_text {
    ($template:expr $(, $value:expr)* $(,)?) => {
        $crate::js::fill($template, $crate::js::array![$($value),*])
    };
}

pub(crate) use js_text as text;
