//! The seam between sign-in or the host and wherever they keep their records.

use crate::js::{
    Boxed, Callback, Fields, JsString, JsValue, Payload, Result, array, call_on_drop, first,
    rejection, wait,
};
use std::any::Any;
use std::rc::Rc;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(module = "/src/store.js")]
extern "C" {
    #[wasm_bindgen(js_name = newHold)]
    fn new_hold() -> Payload;
}

/// Holds a lock until it is dropped.
pub type StoreLock = Box<dyn Any>;

/// Text by key. Each step begins at once, in the caller's async context, and a write goes on if its future is
/// dropped. A failure comes back as the store gave it, for the caller to explain.
pub trait Store {
    fn get(&self, key: &JsString) -> Boxed<'static, Result<Option<JsString>>>;

    fn set(&self, key: &JsString, value: &JsString) -> Boxed<'static, Result<()>>;

    fn delete(&self, key: &JsString) -> Boxed<'static, Result<()>>;

    /// Waits until no other tab or process holds `name`. `None` if the store has no locks.
    fn lock(&self, name: &JsString) -> Option<Boxed<'static, Result<StoreLock>>>;

    /// An object that is the same for all who were given this store.
    fn identity(&self) -> &JsValue;
}

/// An object with `get`, `set`, `delete` and perhaps `lock`, such as a `Map`.
pub struct JsStore(JsValue);

impl JsStore {
    /// `None` if it lacks a method.
    pub fn read(object: &JsValue) -> Option<Rc<Self>> {
        let store = Self(object.clone());
        let has_method = |name: &&'static str| matches!(store.method(name), Ok(Some(_)));
        let is_store = ["get", "set", "delete"].iter().all(has_method);
        is_store.then(|| Rc::new(store))
    }

    pub fn in_memory() -> Rc<Self> {
        Rc::new(Self(js_sys::Map::new().into()))
    }

    fn method(&self, name: &'static str) -> Result<Option<Callback>> {
        Fields::of(&self.0, "store")?.callback(name)
    }

    /// Calls a method with any values, for a store that can also hold what is not text.
    pub fn run(&self, method: &'static str, args: Payload) -> Boxed<'static, Result<Payload>> {
        let answer =
            wait(Fields::of(&self.0, "store").and_then(|store| store.invoke(method, args)));
        Box::pin(async { Ok(Payload::of(&answer.await?)) })
    }

    fn write(&self, method: &'static str, args: Payload) -> Boxed<'static, Result<()>> {
        let answer = self.run(method, args);
        Box::pin(async { answer.await.map(drop) })
    }
}

impl Store for JsStore {
    fn get(&self, key: &JsString) -> Boxed<'static, Result<Option<JsString>>> {
        let answer = self.run("get", array![key]);
        Box::pin(async { Ok(answer.await?.text()) })
    }

    fn set(&self, key: &JsString, value: &JsString) -> Boxed<'static, Result<()>> {
        self.write("set", array![key, value])
    }

    fn delete(&self, key: &JsString) -> Boxed<'static, Result<()>> {
        self.write("delete", array![key])
    }

    fn lock(&self, name: &JsString) -> Option<Boxed<'static, Result<StoreLock>>> {
        match self.method("lock").transpose()? {
            Ok(lock) => Some(hold_lock(&lock, name)),
            Err(error) => Some(Box::pin(async { Err(error) })),
        }
    }

    fn identity(&self) -> &JsValue {
        &self.0
    }
}

/// Takes a lock from a function `(name, work)`, such as `navigator.locks.request`. If the future is dropped
/// first, the lock is released as soon as it is granted.
pub fn hold_lock(lock: &Callback, name: &JsString) -> Boxed<'static, Result<StoreLock>> {
    let hold = new_hold();
    let refused = rejection(lock.call(array![name, hold.get("work")]));
    let granted = wait(Ok(hold.get("granted").into()));
    let guard = call_on_drop(hold.get("release").into());
    Box::pin(async {
        first(granted, refused).await?;
        Ok(guard)
    })
}
