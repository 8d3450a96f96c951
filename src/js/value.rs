//! Reading and building JS values where they are, without copying them into wasm.

use super::{Error, Result, literal};
use wasm_bindgen::prelude::*;

mod raw {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(module = "/src/js/value.js")]
    extern "C" {
        #[wasm_bindgen(js_name = isRecord)]
        pub fn is_record(value: &JsValue) -> bool;
        pub fn get(holder: &JsValue, key: &JsValue) -> JsValue;
        pub fn has(holder: &JsValue, key: &JsValue) -> bool;
        #[wasm_bindgen(js_name = getOwn)]
        pub fn get_own(holder: &JsValue, key: &JsValue) -> JsValue;
        pub fn set(holder: &JsValue, key: &JsValue, value: &JsValue);
        #[wasm_bindgen(js_name = setDefined)]
        pub fn set_defined(holder: &JsValue, key: &JsValue, value: &JsValue);
        pub fn remove(holder: &JsValue, key: &JsValue);
        pub fn keys(value: &JsValue) -> JsValue;
        pub fn count(list: &JsValue) -> u32;
        pub fn at(list: &JsValue, index: u32) -> JsValue;
        pub fn push(list: &JsValue, item: &JsValue);
        #[wasm_bindgen(js_name = newObject)]
        pub fn new_object() -> JsValue;
        #[wasm_bindgen(js_name = newArray)]
        pub fn new_array() -> JsValue;
        pub fn same(left: &JsValue, right: &JsValue) -> bool;
        pub fn number(value: &JsValue) -> f64;
        pub fn merge(base: &JsValue, extra: &JsValue) -> JsValue;
        pub fn without(holder: &JsValue, key: &JsValue) -> JsValue;
        pub fn substring(text: &JsValue, start: usize, end: usize) -> JsValue;
        pub fn matches(text: &JsValue, pattern: &JsValue) -> bool;
        #[wasm_bindgen(catch)]
        pub fn apply(callee: &JsValue, this: &JsValue, args: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub fn construct(class: &JsValue, args: &JsValue) -> Result<JsValue, JsValue>;
        pub fn global(name: &JsValue) -> JsValue;
        pub fn fill(template: &JsValue, values: &JsValue) -> JsValue;
        #[wasm_bindgen(catch)]
        pub fn copy(value: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub fn weigh(value: &JsValue, depth: f64) -> Result<f64, JsValue>;
        #[wasm_bindgen(catch)]
        pub fn mentions(value: &JsValue, key: &JsValue) -> Result<bool, JsValue>;
    }

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(catch, js_namespace = JSON)]
        pub fn parse(text: &JsValue) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_namespace = JSON)]
        pub fn stringify(value: &JsValue) -> Result<JsValue, JsValue>;
    }
}
pub(super) use raw::fill as fill_template;
pub use raw::substring;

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

