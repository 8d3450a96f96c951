//! Making JS values from Rust ones.

pub use super::raw::{new_array, new_object};
use super::{JsValue, Json, literal, raw};

/// Anything that can be handed to JS.
///
/// Never use it as `dyn ToJs`. A vtable takes the address of `JsValue`'s destructor, and every `JsValue` in
/// the crate must then live in memory instead of a register, which costs a tenth of the download.
pub trait ToJs {
    fn to_js(&self) -> JsValue;
}

impl<T: ToJs> ToJs for &T {
    fn to_js(&self) -> JsValue {
        (*self).to_js()
    }
}

macro_rules! to_js {
    ($($type:ty => |$value:ident| $convert:expr),* $(,)?) => {$(
        impl ToJs for $type {
            fn to_js(&self) -> JsValue {
                let $value = self;
                $convert
            }
        }
    )*};
}

to_js! {
    JsValue => |value| value.clone(),
    &'static str => |text| literal(text).clone(),
    String => |text| JsValue::from_str(text),
    bool => |flag| JsValue::from_bool(*flag),
    f64 => |number| JsValue::from_f64(*number),
    i32 => |number| JsValue::from_f64(f64::from(*number)),
    u32 => |number| JsValue::from_f64(f64::from(*number)),
    usize => |number| JsValue::from_f64(*number as f64),
}

#[doc(hidden)]
#[inline(never)]
pub fn field(object: JsValue, key: &'static str, value: &impl ToJs) -> JsValue {
    raw::set_defined(&object, literal(key), &value.to_js());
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
        let object = $crate::js::build::new_object();
        $(let object = $crate::js::build::field(object, $key, &$value);)*
        object
    }};
}

/// `array![name, 2]`. The values are borrowed.
#[macro_export]
macro_rules! array {
    ($($value:expr),* $(,)?) => {{
        let array = $crate::js::build::new_array();
        $(let array = $crate::js::build::item(array, &$value);)*
        array
    }};
}
