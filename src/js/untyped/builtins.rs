//! The runtime's own functions and classes.

use crate::array;
use crate::js::{Error, Json, Result, global, raw};
use wasm_bindgen::prelude::*;

/// A JS function of one argument. The garbage collector frees it.
pub fn function(body: impl Fn(JsValue) + 'static) -> JsValue {
    #[inline(never)]
    fn wrap(body: Box<dyn Fn(JsValue)>) -> JsValue {
        Closure::wrap(body).into_js_value()
    }
    wrap(Box::new(body))
}

/// `new globalThis[class](...args)`.
pub fn construct(class: &'static str, args: JsValue) -> Result {
    raw::construct(&global(class), &args).map_err(Error::from)
}

/// An empty `Map`.
pub fn map() -> JsValue {
    construct("Map", array![]).unwrap_or_default()
}

/// An empty `Set`.
pub fn set() -> JsValue {
    construct("Set", array![]).unwrap_or_default()
}

/// The members of a `Set`, as an array.
pub fn list_of(members: &JsValue) -> JsValue {
    global("Array").ask("from", array![members])
}

pub fn parse_json(text: &JsValue) -> Result {
    raw::parse(text).map_err(Error::from)
}

pub fn stringify(value: &JsValue) -> Result {
    raw::stringify(value).map_err(Error::from)
}
