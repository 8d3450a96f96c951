//! What the `cache` option keeps of one server for one scope. A failure here costs only speed, and is a warning.

use crate::host::client::{ListKind, ServerClient};
use crate::host::context::HostContext;
use crate::host::scope::Scope;
use crate::host::storage::StoredRecord;
use crate::js::{Boxed, JsString, Payload, Result, object, spawn, within};
use js_sys::Date;
use std::rc::Rc;

/// A cache that is slower than this is not worth waiting for.
pub const CACHE_PATIENCE_MS: f64 = 1000.0;

/// Deeper than this, a record is not one that a client has passed.
const MAX_DEPTH: f64 = 1024.0;

/// A model cannot call a tool that it is not offered, so nothing else would start a lazy server that has gained one.
const IDLE_LIFETIME_MS: f64 = 86_400_000.0;

/// What a server said of itself when it was last seen.
#[derive(Clone, Default)]
pub struct ServerOutline {
    has_resources: bool,
    has_prompts: bool,
    pub instructions: Option<JsString>,
    seen_at: f64,
}

impl ServerOutline {
    pub fn of(client: &dyn ServerClient) -> Self {
        Self {
            has_resources: client.declared(ListKind::Resources).is_some(),
            has_prompts: client.declared(ListKind::Prompts).is_some(),
            instructions: client.instructions(),
            seen_at: Date::now(),
        }
    }

    pub fn has(&self, kind: ListKind) -> bool {
        match kind {
            ListKind::Tools => true,
            ListKind::Resources | ListKind::Templates => self.has_resources,
            ListKind::Prompts => self.has_prompts,
        }
    }

    pub fn is_old(&self) -> bool {
        (Date::now() - self.seen_at).abs() > IDLE_LIFETIME_MS
    }
}

pub struct ServerCache {
    pub context: Rc<HostContext>,
    scope: Rc<Scope>,
    catalogue: StoredRecord,
    pub snapshots: StoredRecord,
}

impl ServerCache {
    /// `None` without the option, and for an asker who is not seen.
    pub fn of(context: &Rc<HostContext>, scope: &Rc<Scope>) -> Result<Option<Rc<Self>>> {
        let Some(store) = &context.options.cache else {
            return Ok(None);
        };
        let catalogue = store.latest_record("catalogue", scope)?;
        let records = catalogue.zip(store.latest_record("snapshot", scope)?);
        Ok(records.map(|(catalogue, snapshots)| {
            Rc::new(Self {
                context: context.clone(),
                scope: scope.clone(),
                catalogue,
                snapshots,
            })
        }))
    }

    pub async fn load(self: &Rc<Self>) -> Option<(Payload, ServerOutline)> {
        self.catalogue.until_written().await;
        let record = self.tolerate(self.catalogue.get().await)??;
        // Version 1 knew only this of its user, who may have signed out since.
        if record.get("signedIn").is_true() && self.scope.asker.account.is_none() {
            self.erase();
            return None;
        }
        let tools = record.get("tools");
        let is_sound = tools.is_array()
            && tools.items().all(|tool| tool.get("name").is_string())
            && Payload::weigh(&tools, MAX_DEPTH).is_ok();
        let outline = ServerOutline {
            has_resources: record.get("hasResources").is_true(),
            has_prompts: record.get("hasPrompts").is_true(),
            instructions: record.get("instructions").text(),
            seen_at: record.get("savedAt").number().unwrap_or_default(),
        };
        is_sound.then_some((tools, outline))
    }

    pub fn save(self: &Rc<Self>, tools: &Payload, outline: &ServerOutline) {
        let json = object! {
            "tools" => tools,
            "hasResources" => outline.has_resources,
            "hasPrompts" => outline.has_prompts,
            "instructions" => outline.instructions,
        };
        self.write(&self.catalogue, async |record| record.set(json).await);
    }

    pub fn erase(self: &Rc<Self>) {
        for record in [&self.catalogue, &self.snapshots] {
            self.write(record, async |record| record.delete().await);
        }
    }

    /// Waits for the writes that have been started, unless the store is slow.
    pub fn until_written(self: Rc<Self>) -> Boxed<'static, ()> {
        Box::pin(async move {
            let written = async {
                self.catalogue.until_written().await;
                self.snapshots.until_written().await;
            };
            within(CACHE_PATIENCE_MS, written).await;
        })
    }

    /// Makes a change to the record, after those that were started earlier.
    pub fn write(
        self: &Rc<Self>,
        record: &StoredRecord,
        change: impl AsyncFnOnce(StoredRecord) -> Result<()> + 'static,
    ) {
        let turn = record.take_turn();
        // A process may end right after `close()`, so that waits. A write that takes longer still keeps its turn.
        self.context.spawn(self.clone().until_written());
        let (this, change) = (self.clone(), change(record.clone()));
        spawn(async move {
            turn.until_served().await;
            this.tolerate(change.await);
        });
    }

    pub fn tolerate<T>(&self, outcome: Result<T>) -> Option<T> {
        let events = &self.context.events;
        let warn = |error| events.warn(Some(&self.scope.server.name), error);
        outcome.map_err(warn).ok()
    }
}
