//! Making JS values from Rust ones.

use super::literal::literal;
use js_sys::{Function, JsString};
use wasm_bindgen::JsValue;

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

/// `None` is `undefined`.
impl<T: ToJs> ToJs for Option<T> {
    fn to_js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::UNDEFINED, T::to_js)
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
    JsString => |text| text.clone().into(),
    Function => |function| function.clone().into(),
    web_sys::AbortSignal => |signal| signal.clone().into(),
    &'static str => |text| literal(text).clone().into(),
    String => |text| JsValue::from_str(text),
    bool => |flag| JsValue::from_bool(*flag),
    f64 => |number| JsValue::from_f64(*number),
    i32 => |number| JsValue::from_f64(f64::from(*number)),
    u16 => |number| JsValue::from_f64(f64::from(*number)),
    u32 => |number| JsValue::from_f64(f64::from(*number)),
    usize => |number| JsValue::from_f64(*number as f64),
}
