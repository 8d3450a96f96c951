//! Building strings in JS, which spares the download `core::fmt` and float printing.

use super::value::fill_template;
use super::{JsValue, ToJs, array, literal};

/// Replaces each `{}` of `template` with the next value. See [`text!`](crate::text).
pub fn fill(template: &'static str, values: &[&dyn ToJs]) -> JsValue {
    fill_template(literal(template), &array(values))
}

/// `text!("{} of {}", page, pages)` gives a JS string. The values are borrowed.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $value:expr)* $(,)?) => { $crate::js::fill($template, &[$(&$value),*]) };
}
