//! Building strings in JS, which spares the download `core::fmt` and float printing.

use super::{JsValue, Json, literal, raw};
use crate::array;

/// Replaces each `{}` of `template` with the next value. See [`text!`](crate::text).
pub fn fill(template: &'static str, values: JsValue) -> JsValue {
    raw::fill(literal(template), &values)
}

/// The start of a server's text, short enough for an error message.
pub fn excerpt(text: &JsValue) -> JsValue {
    fill("{}", array![text]).ask("slice", array![0, 1000])
}

/// `text!("{} of {}", page, pages)` gives a JS string. The values are borrowed.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $value:expr)* $(,)?) => { $crate::js::fill($template, $crate::array![$($value),*]) };
}
