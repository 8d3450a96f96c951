//! A provider's store and its locks.

use super::records;
use crate::auth::platform::channel::{self, TabMessage};
use crate::auth::platform::dpop::DpopKey;
use crate::error::Kind;
use crate::js::{
    Error, Fields, JsString, Payload, Result, Turn, array, global, object, same, text,
};
use crate::store::{JsStore, Store, StoreLock, hold_lock};
use js_sys::Map;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/auth/storage/indexed_db.js")]
extern "C" {
    #[wasm_bindgen(js_name = indexedDbStore)]
    fn indexed_db_store() -> JsValue;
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
    /// `None` outside a browser.
    static ORIGIN_STORE: Option<Rc<JsStore>> = match global("indexedDB").is_undefined() {
        true => None,
        false => JsStore::read(&indexed_db_store()),
    };
    /// Two store objects may be faces of one database, so these all wait in the lines of this one.
    static ANY_STORE: JsValue = Payload::object().into();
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
    store: Rc<dyn Store>,
    /// Where a browser keeps DPoP keys, which cannot be exported.
    keys: Option<Rc<JsStore>>,
}

impl Vault {
    /// Without a store of the app's, credentials are kept by a browser if they should `persist`, and else in memory.
    pub fn new(own: Option<Rc<dyn Store>>, persist: bool) -> Self {
        let keys = (own.is_some() || persist)
            .then(|| ORIGIN_STORE.with(Clone::clone))
            .flatten();
        let (kind, store): (_, Rc<dyn Store>) = match (own, &keys) {
            (Some(own), _) if is_map(own.identity()) => (StoreKind::Memory, own),
            (Some(own), _) => (StoreKind::Custom, own),
            (None, Some(origin)) => (StoreKind::Origin, origin.clone()),
            (None, None) => (StoreKind::Memory, JsStore::in_memory()),
        };
        Self { kind, store, keys }
    }

    pub fn has_store_of(&self, other: &Self) -> bool {
        same(self.store.identity(), other.store.identity())
    }

    /// Absent if there is no such record.
    pub async fn read(&self, name: &JsString) -> Result<Payload> {
        let text = self.store.get(name).await.map_err(blame_store)?;
        records::decode(Payload::of(&text))
    }

    /// An absent record is deleted.
    pub async fn write(&self, name: &JsString, record: Payload) -> Result<()> {
        let writing = match record.present() {
            Some(record) => self.store.set(name, &records::encode(&record)?),
            None => self.store.delete(name),
        };
        writing.await.map_err(blame_store)?;
        if self.kind != StoreKind::Memory {
            channel::post(TabMessage::StoreChanged);
        }
        count_write();
        Ok(())
    }

    /// Whether a key that cannot be exported can be kept.
    pub fn keeps_keys(&self) -> bool {
        self.keys.is_some()
    }

    pub async fn read_key(&self, id: &str) -> Result<Option<Rc<DpopKey>>> {
        let key = self.on_keys("get", id, None).await?.present();
        Ok(key.map(|key| DpopKey::new(key.get("privateKey"), &key.get("jwk"))))
    }

    pub async fn write_key(&self, id: &str, key: &DpopKey) -> Result<Payload> {
        let record = object! { "privateKey" => key.private, "jwk" => key.public_jwk };
        self.on_keys("set", id, Some(record)).await
    }

    pub async fn delete_key(&self, id: &str) -> Result<Payload> {
        self.on_keys("delete", id, None).await
    }

    /// Does nothing where no keys are kept.
    async fn on_keys(
        &self,
        method: &'static str,
        id: &str,
        record: Option<Payload>,
    ) -> Result<Payload> {
        let Some(keys) = &self.keys else {
            return Ok(Payload::default());
        };
        let answer = keys.run(method, array![JsString::from(id), record]).await;
        answer.map_err(blame_store)
    }

    /// Waits until no tab or process holds `name`, and holds it until the guard is dropped.
    pub async fn lock(&self, name: &JsString) -> Result<StoreLock> {
        if let Some(own) = self.store.lock(name) {
            return own.await.map_err(blame_store);
        }
        let turn = if self.kind == StoreKind::Memory {
            Turn::take(self.store.identity(), name)
        } else if let Some(held) = web_lock(name).await {
            return Ok(held);
        } else {
            ANY_STORE.with(|store| Turn::take(store, name))
        };
        turn.until_served().await;
        Ok(Box::new(turn))
    }
}

/// A subclass that has its own `get` may answer for anyone, from anywhere.
fn is_map(store: &JsValue) -> bool {
    let get = |object: &JsValue| Payload::of(object).get("get");
    same(&get(store), &get(&Map::new()))
}

/// `None` where there are no Web Locks. A sandboxed frame has them and may not use them.
async fn web_lock(name: &JsString) -> Option<StoreLock> {
    let locks = Fields::of(&global("navigator"), "navigator")
        .ok()?
        .nested("locks");
    let request = locks.ok()?.callback("request").ok()??;
    hold_lock(&request, &text!("mcp-wasm-client {}", name))
        .await
        .ok()
}

fn blame_store(error: Error) -> Error {
    error.or_wrap(Kind::Usage, "The credential store failed: {}")
}
