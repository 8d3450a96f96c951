//! Versioned records in a `CredentialStore`. See `Platform` in pkg-template/auth/platform.ts.

use super::channel;
use crate::error::Kind;
use crate::js::{Boxed, JsValue, Json, Result, on_drop, parse_json, stringify, wait};
use crate::{array, error, object};
use std::cell::Cell;
use std::rc::Rc;

const VERSION: f64 = 1.0;

thread_local! {
    /// Counts the writes to stores that others can reach, in this tab and in the rest.
    static SHARED_WRITES: Cell<u32> = {
        std::mem::forget(channel::listen(Rc::new(|message| {
            if message.get("changed").is_true() {
                count_shared_write();
            }
        })));
        Cell::new(0)
    };
}

fn count_shared_write() {
    SHARED_WRITES.set(SHARED_WRITES.get().wrapping_add(1));
}

pub fn encode(record: &JsValue) -> Result {
    stringify(&object! { "version" => VERSION }.merged(record))
}

/// `undefined` for what is missing or damaged. A newer record is an error, so that it is never overwritten.
pub fn decode(text: &JsValue) -> Result {
    let record = parse_json(text).unwrap_or_default();
    match record.get("version").number() {
        Some(VERSION) => Ok(record),
        Some(version) if version > VERSION => Err(error!(
            Unsupported,
            "The stored sign-in has format {}, from a newer release of mcp-wasm-client. It was left as it is: \
             reload or update the app.",
            version
        )),
        _ => Ok(JsValue::UNDEFINED),
    }
}

pub struct Vault {
    platform: JsValue,
    shared: bool,
    private_writes: Cell<u32>,
}

impl Vault {
    pub fn new(platform: JsValue) -> Self {
        Self {
            shared: platform.get("shared").is_true(),
            platform,
            private_writes: Cell::new(0),
        }
    }

    pub fn store(&self) -> JsValue {
        self.platform.get("store")
    }

    /// Changes whenever a record may have.
    pub fn revision(&self) -> u32 {
        if self.shared {
            SHARED_WRITES.get()
        } else {
            self.private_writes.get()
        }
    }

    pub async fn read(&self, name: &JsValue) -> Result {
        decode(&call(&self.store(), "get", array![name]).await?)
    }

    /// `undefined` deletes the record.
    pub fn write<'a>(&'a self, name: &'a JsValue, record: &'a JsValue) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let text = if record.is_present() {
                encode(record)?
            } else {
                JsValue::UNDEFINED
            };
            put(&self.store(), name, &text).await?;
            if self.shared {
                count_shared_write();
                channel::post(&object! { "changed" => true });
            } else {
                self.private_writes
                    .set(self.private_writes.get().wrapping_add(1));
            }
            Ok(())
        })
    }

    /// DPoP keys cannot be written as text, so they have a store of their own.
    pub fn read_key(&self, id: &JsValue) -> Boxed<'static, Result> {
        call(&self.platform.get("keys"), "get", array![id])
    }

    /// `undefined` deletes the key.
    pub fn write_key(&self, id: &JsValue, key: &JsValue) -> Boxed<'static, Result> {
        put(&self.platform.get("keys"), id, key)
    }

    /// Waits until no tab holds `name`, and holds it until the guard is dropped.
    pub async fn lock(&self, name: &JsValue) -> Result<impl Drop + use<>> {
        let release = call(&self.platform, "lock", array![name]).await?;
        Ok(on_drop(move || drop(release.call(array![]))))
    }
}

fn put(store: &JsValue, name: &JsValue, value: &JsValue) -> Boxed<'static, Result> {
    if value.is_present() {
        call(store, "set", array![name, value])
    } else {
        call(store, "delete", array![name])
    }
}

fn call(store: &JsValue, method: &'static str, args: JsValue) -> Boxed<'static, Result> {
    let outcome = wait(store.invoke(method, args));
    Box::pin(async {
        outcome
            .await
            .map_err(|error| error.or_wrap(Kind::Usage, "The credential store failed: {}"))
    })
}
