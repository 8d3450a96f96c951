//! JSON that a server, a model or the app owns, read and changed where it is.

use super::literal::literal;
use super::to_js::ToJs;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// JSON data that stays in JS: arguments, results, schemas, model messages.
    ///
    /// Reading is forgiving, as reading a stranger's JSON has to be: a field that is not there is absent,
    /// whatever it was asked of.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "unknown")]
    pub type Payload;
}

#[wasm_bindgen(module = "/src/js/exact_numbers.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn parse(text: &JsString) -> Result<Payload, JsValue>;
    /// As [`Payload::parse`], for text that is to be sent on: any number beyond 2^53 keeps its digits.
    #[wasm_bindgen(catch, js_name = parseExactly)]
    pub fn parse_exactly(text: &JsString) -> Result<Payload, JsValue>;
    #[wasm_bindgen(catch)]
    fn stringify(value: &Payload) -> Result<Payload, JsValue>;
}

#[wasm_bindgen(module = "/src/js/payload.js")]
extern "C" {
    #[wasm_bindgen(js_name = isRecord)]
    fn is_record(value: &Payload) -> bool;
    #[wasm_bindgen(js_name = isList)]
    fn is_list(value: &Payload) -> bool;
    fn get(holder: &Payload, key: &JsValue) -> Payload;
    fn has(holder: &Payload, key: &JsValue) -> bool;
    #[wasm_bindgen(js_name = getOwn)]
    fn get_own(holder: &Payload, key: &JsValue) -> Payload;
    fn at(list: &Payload, index: u32) -> Payload;
    fn set(holder: &Payload, key: &JsValue, value: &JsValue);
    #[wasm_bindgen(js_name = setDefined)]
    fn set_defined(holder: &Payload, key: &JsValue, value: &JsValue);
    fn remove(holder: &Payload, key: &JsValue);
    fn keys(value: &Payload) -> Payload;
    fn values(value: &Payload) -> Payload;
    fn count(list: &Payload) -> u32;
    fn push(list: &Payload, item: &JsValue);
    #[wasm_bindgen(js_name = newObject)]
    fn new_object() -> Payload;
    #[wasm_bindgen(js_name = newArray)]
    fn new_array() -> Payload;
    /// `left === right`.
    pub fn same(left: &JsValue, right: &JsValue) -> bool;
    fn number(value: &Payload) -> f64;
    #[wasm_bindgen(js_name = sameNumber)]
    fn same_number(left: &Payload, right: &Payload) -> bool;
    fn merge(base: &Payload, extra: &Payload) -> Payload;
    fn without(holder: &Payload, key: &JsValue) -> Payload;
    #[wasm_bindgen(catch)]
    fn copy(value: &JsValue) -> Result<Payload, JsValue>;
    #[wasm_bindgen(catch)]
    fn weigh(value: &JsValue, depth: f64) -> Result<f64, JsValue>;
    #[wasm_bindgen(catch, js_name = canonicalJson)]
    fn canonical_json(value: &Payload, keeps_digits: bool) -> Result<JsString, JsValue>;
    #[wasm_bindgen(catch)]
    fn mentions(value: &Payload, key: &JsValue) -> Result<bool, JsValue>;
}

/// What JS threw. `?` turns it into an `Error`.
type Thrown = JsValue;

impl Payload {
    pub fn object() -> Self {
        new_object()
    }

    pub fn array() -> Self {
        new_array()
    }

    /// A Rust or JS value that is known to be JSON, such as a string or a number.
    pub fn of(value: &(impl ToJs + ?Sized)) -> Self {
        value.to_js().unchecked_into()
    }

    /// An integer that a double would change keeps its digits, and counts as a number everywhere.
    pub fn parse(text: &JsString) -> Result<Self, Thrown> {
        parse(text)
    }

    /// A deep copy that shares strings, and has what `JSON.stringify` would write. A `BigInt` keeps its digits.
    pub fn copy_of(value: &JsValue) -> Result<Self, Thrown> {
        copy(value)
    }

    /// A lower bound on a value's length as JSON. Fails if it nests deeper than `depth`, or cannot be read.
    pub fn weigh(value: &JsValue, depth: f64) -> Result<f64, Thrown> {
        weigh(value, depth)
    }

    /// With every digit. An absent value is written as `null`.
    pub fn stringify(&self) -> Result<JsString, Thrown> {
        Ok(stringify(self)?.or("null").unchecked_into())
    }

    /// The same text for equal values, whatever the order of their keys. It is all ASCII.
    /// Without `keeps_digits`, a long integer is written as the nearest double.
    pub fn canonical_json(&self, keeps_digits: bool) -> Result<JsString, Thrown> {
        canonical_json(self, keeps_digits)
    }

    pub fn get(&self, key: &'static str) -> Self {
        get(self, literal(key))
    }

    /// Whether the field is neither `undefined` nor `null`.
    pub fn has(&self, key: &'static str) -> bool {
        has(self, literal(key))
    }

