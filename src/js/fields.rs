//! Reading an object of the app's at the boundary, so that a mistake is a `usage` error that names it.

use super::callback::Callback;
use super::error::{Error, Result, error};
use super::literal::literal;
use super::payload::{Payload, same};
use js_sys::{JsString, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(module = "/src/js/runtime.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn read(holder: &JsValue, key: &JsString) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    fn write(holder: &JsValue, key: &JsString, value: &JsValue)
    -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    fn invoke(
        holder: &JsValue,
        key: &JsString,
        args: &Payload,
    ) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = typeOf)]
    fn type_of(value: &JsValue) -> std::result::Result<JsString, JsValue>;
}

/// Options, or any other object that the app made. A field that is `null` counts as left out.
#[derive(Clone, Default)]
pub struct Fields(Option<JsValue>);

impl Fields {
    /// An absent object has no fields. `name` is for the error.
    pub fn of(object: &JsValue, name: &'static str) -> Result<Self> {
        if object.is_null_or_undefined() {
            Ok(Self(None))
        } else if has_type(object, name, "object")? {
            Ok(Self(Some(object.clone())))
        } else {
            Err(error!(Usage, "{} must be an object.", name))
        }
    }

    /// The object itself.
    pub fn source(&self) -> Option<&JsValue> {
        self.0.as_ref()
    }

    /// Any value.
    #[inline(never)]
    pub fn value(&self, key: &'static str) -> Result<Option<JsValue>> {
        let Some(object) = &self.0 else {
            return Ok(None);
        };
        let value = read(object, literal(key)).map_err(|thrown| unreadable(key, thrown))?;
        Ok((!value.is_null_or_undefined()).then_some(value))
    }

    /// An own field, for a key that a server or a user chose. `name` is the object's, for the error.
    pub fn own_value(&self, key: &JsValue, name: &'static str) -> Result<Option<JsValue>> {
        let Some(object) = &self.0 else {
            return Ok(None);
        };
        let blame = |thrown| unreadable(name, thrown);
        let descriptor =
            Reflect::get_own_property_descriptor(object.unchecked_ref::<Object>(), key);
        if descriptor.map_err(blame)?.is_undefined() {
            return Ok(None);
        }
        let value = read(object, key.unchecked_ref()).map_err(blame)?;
        Ok((!value.is_null_or_undefined()).then_some(value))
    }

    #[inline(never)]
    fn typed(&self, key: &'static str, expected: &'static str) -> Result<Option<JsValue>> {
        match self.value(key)? {
            Some(value) if !has_type(&value, key, expected)? => {
                Err(error!(Usage, "{} must be of type {}.", key, expected))
            }
            value => Ok(value),
        }
    }

    /// A string, left in JS.
    pub fn text(&self, key: &'static str) -> Result<Option<JsString>> {
        Ok(self.typed(key, "string")?.map(JsCast::unchecked_into))
    }

    pub fn string(&self, key: &'static str) -> Result<Option<String>> {
        Ok(self.text(key)?.map(String::from))
    }

    /// It may be `NaN`.
    pub fn number(&self, key: &'static str) -> Result<Option<f64>> {
        let number = self.typed(key, "number")?.map(Payload::unchecked_from_js);
        Ok(number.map(|number| number.number().unwrap_or(f64::NAN)))
    }

    pub fn flag(&self, key: &'static str) -> Result<Option<bool>> {
        Ok(self.typed(key, "boolean")?.map(|flag| flag.is_truthy()))
    }

    /// A function, which is called as a method of this object.
    pub fn callback(&self, key: &'static str) -> Result<Option<Callback>> {
        let receiver = self.0.clone().unwrap_or_default();
        let function = self.typed(key, "function")?;
        Ok(function.and_then(|function| Callback::method(function, receiver)))
    }

    /// Calls a method, if there is one. What it throws comes back as it is.
    pub fn invoke(&self, key: &'static str, args: Payload) -> Result<JsValue> {
        Ok(invoke(
            self.source().unwrap_or(&JsValue::UNDEFINED),
            literal(key),
            &args,
        )?)
    }

    pub fn write(&self, key: &'static str, value: &JsValue) -> Result<()> {
        Ok(write(
            self.source().unwrap_or(&JsValue::UNDEFINED),
            literal(key),
            value,
        )?)
    }

    pub fn nested(&self, key: &'static str) -> Result<Self> {
        self.typed(key, "object").map(Self)
    }

    /// Our own copy of some JSON, which the app is then free to change.
    pub fn json(&self, key: &'static str) -> Result<Option<Payload>> {
        let value = self.value(key)?;
        value.map(|value| copy_json(&value, key)).transpose()
    }

    /// One of a few strings, as the value beside it.
    pub fn choice<T: Copy>(
        &self,
        key: &'static str,
        choices: &[(&'static str, T)],
    ) -> Result<Option<T>> {
        let Some(value) = self.value(key)? else {
            return Ok(None);
        };
        match choices.iter().find(|(name, _)| same(&value, literal(name))) {
            Some((_, choice)) => Ok(Some(*choice)),
            None => {
                let names: Payload = choices.iter().map(|(name, _)| name).collect();
                Err(error!(
                    Usage,
                    "{} must be one of {}.",
                    key,
                    names.stringify()?
                ))
            }
        }
    }

    /// The field `signal`.
    pub fn signal(&self) -> Result<Option<AbortSignal>> {
        match self.value("signal")? {
            Some(signal)
                if !signal
                    .unchecked_ref::<Payload>()
                    .get("addEventListener")
                    .is_function() =>
            {
                Err(error!(Usage, "signal must be an AbortSignal."))
            }
            signal => Ok(signal.map(JsCast::unchecked_into)),
        }
    }

    /// The fields that are set, for an object whose keys the app chooses.
    pub fn entries(&self) -> Result<Vec<(JsString, JsValue)>> {
        let object = Payload::of(&self.0);
        let mut entries = Vec::new();
        for key in object.keys() {
            let value = read(&object, &key).map_err(|thrown| unreadable("An option", thrown))?;
            if !value.is_null_or_undefined() {
                entries.push((key, value));
            }
        }
        Ok(entries)
    }

    /// The keys that are set and are not among `known`.
    pub fn unknown_keys(
        &self,
        known: &'static [&'static str],
    ) -> impl Iterator<Item = JsString> + use<> {
        let object = Payload::of(&self.0);
        object.keys().filter(move |key| {
            !key.unchecked_ref::<Payload>().is_any(known) && object.get_key(key).is_present()
        })
    }
}

/// Our own copy of what the app gave as JSON. `name` is for the error.
pub fn copy_json(value: &JsValue, name: &'static str) -> Result<Payload> {
    Payload::copy_of(value).map_err(|thrown| {
        let cause = Error::from(thrown);
        error!(
            Usage,
            "{} must be JSON, with no cycle: {}",
            name,
            cause.message()
        )
        .with_cause(&cause)
    })
}

fn has_type(value: &JsValue, name: &'static str, expected: &'static str) -> Result<bool> {
    let actual = type_of(value).map_err(|thrown| unreadable(name, thrown))?;
    Ok(same(&actual, literal(expected)))
}

fn unreadable(name: &'static str, thrown: JsValue) -> Error {
    let cause = Error::from(thrown);
    error!(Usage, "{} could not be read: {}", name, cause.message()).with_cause(&cause)
}
