//! Following a `$ref` within its own document.

use super::literal::literal;
use super::payload::Payload;
use super::text::matches;
use js_sys::JsString;
use wasm_bindgen::JsValue;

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
    if !matches(&reference, "^#(/|$)") {
        return None;
    }
    let pointer: JsString =
        js_sys::decode_uri_component(&String::from(&reference)).unwrap_or(reference);
    let mut target = document.clone();
    for step in Payload::of(&JsValue::from(pointer.split("/")))
        .items()
        .skip(1)
    {
        let key = step.text()?.replace_all("~1", "/").replace_all("~0", "~");
        target = target.get_key(&key);
    }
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
