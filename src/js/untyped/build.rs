//! Making JS values from Rust ones.

pub use crate::js::raw::{new_array, new_object};
use crate::js::{JsValue, Json, ToJs, raw};

#[doc(hidden)]
#[inline(never)]
pub fn field(object: JsValue, key: &'static str, value: &impl ToJs) -> JsValue {
    raw::set_defined(&object, crate::js::untyped::literal(key), &value.to_js());
    object
}

#[doc(hidden)]
#[inline(never)]
pub fn item(array: JsValue, value: &impl ToJs) -> JsValue {
    array.push(&value.to_js());
    array
}

/// `object! { "name" => name, "count" => 2 }`. The values are borrowed, and `undefined` ones are left out.
#[macro_export]
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {{
        let object = $crate::js::untyped::build::new_object();
        $(let object = $crate::js::untyped::build::field(object, $key, &$value);)*
        object
    }};
}

/// `array![name, 2]`. The values are borrowed.
#[macro_export]
macro_rules! array {
    ($($value:expr),* $(,)?) => {{
        let array = $crate::js::untyped::build::new_array();
        $(let array = $crate::js::untyped::build::item(array, &$value);)*
        array
    }};
}
