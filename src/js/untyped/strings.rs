//! Work on strings that stay in JS.

use crate::js::{JsValue, Json, ToJs, construct, list_of, untyped::value::Items};
use crate::{array, object, text};

thread_local! {
    static COMPILED: [JsValue; 2] = [object! {}, object! {}];
}

/// Compiled once.
pub fn regex(source: &'static str, every_match: bool) -> JsValue {
    COMPILED.with(|compiled| {
        let (compiled, key) = (
            &compiled[usize::from(every_match)],
            crate::js::untyped::literal(source),
        );
        let mut regex = compiled.get_key(key);
        if regex.is_undefined() {
            regex = regexp(key, if every_match { "gu" } else { "u" });
            compiled.set_key(key, &regex);
        }
        regex
    })
}

pub trait Strings {
    /// Like [`Json::matches`], but minding case and Unicode, as the other patterns here do.
    fn matches_strictly(&self, pattern: &'static str) -> bool;
    /// The groups of the first match, or `null`.
    fn capture(&self, pattern: &'static str) -> JsValue;
    fn capture_all(&self, pattern: &'static str) -> Items;
    /// `replacement` is a template or a function.
    fn replaced(&self, pattern: &'static str, replacement: &impl ToJs) -> JsValue;
    /// The start of a string or of an array.
    fn head(&self, count: u32) -> JsValue;
    fn length(&self) -> f64;
    /// Whether a string has this substring, or an array this item.
    fn includes(&self, part: &impl ToJs) -> bool;
    fn joined(&self, separator: &'static str) -> JsValue;
    fn trimmed(&self) -> JsValue;
    /// Whether this is a string with more than white space.
    fn has_text(&self) -> bool;
    /// Whether this name fits a pattern in which `*` stands for anything.
    fn fits(&self, wildcard: &JsValue) -> bool;
}

impl Strings for JsValue {
    fn matches_strictly(&self, pattern: &'static str) -> bool {
        self.is_string() && regex(pattern, false).ask("test", array![self]).is_true()
    }

    fn capture(&self, pattern: &'static str) -> JsValue {
        self.ask("match", array![regex(pattern, false)])
    }

    fn capture_all(&self, pattern: &'static str) -> Items {
        list_of(&self.ask("matchAll", array![regex(pattern, true)])).items()
    }

    fn replaced(&self, pattern: &'static str, replacement: &impl ToJs) -> JsValue {
        self.ask("replace", array![regex(pattern, true), replacement])
    }

    fn head(&self, count: u32) -> JsValue {
        self.ask("slice", array![0, count])
    }

    fn length(&self) -> f64 {
        self.get("length").number().unwrap_or(0.0)
    }

    fn includes(&self, part: &impl ToJs) -> bool {
        self.ask("includes", array![part]).is_true()
    }

    fn joined(&self, separator: &'static str) -> JsValue {
        self.ask("join", array![separator])
    }

    fn trimmed(&self) -> JsValue {
        self.ask("trim", array![])
    }

    fn has_text(&self) -> bool {
        self.matches(r"\S")
    }

    fn fits(&self, wildcard: &JsValue) -> bool {
        let source = wildcard
            .replaced(r"[^\w*]", &"\\$&")
            .replaced(r"\*+", &".*");
        regexp(&text!("^{}$", source), "i")
            .ask("test", array![self])
            .is_true()
    }
}

/// A `RegExp`, or `undefined` if the source is not one.
pub fn regexp(source: &JsValue, flags: &'static str) -> JsValue {
    construct("RegExp", array![source, flags]).unwrap_or_default()
}

/// The groups of one of our own expressions in `text`, ignoring case. Not present if it does not match.
pub fn search(expression: &'static str, text: &JsValue) -> JsValue {
    regexp(crate::js::untyped::literal(expression), "i").ask("exec", array![text])
}

pub fn replace_all(text: &JsValue, old: &'static str, new: &'static str) -> JsValue {
    text.ask("replaceAll", array![old, new])
}
