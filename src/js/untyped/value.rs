//! Reading and changing JS values where they are, without copying them into wasm.

use crate::js::{Error, JsValue, Result, ToJs, raw};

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
    /// The keys as an array; empty for anything but an object.
    fn key_list(&self) -> JsValue;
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
        raw::get(self, crate::js::untyped::literal(key))
    }

    fn has(&self, key: &'static str) -> bool {
        raw::has(self, crate::js::untyped::literal(key))
    }

    fn get_key(&self, key: &JsValue) -> JsValue {
        raw::get_own(self, key)
    }

    fn set(&self, key: &'static str, value: &impl ToJs) {
        raw::set(self, crate::js::untyped::literal(key), &value.to_js());
    }

    fn set_key(&self, key: &JsValue, value: &JsValue) {
        raw::set(self, key, value);
    }

    fn remove(&self, key: &'static str) {
        raw::remove(self, crate::js::untyped::literal(key));
    }

    fn remove_key(&self, key: &JsValue) {
        raw::remove(self, key);
    }

    fn keys(&self) -> Items {
        self.key_list().items()
    }

    fn key_list(&self) -> JsValue {
        raw::keys(self)
    }

    fn items(&self) -> Items {
        Items {
            list: self.clone(),
            indices: 0..self.count(),
        }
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
        raw::same(self, crate::js::untyped::literal(text))
    }

    fn is_any(&self, texts: &[&'static str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    fn matches(&self, pattern: &'static str) -> bool {
        raw::matches(self, crate::js::untyped::literal(pattern))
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
        if self.is_present() {
            self
        } else {
            fallback.to_js()
        }
    }

    fn merged(&self, extra: &JsValue) -> JsValue {
        raw::merge(self, extra)
    }

    fn without(&self, key: &'static str) -> JsValue {
        raw::without(self, crate::js::untyped::literal(key))
    }

    fn deep_copy(&self) -> Result {
        Ok(crate::js::Payload::copy_of(self)?.into())
    }

    fn weigh(&self, depth: f64) -> Option<f64> {
        raw::weigh(self, depth).ok()
    }

    fn mentions(&self, key: &'static str) -> bool {
        raw::mentions(self, crate::js::untyped::literal(key)).unwrap_or(true)
    }

    fn call(&self, args: JsValue) -> Result {
        raw::apply(self, &JsValue::UNDEFINED, &args).map_err(Error::from)
    }

    fn invoke(&self, method: &'static str, args: JsValue) -> Result {
        raw::apply(&self.get(method), self, &args).map_err(Error::from)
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
