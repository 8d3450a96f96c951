//! Which of a schema's regular expressions an API takes, and which the host can run.

use crate::js::{JsString, JsValue, matches};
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

/// Short, with no repeated group, and at most three places where the engine has a choice to go back to.
const QUICK_TO_MATCH: &str = r"^(?=.{0,200}$)(?!.*\)[*+{])([^*+?{|]*[*+?{|]){0,3}[^*+?{|]*$";
/// ASCII, on which it makes no difference that JSON Schema's patterns are Unicode-aware.
const SHORT_KEY: &str = r"^[ -~]{0,64}$";

#[wasm_bindgen]
extern "C" {
    type CompiledPattern;
    #[wasm_bindgen(catch, js_name = RegExp)]
    fn compile_pattern(source: &JsValue) -> Result<CompiledPattern, JsValue>;
    #[wasm_bindgen(method)]
    fn test(this: &CompiledPattern, text: &JsString) -> bool;
}

pub fn is_valid_pattern(pattern: &JsValue) -> bool {
    pattern.is_string() && compile_pattern(pattern).is_ok()
}

/// `None` where a server's pattern could keep the engine, which backtracks, busy for long.
pub fn matches_key(pattern: &JsValue, key: &JsString) -> Option<bool> {
    let is_quick = matches(pattern, QUICK_TO_MATCH) && !is_fancy(pattern);
    if !is_quick || !matches(key, SHORT_KEY) {
        return None;
    }
    Some(compile_pattern(pattern).ok()?.test(key))
}

pub fn is_fancy(pattern: &JsValue) -> bool {
    matches(pattern, FANCY)
}

pub fn is_fit_for_grammar(pattern: &JsValue) -> bool {
    matches(pattern, FIT_FOR_GRAMMAR) && !matches(pattern, NESTED_COUNT)
}
