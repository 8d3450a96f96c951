//! Records in a store of the app's, which may be slow, damaged or shared with other hosts.

use super::interop::digest::digest;
use super::scope::Scope;
use crate::js::{Boxed, JsString, Payload, Result, Turn, array, error, text, within};
use crate::store::{Store, StoreLock};
use js_sys::Date;
use std::rc::Rc;

/// The format of every record that the host stores. One of version 1 has a config, and no owner.
const VERSION: f64 = 2.0;
const TIMEOUT_MS: f64 = 5000.0;

#[derive(Clone)]
pub struct AppStore {
    /// The name of the option, for errors.
    pub option: &'static str,
    pub store: Rc<dyn Store>,
}

impl AppStore {
    /// The scope's own record. `None` for an asker who is not seen.
    pub fn record(&self, subject: &'static str, scope: &Scope) -> Result<Option<StoredRecord>> {
        self.record_at(subject, scope, array![scope.server.name, scope.digest()?])
    }

    /// A record that the user's next sign-in or key writes over, so that none is left behind.
    pub fn latest_record(
        &self,
        subject: &'static str,
        scope: &Scope,
    ) -> Result<Option<StoredRecord>> {
        let place = array![scope.server.name, scope.server.folder, scope.asker.user];
        self.record_at(subject, scope, place)
    }

    fn record_at(
        &self,
        subject: &'static str,
        scope: &Scope,
        place: Payload,
    ) -> Result<Option<StoredRecord>> {
        let Some(owner) = scope.digest()? else {
            return Ok(None);
        };
        let key = |place| digest(&place).map(|digest| text!("mcp-host-{}-{}", subject, digest));
        Ok(Some(StoredRecord {
            store: self.clone(),
            key: key(place)?,
            owner,
            unowned_key: key(Payload::of(&scope.server.name))?,
            config_digest: scope.server.config_digest()?,
        }))
    }

    async fn ask<T>(&self, answer: Boxed<'static, Result<T>>) -> Result<T> {
        match within(TIMEOUT_MS, answer).await {
            Some(answer) => answer.map_err(|thrown| thrown.blaming(self.option)),
            None => Err(error!(
                Timeout,
                "The app's {} did not answer within {} ms.", self.option, TIMEOUT_MS
            )),
        }
    }

    /// `None` for a record that is absent or damaged, or that does not have this version and field.
    async fn read(
        &self,
        key: &JsString,
        version: f64,
        (field, wanted): (&'static str, &str),
    ) -> Result<Option<Payload>> {
        let text = self.ask(self.store.get(key)).await?;
        let record = text.and_then(|text| Payload::parse(&text).ok());
        Ok(record.filter(|record| {
            record.get("version").number() == Some(version)
                && record.get(field).as_string().as_deref() == Some(wanted)
        }))
    }
}

/// One key of a store. What was written there for another scope reads as absent.
#[derive(Clone)]
pub struct StoredRecord {
    store: AppStore,
    key: JsString,
    owner: String,
    /// Where version 1 kept the record, and what it bound the record to.
    unowned_key: JsString,
    config_digest: String,
}

impl StoredRecord {
    /// Another record of the same scope.
    pub fn beside(&self, suffix: &str) -> Self {
        let beside = |key| text!("{}-{}", key, suffix.to_owned());
        Self {
            key: beside(&self.key),
            unowned_key: beside(&self.unowned_key),
            ..self.clone()
        }
    }

    /// Changes take turns, so that an earlier one cannot land after a later one, whichever host makes them.
    pub fn take_turn(&self) -> Turn {
        Turn::take(self.store.store.identity(), &self.key)
    }

    pub async fn until_written(&self) {
        self.take_turn().until_served().await;
    }

    pub async fn get(&self) -> Result<Option<Payload>> {
        match self.read_own().await? {
            None if self.read_unowned().await?.is_some() => self.adopt().await,
            own => Ok(own),
        }
    }

    /// A record without an owner goes to the first who opens it. It is deleted first, so that no second can.
    async fn adopt(&self) -> Result<Option<Payload>> {
        let AppStore { store, .. } = &self.store;
        let turn = Turn::take(store.identity(), &self.unowned_key);
        turn.until_served().await;
        if let Some(record) = self.read_unowned().await? {
            self.store.ask(store.delete(&self.unowned_key)).await?;
            self.set(record.without("config")).await?;
        }
        self.read_own().await
    }

    async fn read_own(&self) -> Result<Option<Payload>> {
        let owner = ("owner", &*self.owner);
        self.store.read(&self.key, VERSION, owner).await
    }

    async fn read_unowned(&self) -> Result<Option<Payload>> {
        let config = ("config", &*self.config_digest);
        self.store.read(&self.unowned_key, 1.0, config).await
    }

    pub async fn set(&self, record: Payload) -> Result<()> {
        record.set("version", &VERSION);
        record.set("owner", &self.owner);
        record.set("savedAt", &Date::now());
        let written = self.store.store.set(&self.key, &record.stringify()?);
        self.store.ask(written).await
    }

    pub async fn delete(&self) -> Result<()> {
        let AppStore { store, .. } = &self.store;
        self.store.ask(store.delete(&self.key)).await?;
        self.store.ask(store.delete(&self.unowned_key)).await
    }

    /// Keeps other processes from the record until the guard is dropped, if the store can.
    pub async fn lock(&self) -> Result<Option<StoreLock>> {
        match self.store.store.lock(&self.key) {
            Some(granted) => self.store.ask(granted).await.map(Some),
            None => Ok(None),
        }
    }
}
