//! The app's functions, and ours as the app sees them.

use super::error::Result;
use super::future::on_drop;
use super::payload::{Payload, array};
use super::promise::{Settlement, wait};
use js_sys::Function;
use std::any::Any;
use wasm_bindgen::prelude::*;

/// A function of the app's, with the object that it is a method of.
#[derive(Clone)]
pub struct Callback {
    function: Function,
    receiver: JsValue,
}

impl Callback {
    /// `None` if the value is not a function.
    pub fn new(function: JsValue) -> Option<Self> {
        Self::method(function, JsValue::UNDEFINED)
    }

    pub fn method(function: JsValue, receiver: JsValue) -> Option<Self> {
        let function = function.dyn_into().ok()?;
        Some(Self { function, receiver })
    }

    pub fn function(&self) -> &JsValue {
        &self.function
    }

    /// `args` is an [`array!`](super::array).
    pub fn call(&self, args: Payload) -> Result<JsValue> {
        Ok(self.function.apply(&self.receiver, args.unchecked_ref())?)
    }

    /// Calls it now, and awaits what it gives.
    pub fn run(&self, args: Payload) -> Settlement {
        wait(self.call(args))
    }
}

/// A JS function of one argument. The garbage collector frees it.
pub fn closure(body: impl Fn(JsValue) + 'static) -> Function {
    #[inline(never)]
    fn wrap(body: Box<dyn Fn(JsValue)>) -> Function {
        Closure::wrap(body).into_js_value().unchecked_into()
    }
    wrap(Box::new(body))
}

/// Calls a JS function that lets go of something, such as a lock or a listener, when the guard is dropped.
/// If it throws, there is nobody left to tell.
pub fn call_on_drop(release: JsValue) -> Box<dyn Any> {
    let release = Callback::new(release);
    Box::new(on_drop(move || {
        _ = release.as_ref().map(|release| release.call(array![]));
    }))
}
