//! A provider's store and its locks.

use super::records;
use crate::auth::platform::channel::{self, TabMessage};
use crate::auth::platform::dpop::DpopKey;
use crate::error::Kind;
use crate::js::{Boxed, Error, JsString, Payload, Result, object, same, wait};
use js_sys::Function;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// What a method of a store returned, which may be a promise, or what it threw.
type StoreAnswer = std::result::Result<JsValue, JsValue>;

// See pkg-template/auth/platform.ts.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Platform;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &Platform) -> Payload;
    #[wasm_bindgen(method, getter)]
    fn store(this: &Platform) -> Shelf;
    #[wasm_bindgen(method, getter)]
    fn keys(this: &Platform) -> Option<Shelf>;
    #[wasm_bindgen(catch, method)]
    fn lock(this: &Platform, name: &JsString) -> std::result::Result<JsValue, JsValue>;

    type Shelf;
    #[wasm_bindgen(catch, method)]
    fn get(this: &Shelf, key: &JsString) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn set(this: &Shelf, key: &JsString, value: &JsValue) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn delete(this: &Shelf, key: &JsString) -> std::result::Result<JsValue, JsValue>;
}

thread_local! {
    /// Counts the writes to any store, in this tab and in the rest.
    static WRITES: Cell<u32> = {
        std::mem::forget(channel::listen(Rc::new(|message| {
            if matches!(message, TabMessage::StoreChanged) {
                count_write();
            }
        })));
        Cell::new(0)
    };
}

fn count_write() {
    WRITES.set(WRITES.get().wrapping_add(1));
}

/// Changes whenever a record may have, as far as this realm and the other tabs go.
pub fn revision() -> u32 {
    WRITES.get()
}

#[derive(Clone, Copy, PartialEq)]
pub enum StoreKind {
    /// A `Map`, which only this realm can reach.
    Memory,
    /// The browser's own, for all tabs of the origin.
    Origin,
    /// The app's. Other processes may write to it, and it may answer each caller for a different user.
    Custom,
}

pub struct Vault {
    pub kind: StoreKind,
    platform: Platform,
    store: Shelf,
    /// Where a browser keeps DPoP keys.
    keys: Option<Shelf>,
}

impl Vault {
    pub fn new(platform: Platform) -> Self {
        let kind = match platform.kind() {
            kind if kind.is("memory") => StoreKind::Memory,
            kind if kind.is("origin") => StoreKind::Origin,
            _ => StoreKind::Custom,
        };
        Self {
            kind,
            store: platform.store(),
            keys: platform.keys(),
            platform,
        }
    }

    pub fn has_store_of(&self, other: &Self) -> bool {
        same(&self.store, &other.store)
    }

    /// Absent if there is no such record.
    pub fn read(&self, name: &JsString) -> Boxed<'static, Result<Payload>> {
        settle(self.store.get(name), records::decode)
    }

    /// An absent record is deleted.
    pub fn write(&self, name: &JsString, record: Payload) -> Boxed<'static, Result<Payload>> {
        let answer = match record.present() {
            Some(record) => records::encode(&record).and_then(|text| self.store.set(name, &text)),
            None => self.store.delete(name),
        };
        let is_shared = self.kind != StoreKind::Memory;
        settle(
            answer,
            if is_shared {
                tell_all_tabs
            } else {
                tell_this_realm
            },
        )
    }

    /// Whether a key that cannot be exported can be kept.
    pub fn keeps_keys(&self) -> bool {
        self.keys.is_some()
    }

    pub async fn read_key(&self, id: &str) -> Result<Option<Rc<DpopKey>>> {
        let key = self.on_keys(id, &Shelf::get).await?.present();
        Ok(key.map(|key| DpopKey::new(key.get("privateKey"), &key.get("jwk"))))
    }

    pub fn write_key(&self, id: &str, key: &DpopKey) -> Boxed<'static, Result<Payload>> {
        let record = object! { "privateKey" => key.private, "jwk" => key.public_jwk };
        self.on_keys(id, &|keys, id| keys.set(id, &record))
    }

    pub fn delete_key(&self, id: &str) -> Boxed<'static, Result<Payload>> {
        self.on_keys(id, &Shelf::delete)
    }

    /// Does nothing where no keys are kept.
    fn on_keys(
        &self,
        id: &str,
        action: &dyn Fn(&Shelf, &JsString) -> StoreAnswer,
    ) -> Boxed<'static, Result<Payload>> {
        let answer = self.keys.as_ref().map(|keys| action(keys, &id.into()));
        settle(answer.unwrap_or(Ok(JsValue::UNDEFINED)), Ok)
    }

    /// Waits until no tab or process holds `name`, and holds it until the guard is dropped.
    pub fn lock(&self, name: &JsString) -> Boxed<'static, Result<Lock>> {
        settle(self.platform.lock(name), |release| {
            Ok(Lock(release.unchecked_into()))
        })
    }
}

fn tell_this_realm(answer: Payload) -> Result<Payload> {
    count_write();
    Ok(answer)
}

fn tell_all_tabs(answer: Payload) -> Result<Payload> {
    channel::post(TabMessage::StoreChanged);
    tell_this_realm(answer)
}

/// The function that releases a lock.
pub struct Lock(Function);

impl Drop for Lock {
    #[inline(never)]
    fn drop(&mut self) {
        // It only resolves a promise.
        _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

/// Awaits a store's answer, and gives what `then` makes of it.
fn settle<T: 'static>(
    answer: StoreAnswer,
    then: fn(Payload) -> Result<T>,
) -> Boxed<'static, Result<T>> {
    let answer = wait(answer.map_err(Error::from));
    Box::pin(async move {
        match answer.await {
            Ok(value) => then(value.unchecked_into()),
            Err(error) => Err(error.or_wrap(Kind::Usage, "The credential store failed: {}")),
        }
    })
}
