//! Building strings in JS, which spares the download `core::fmt` and float printing.

use super::value::fill_template;
use super::{JsValue, Json, ToJs, array, literal};

/// Replaces each `{}` of `template` with the next value. See [`text!`](crate::text).
pub fn fill(template: &'static str, values: &[&dyn ToJs]) -> JsValue {
    fill_template(literal(template), &array(values))
}

/// The start of a server's text, short enough for an error message.
pub fn excerpt(text: &JsValue) -> JsValue {
    fill("{}", &[text]).ask("slice", &[&0, &1000])
}

/// `text!("{} of {}", page, pages)` gives a JS string. The values are borrowed.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $value:expr)* $(,)?) => { $crate::js::fill($template, &[$(&$value),*]) };
}
