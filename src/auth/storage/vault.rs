//! A provider's store and its locks. See `Platform` in pkg-template/auth/platform.ts.

use super::records;
use crate::auth::platform::channel;
use crate::auth::platform::dpop::DpopKey;
use crate::error::Kind;
use crate::js::{Boxed, Fields, JsString, JsValue, Payload, Result, array, object, same, wait};
use js_sys::Function;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::JsCast;

thread_local! {
    /// Counts the writes to any store, in this tab and in the rest.
    static WRITES: Cell<u32> = {
        std::mem::forget(channel::listen(Rc::new(|message| {
            if message.has("changed") {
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
    platform: Fields,
    store: Fields,
    /// Where a browser keeps DPoP keys. Elsewhere it has no fields.
    keys: Fields,
}

impl Vault {
    pub fn new(platform: Fields) -> Result<Self> {
        let kind = Payload::of(&platform.value("kind")?);
        let kind = if kind.is("memory") {
            StoreKind::Memory
        } else if kind.is("origin") {
            StoreKind::Origin
        } else {
            StoreKind::Custom
        };
        Ok(Self {
            kind,
            store: platform.nested("store")?,
            keys: platform.nested("keys")?,
            platform,
        })
    }

    pub fn has_store_of(&self, other: &Self) -> bool {
        self.store
            .source()
            .zip(other.store.source())
            .is_some_and(|(own, other)| same(own, other))
    }

    /// Absent if there is no such record.
    pub fn read(&self, name: &JsString) -> Boxed<'static, Result<Payload>> {
        let text = call(&self.store, "get", array![name]);
        Box::pin(async { records::decode(text.await?) })
    }

    /// An absent record is deleted.
    pub fn write<'a>(&'a self, name: &'a JsString, record: Payload) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let writing = if record.is_present() {
                call(&self.store, "set", array![name, records::encode(&record)?])
            } else {
                call(&self.store, "delete", array![name])
            };
            writing.await?;
            count_write();
            if self.kind != StoreKind::Memory {
                channel::post(&object! { "changed" => true });
            }
            Ok(())
        })
    }

    /// Whether a key that cannot be exported can be kept.
    pub fn keeps_keys(&self) -> bool {
        self.keys.source().is_some()
    }

    pub async fn read_key(&self, id: &String) -> Result<Option<DpopKey>> {
        let key = call(&self.keys, "get", array![id]).await?.present();
        Ok(key.map(|key| DpopKey {
            private: key.get("privateKey"),
            public_jwk: key.get("jwk"),
        }))
    }

    pub fn write_key(&self, id: &String, key: &DpopKey) -> Boxed<'static, Result<Payload>> {
        call(
            &self.keys,
            "set",
            array![
                id,
                object! { "privateKey" => key.private, "jwk" => key.public_jwk }
            ],
        )
    }

    pub fn delete_key(&self, id: &String) -> Boxed<'static, Result<Payload>> {
        call(&self.keys, "delete", array![id])
    }

    /// Waits until no tab or process holds `name`, and holds it until the guard is dropped.
    pub fn lock(&self, name: &JsString) -> Boxed<'static, Result<Lock>> {
        let release = call(&self.platform, "lock", array![name]);
        Box::pin(async { Ok(Lock(release.await?)) })
    }
}

/// The function that releases a lock.
pub struct Lock(Payload);

impl Drop for Lock {
    #[inline(never)]
    fn drop(&mut self) {
        // It only resolves a promise.
        _ = self
            .0
            .unchecked_ref::<Function>()
            .call0(&JsValue::UNDEFINED);
    }
}

/// Gives nothing if `holder` has no such method.
fn call(holder: &Fields, method: &'static str, args: Payload) -> Boxed<'static, Result<Payload>> {
    let method = holder.callback(method);
    let outcome = wait(
        method.and_then(|method| method.map_or(Ok(JsValue::UNDEFINED), |method| method.call(args))),
    );
    Box::pin(async {
        let value = outcome
            .await
            .map_err(|error| error.or_wrap(Kind::Usage, "The credential store failed: {}"))?;
        Ok(value.unchecked_into())
    })
}