    /// An own field, for a key that a server or a user chose.
    pub fn get_key(&self, key: &JsValue) -> Self {
        get_own(self, key)
    }

    pub fn set(&self, key: &'static str, value: &impl ToJs) {
        set(self, literal(key), &value.to_js());
    }

    pub fn set_key(&self, key: &JsValue, value: &JsValue) {
        set(self, key, value);
    }

    pub fn remove(&self, key: &'static str) {
        remove(self, literal(key));
    }

    pub fn remove_key(&self, key: &JsValue) {
        remove(self, key);
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = JsString> + use<> {
        self.key_list().items().map(JsCast::unchecked_into)
    }

    /// The keys as an array; empty for anything but an object.
    pub fn key_list(&self) -> Self {
        keys(self)
    }

    /// The members of an object or an array; none for anything else.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Self> + use<> {
        values(self).items()
    }

    /// The items of an array; none for anything else.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Self> + use<> {
        let list = self.clone();
        (0..self.count()).map(move |index| list.at(index))
    }

    /// The length of an array; 0 for anything else.
    pub fn count(&self) -> u32 {
        count(self)
    }

    pub fn at(&self, index: u32) -> Self {
        at(self, index)
    }

    pub fn push(&self, item: &JsValue) {
        push(self, item);
    }

    /// An object that is not an array.
    pub fn is_record(&self) -> bool {
        is_record(self)
    }

    pub fn is_array(&self) -> bool {
        is_list(self)
    }

    /// Neither `undefined` nor `null`.
    pub fn is_present(&self) -> bool {
        !self.is_null_or_undefined()
    }

    pub fn is(&self, text: &'static str) -> bool {
        same(self, literal(text))
    }

    pub fn is_any(&self, texts: &[&'static str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_true(&self) -> bool {
        same(self, &JsValue::TRUE)
    }

    /// The nearest double, if this is a number.
    pub fn number(&self) -> Option<f64> {
        Some(number(self)).filter(|number| !number.is_nan())
    }

    /// The string that this is, left in JS. `as_string` copies it into wasm.
    pub fn text(self) -> Option<JsString> {
        self.is_string().then(|| self.unchecked_into())
    }

    pub fn record(self) -> Option<Self> {
        self.is_record().then_some(self)
    }

    pub fn present(self) -> Option<Self> {
        self.is_present().then_some(self)
    }

    /// This value if it is present, else `fallback`.
    pub fn or(self, fallback: impl ToJs) -> Self {
        self.present().unwrap_or_else(|| Self::of(&fallback))
    }

    /// `{ ...self, ...extra }`.
    pub fn merged(&self, extra: &Self) -> Self {
        merge(self, extra)
    }

    /// `{ ...self }`.
    pub fn shallow_copy(&self) -> Self {
        self.merged(&Self::default())
    }

    /// A shallow copy of an object, less one field.
    pub fn without(&self, key: &'static str) -> Self {
        without(self, literal(key))
    }

    /// Whether any object within has this key. Fails if it nests too deeply to tell.
    pub fn mentions(&self, key: &'static str) -> Result<bool, Thrown> {
        mentions(self, literal(key))
    }

    /// Equality as JSON, whatever the order of keys. Both must be of bounded depth.
    pub fn equals(&self, other: &Self) -> bool {
        let has_equal_member = |key: JsString| self.get_key(&key).equals(&other.get_key(&key));
        same(self, other)
            || same_number(self, other)
            || (self.is_record() && other.is_record() || self.is_array() && other.is_array())
                && self.keys().len() == other.keys().len()
                && self.keys().all(has_equal_member)
    }

    /// One step of [`object!`](super::object).
    #[inline(never)]
    pub fn with_field(self, key: &'static str, value: &impl ToJs) -> Self {
        set_defined(&self, literal(key), &value.to_js());
        self
    }

    /// One step of [`array!`](super::array).
    #[inline(never)]
    pub fn with_item(self, value: &impl ToJs) -> Self {
        self.push(&value.to_js());
        self
    }
}

/// Absent.
impl Default for Payload {
    fn default() -> Self {
        JsValue::UNDEFINED.unchecked_into()
    }
}

impl From<JsString> for Payload {
    fn from(text: JsString) -> Self {
        text.unchecked_into()
    }
}

impl ToJs for Payload {
    fn to_js(&self) -> JsValue {
        self.clone().into()
    }
}

impl<T: ToJs> FromIterator<T> for Payload {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let add = |list: Self, item: T| list.with_item(&item);
        items.into_iter().fold(Self::array(), add)
    }
}

/// `object! { "name" => name, "count" => 2 }`. The values are borrowed, and absent ones are left out.
macro_rules! payload_object {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::js::Payload::object()$(.with_field($key, &$value))*
    };
}

/// `array![name, 2]`. The values are borrowed.
macro_rules! payload_array {
    ($($value:expr),* $(,)?) => {
        $crate::js::Payload::array()$(.with_item(&$value))*
    };
}

pub(crate) use {payload_array as array, payload_object as object};
