//! Small readers for what servers and apps hand us.

use crate::array;
use crate::js::strings::{Strings, regexp};
use crate::js::{JsValue, Json, ToJs, global, parse_url};

/// Milliseconds since 1970. Expiry times outlive a page, so the monotonic clock will not do.
pub fn wall_clock() -> f64 {
    js_sys::Date::now()
}

/// Whether this is a string with something in it.
pub fn is_text(value: &JsValue) -> bool {
    value.is_string() && !value.is("")
}

/// Whether `list` is an array that has `item`.
pub fn lists(list: &JsValue, item: &impl ToJs) -> bool {
    list.count() > 0 && list.includes(&item)
}

/// Replaces every match of a regular expression.
pub fn replace(text: &JsValue, pattern: &'static str, replacement: &'static str) -> JsValue {
    text.ask("replace", array![regex(pattern), replacement])
}

/// A regular expression that finds every match.
pub fn regex(pattern: &'static str) -> JsValue {
    regexp(crate::js::untyped::literal(pattern), "g")
}

/// Calls a global function such as `btoa`. Gives `undefined` if it throws.
pub fn builtin(name: &'static str, argument: &JsValue) -> JsValue {
    global(name).call(array![argument]).unwrap_or_default()
}

/// An absolute URL, or `undefined`.
pub fn url(text: &JsValue) -> JsValue {
    parse_url(text, &JsValue::UNDEFINED).unwrap_or_default()
}

/// The path of a URL without a slash at its end: empty for a bare origin.
pub fn path(url: &JsValue) -> JsValue {
    replace(&url.get("pathname"), "/$", "")
}

/// Sets each field on a `URLSearchParams`, and removes those that are `null`.
pub fn set_parameters(parameters: &JsValue, fields: &JsValue) {
    for name in fields.keys() {
        let value = fields.get_key(&name);
        if value.is_present() {
            parameters.ask("set", array![name, value]);
        } else {
            parameters.ask("delete", array![name]);
        }
    }
}

/// A parameter in the query of a URL, or `null`.
pub fn parameter(url: &JsValue, name: &'static str) -> JsValue {
    url.get("searchParams").ask("get", array![name])
}