/// Forgiving access to a JS value: reading from anything that lacks the field gives `undefined`.
pub trait Json {
    fn get(&self, key: &'static str) -> JsValue;
    /// Whether the field is neither `undefined` nor `null`.
    fn has(&self, key: &'static str) -> bool;
    /// An own property, for a key that a server or a user chose.
    fn get_key(&self, key: &JsValue) -> JsValue;
    fn set(&self, key: &'static str, value: &impl ToJs);
    fn set_key(&self, key: &JsValue, value: &JsValue);
    fn remove(&self, key: &'static str);
    fn remove_key(&self, key: &JsValue);
    fn keys(&self) -> Items;
    /// The items of an array; none for anything else.
    fn items(&self) -> Items;
    fn count(&self) -> u32;
    fn at(&self, index: u32) -> JsValue;
    fn push(&self, item: &JsValue);
    /// An object that is not an array.
    fn is_record(&self) -> bool;
    /// Neither `undefined` nor `null`.
    fn is_present(&self) -> bool;
    fn is(&self, text: &'static str) -> bool;
    fn is_any(&self, texts: &[&'static str]) -> bool;
    /// Whether this is a string in which the regular expression finds a match, ignoring case.
    fn matches(&self, pattern: &'static str) -> bool;
    fn is_true(&self) -> bool;
    fn same(&self, other: &JsValue) -> bool;
    fn number(&self) -> Option<f64>;
    /// This value if it is present, else `fallback`.
    fn or(self, fallback: &impl ToJs) -> JsValue;
    /// `{ ...self, ...extra }`.
    fn merged(&self, extra: &JsValue) -> JsValue;
    /// A shallow copy of an object, less one field.
    fn without(&self, key: &'static str) -> JsValue;
    /// A deep copy that shares strings. Fails on a cycle.
    fn deep_copy(&self) -> Result;
    /// A lower bound on the length as JSON, or `None` if the value nests deeper than `depth`.
    fn weigh(&self, depth: f64) -> Option<f64>;
    /// Whether any object within has this key.
    fn mentions(&self, key: &'static str) -> bool;
    fn call(&self, args: JsValue) -> Result;
    fn invoke(&self, method: &'static str, args: JsValue) -> Result;
    /// Calls a built-in method that has no reason to throw. Gives `undefined` if it does.
    fn ask(&self, method: &'static str, args: JsValue) -> JsValue;
}

impl Json for JsValue {
    fn get(&self, key: &'static str) -> JsValue {
        raw::get(self, literal(key))
    }

    fn has(&self, key: &'static str) -> bool {
        raw::has(self, literal(key))
    }

    fn get_key(&self, key: &JsValue) -> JsValue {
        raw::get_own(self, key)
    }

    fn set(&self, key: &'static str, value: &impl ToJs) {
        raw::set(self, literal(key), &value.to_js());
    }

    fn set_key(&self, key: &JsValue, value: &JsValue) {
        raw::set(self, key, value);
    }

    fn remove(&self, key: &'static str) {
        raw::remove(self, literal(key));
    }

    fn remove_key(&self, key: &JsValue) {
        raw::remove(self, key);
    }

    fn keys(&self) -> Items {
        raw::keys(self).items()
    }

    fn items(&self) -> Items {
        Items { list: self.clone(), indices: 0..self.count() }
    }

    fn count(&self) -> u32 {
        raw::count(self)
    }

    fn at(&self, index: u32) -> JsValue {
        raw::at(self, index)
    }

    fn push(&self, item: &JsValue) {
        raw::push(self, item);
    }

    fn is_record(&self) -> bool {
        raw::is_record(self)
    }

    fn is_present(&self) -> bool {
        !self.is_null_or_undefined()
    }

    fn is(&self, text: &'static str) -> bool {
        raw::same(self, literal(text))
    }

    fn is_any(&self, texts: &[&'static str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    fn matches(&self, pattern: &'static str) -> bool {
        raw::matches(self, literal(pattern))
    }

    fn is_true(&self) -> bool {
        raw::same(self, &JsValue::TRUE)
    }

    fn same(&self, other: &JsValue) -> bool {
        raw::same(self, other)
    }

    fn number(&self) -> Option<f64> {
        Some(raw::number(self)).filter(|number| !number.is_nan())
    }

    fn or(self, fallback: &impl ToJs) -> JsValue {
        if self.is_present() { self } else { fallback.to_js() }
    }

    fn merged(&self, extra: &JsValue) -> JsValue {
        raw::merge(self, extra)
    }

    fn without(&self, key: &'static str) -> JsValue {
        raw::without(self, literal(key))
    }

    fn deep_copy(&self) -> Result {
        raw::copy(self).map_err(Error)
    }

    fn weigh(&self, depth: f64) -> Option<f64> {
        raw::weigh(self, depth).ok()
    }

    fn mentions(&self, key: &'static str) -> bool {
        raw::mentions(self, literal(key)).unwrap_or(true)
    }

    fn call(&self, args: JsValue) -> Result {
        raw::apply(self, &JsValue::UNDEFINED, &args).map_err(Error)
    }

    fn invoke(&self, method: &'static str, args: JsValue) -> Result {
        raw::apply(&self.get(method), self, &args).map_err(Error)
    }

    fn ask(&self, method: &'static str, args: JsValue) -> JsValue {
        self.invoke(method, args).unwrap_or(JsValue::UNDEFINED)
    }
}

pub struct Items {
    list: JsValue,
    indices: std::ops::Range<u32>,
}

impl Iterator for Items {
    type Item = JsValue;

    fn next(&mut self) -> Option<JsValue> {
        self.indices.next().map(|index| self.list.at(index))
    }
}

/// The steps of [`object!`](crate::object) and [`array!`](crate::array).
#[doc(hidden)]
pub mod build {
    pub use super::raw::{new_array, new_object};
    use super::{JsValue, Json, ToJs};

    #[inline(never)]
    pub fn field(object: JsValue, key: &'static str, value: &impl ToJs) -> JsValue {
        super::raw::set_defined(&object, super::literal(key), &value.to_js());
        object
    }

    #[inline(never)]
    pub fn item(array: JsValue, value: &impl ToJs) -> JsValue {
        array.push(&value.to_js());
        array
    }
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

/// A JS function of one argument. The garbage collector frees it.
pub fn function(body: impl Fn(JsValue) + 'static) -> JsValue {
    #[inline(never)]
    fn wrap(body: Box<dyn Fn(JsValue)>) -> JsValue {
        Closure::wrap(body).into_js_value()
    }
    wrap(Box::new(body))
}

pub fn global(name: &'static str) -> JsValue {
    raw::global(literal(name))
}

/// `new globalThis[class](...args)`.
pub fn construct(class: &'static str, args: JsValue) -> Result {
    raw::construct(&global(class), &args).map_err(Error)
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
    raw::parse(text).map_err(Error)
}

pub fn stringify(value: &JsValue) -> Result {
    raw::stringify(value).map_err(Error)
}
