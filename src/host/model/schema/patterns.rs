//! Which regular expressions an API takes in a schema.

use crate::js::{JsValue, matches};
use wasm_bindgen::prelude::*;

/// OpenAI refuses lookaround, Unicode classes and back-references.
const FANCY: &str = r"\(\?<?[=!]|\\p\{|\\[1-9k]";

/// What llama.cpp can write as a grammar. It knows no `\d` or `\w`, and no anchor but the two at the ends.
const FIT_FOR_GRAMMAR: &str = concat!(
    r"^\^(",
    // A character, an escaped operator or a class,
    r#"([^\x00-\x1F\\"^$[\]{}()*+?|]|\\[$.[\]()|{}*+?]|\[\^?[^\\[\]^][^\\[\]]{0,200}\])"#,
    // perhaps repeated;
    r"([*+?]|\{\d{1,3}(,\d{0,3})?\})?",
    // or the start of a group, its end, or a bar.
    r"|\((\?:)?|\)[*+?]?|\|",
    r"){0,500}\$$"
);

/// A large count that may be within a repeated group. llama.cpp multiplies the two, and allows 2,000 in all.
const NESTED_COUNT: &str = r"\d\d,?\}.*\)[*+?]";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = RegExp)]
    fn compile_pattern(source: &JsValue) -> Result<JsValue, JsValue>;
}

pub fn is_valid_pattern(pattern: &JsValue) -> bool {
    pattern.is_string() && compile_pattern(pattern).is_ok()
}

pub fn is_fancy(pattern: &JsValue) -> bool {
    matches(pattern, FANCY)
}

pub fn is_fit_for_grammar(pattern: &JsValue) -> bool {
    matches(pattern, FIT_FOR_GRAMMAR) && !matches(pattern, NESTED_COUNT)
}
