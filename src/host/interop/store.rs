//! Records in a store of the app's, which may be slow, damaged or shared with other hosts.

use super::async_function::async_function;
use crate::host::lines::{LinesByKey, PlaceForKey};
use crate::js::{
    Boxed, Callback, Fields, JsString, JsValue, Payload, Result, Slot, array, error, first,
    on_drop, within,
};
use std::rc::Rc;

/// The format of every record that the host stores.
const VERSION: f64 = 1.0;
const TIMEOUT_MS: f64 = 5000.0;

/// The app's `get`, `set`, `delete` and perhaps `lock`.
pub struct AppStore {
    /// The name of the option, for errors.
    option: &'static str,
    get: Callback,
    set: Callback,
    delete: Callback,
    lock: Option<Callback>,
    lines: LinesByKey,
}

impl AppStore {
    pub fn read(options: &Fields, option: &'static str) -> Result<Option<Rc<Self>>> {
        let store = options.nested(option)?;
        if store.source().is_none() {
            return Ok(None);
        }
        let method = |name| {
            let missing = || {
                error!(
                    Usage,
                    "{} must have get(), set() and delete(), as a Map does.", option
                )
            };
            store.callback(name)?.ok_or_else(missing)
        };
        Ok(Some(Rc::new(Self {
            option,
            get: method("get")?,
            set: method("set")?,
            delete: method("delete")?,
            lock: store.callback("lock")?,
            lines: LinesByKey::default(),
        })))
    }
}

/// One key of a store. What was written there for another config reads as absent.
#[derive(Clone)]
pub struct StoredRecord {
    pub store: Rc<AppStore>,
    pub key: String,
    pub config_digest: String,
}

impl StoredRecord {
    /// Another record for the same config.
    pub fn beside(&self, suffix: &str) -> Self {
        Self {
            key: [&self.key, "-", suffix].concat(),
            ..self.clone()
        }
    }

    /// Changes take turns, so that an earlier one cannot land after a later one.
    pub fn join_line(&self) -> PlaceForKey {
        self.store.lines.join(&self.key)
    }

    pub async fn until_written(&self) {
        self.join_line().until_served().await;
    }

    /// `None` for a record that is absent, damaged, or of another version.
    pub async fn get(&self) -> Result<Option<Payload>> {
        let text = Payload::of(&self.ask(&self.store.get, array![self.key]).await?).text();
        let record = text.and_then(|text: JsString| Payload::parse(&text).ok());
        Ok(record.filter(|record| {
            record.get("version").number() == Some(VERSION)
                && record
                    .get("config")
                    .equals(&Payload::of(&self.config_digest))
        }))
    }

    pub async fn set(&self, record: Payload) -> Result<()> {
        record.set("version", &VERSION);
        record.set("config", &self.config_digest);
        self.ask(&self.store.set, array![self.key, record.stringify()?])
            .await
            .map(drop)
    }

    pub async fn delete(&self) -> Result<()> {
        self.ask(&self.store.delete, array![self.key])
            .await
            .map(drop)
    }

    /// Keeps other processes from the record until the guard is dropped, if the store can.
    pub async fn lock(&self) -> Result<impl Drop + use<>> {
        let (acquired, released) = (Rc::<Slot<()>>::default(), Rc::<Slot<()>>::default());
        let release = released.clone();
        let guard = on_drop(move || release.fill(()));
        let Some(lock) = &self.store.lock else {
            return Ok(guard);
        };
        let acquire = acquired.clone();
        let hold = async_function(move |_| {
            acquire.fill(());
            let released = released.clone();
            Box::pin(async move {
                released.take().await;
                Ok(JsValue::UNDEFINED)
            })
        });
        let held: Boxed<Result<JsValue>> = Box::pin(async {
            acquired.take().await;
            Ok(JsValue::UNDEFINED)
        });
        first(held, Box::pin(self.ask(lock, array![self.key, hold]))).await?;
        Ok(guard)
    }

    async fn ask(&self, method: &Callback, args: Payload) -> Result<JsValue> {
        let option = self.store.option;
        match within(TIMEOUT_MS, method.run(args)).await {
            Some(answer) => answer.map_err(|thrown| thrown.blaming(option)),
            None => Err(error!(
                Timeout,
                "The app's {} did not answer within {} ms.", option, TIMEOUT_MS
            )),
        }
    }
}
