//! Following a `$ref` within its own document.

use super::literal::literal;
use super::payload::Payload;
use super::text::matches;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/schema_ref.js")]
extern "C" {
    /// `[document, fragment, keys]` of a string.
    #[wasm_bindgen(js_name = splitReference)]
    pub fn split_reference(uri: &Payload) -> Payload;
    fn referenced(document: &Payload, reference: &JsString) -> Payload;
}

const MAX_LENGTH: u32 = 2000;

/// The schema that `#` means within this one: itself if it has an `$id`, and otherwise the one around it.
pub fn document_of<'a>(schema: &'a Payload, outer: &'a Payload) -> &'a Payload {
    if matches(&schema.get("$id"), "^[^#]") {
        schema
    } else {
        outer
    }
}

/// `None` for an anchor, another document, or a pointer that leads to no schema.
pub fn resolve(document: &Payload, reference: &Payload) -> Option<Payload> {
    let reference = reference
        .clone()
        .text()
        .filter(|text| text.length() <= MAX_LENGTH)?;
    let target = referenced(document, &reference);
    (target.is_record() || target.as_bool().is_some()).then_some(target)
}

/// The last step of a reference, if it can serve as a name.
pub fn name_in(reference: &Payload) -> JsString {
    let text = reference
        .clone()
        .text()
        .filter(|text| matches(text, r"/\w{1,40}$"));
    text.map_or_else(
        || literal("schema").clone(),
        |text| text.slice(text.last_index_of("/", i32::MAX) as u32 + 1, text.length()),
    )
}
