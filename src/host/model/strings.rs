//! Text on its way to or from a model, which stays in JS however long it is.

use crate::js::{JsString, JsValue, Payload, literal, matches};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Text;
    #[wasm_bindgen(method, js_name = toWellFormed)]
    fn to_well_formed(this: &Text) -> JsString;

    type List;
    #[wasm_bindgen(method, catch)]
    fn join(this: &List, separator: &JsString) -> Result<JsString, JsValue>;
}

/// The value, if it is a string with more than white space.
///
/// Half of a surrogate pair, left by a server that cut its text short, makes an API refuse the whole request,
/// so it is replaced.
pub fn readable(value: &JsValue) -> Option<JsString> {
    matches(value, r"\S").then(|| value.unchecked_ref::<Text>().to_well_formed())
}

/// An array of strings as one. Absent items are empty.
pub fn joined(texts: &Payload, separator: &'static str) -> JsString {
    let joined = texts.unchecked_ref::<List>().join(literal(separator));
    joined.unwrap_or_else(|_| literal("[Text that is too long to be shown]").clone())
}

/// A short name out of a stranger's JSON, such as a keyword or a stop reason.
pub fn short_name(value: &JsValue) -> Option<String> {
    let text = value.dyn_ref::<JsString>()?;
    Some(text.slice(0, 100).into())
}
