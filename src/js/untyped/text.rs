//! Building strings in JS, which spares the download `core::fmt` and float printing.

use crate::js::{JsValue, raw};

/// Replaces each `{}` of `template` with the next value. See [`text!`](crate::text).
pub fn fill(template: &'static str, values: JsValue) -> JsValue {
    raw::fill(crate::js::untyped::literal(template), &values)
}

/// `text!("{} of {}", page, pages)` gives a JS string. The values are borrowed.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $value:expr)* $(,)?) => { $crate::js::untyped::text::fill($template, $crate::array![$($value),*]) };
}
