//! What the `cache` option keeps of one server. A failure here costs only speed, and is a warning.

use crate::host::client::{ClientSnapshot, ListKind};
use crate::host::context::HostContext;
use crate::host::interop::store::StoredRecord;
use crate::js::{Boxed, Payload, Result, object, spawn, within};
use js_sys::Date;
use std::cell::Cell;
use std::rc::Rc;

/// A cache that is slower than this is not worth waiting for.
pub const CACHE_PATIENCE_MS: f64 = 1000.0;

/// Deeper than this, a record is not one that a client has passed.
const MAX_DEPTH: f64 = 1024.0;

/// Without a session that could lapse, nothing else would show that a server's capabilities have changed.
const SESSIONLESS_LIFETIME_MS: f64 = 3_600_000.0;

/// What a server offered when it was last seen.
pub struct CachedServer {
    pub tools: Payload,
    pub declared: DeclaredLists,
    /// The tools are those of a user who was signed in.
    pub was_signed_in: bool,
}

/// The lists that a server has beside its tools.
#[derive(Clone, Copy, Default)]
pub struct DeclaredLists {
    pub resources: bool,
    pub prompts: bool,
}

impl DeclaredLists {
    pub fn has(self, kind: ListKind) -> bool {
        match kind {
            ListKind::Tools => true,
            ListKind::Resources | ListKind::Templates => self.resources,
            ListKind::Prompts => self.prompts,
        }
    }
}

pub struct ServerCache {
    pub context: Rc<HostContext>,
    pub server: String,
    pub catalogue: StoredRecord,
    pub snapshot: StoredRecord,
    pub has_failed: Cell<bool>,
}

impl ServerCache {
    pub async fn load(&self) -> Option<CachedServer> {
        self.catalogue.until_written().await;
        let record = self.tolerate(self.catalogue.get().await)??;
        let tools = record.get("tools");
        let is_sound = tools.is_array()
            && tools.items().all(|tool| tool.get("name").is_string())
            && Payload::weigh(&tools, MAX_DEPTH).is_ok();
        is_sound.then(|| CachedServer {
            tools,
            declared: DeclaredLists {
                resources: record.get("hasResources").is_true(),
                prompts: record.get("hasPrompts").is_true(),
            },
            was_signed_in: record.get("signedIn").is_true(),
        })
    }

    pub fn save(self: &Rc<Self>, cached: CachedServer) {
        let record = object! {
            "tools" => cached.tools,
            "hasResources" => cached.declared.resources,
            "hasPrompts" => cached.declared.prompts,
            "signedIn" => cached.was_signed_in,
        };
        self.write(&self.catalogue, Some(record));
    }

    pub fn save_snapshot(self: &Rc<Self>, snapshot: ClientSnapshot) {
        let record = object! { "snapshot" => snapshot.json, "savedAt" => Date::now() };
        self.write(&self.snapshot, Some(record));
    }

    pub async fn claim_snapshot(&self) -> Option<ClientSnapshot> {
        let place = self.snapshot.join_line();
        place.until_served().await;
        self.tolerate(self.try_claim_snapshot().await)?
    }

    /// Two clients in one session could get each other's replies, so a session is taken out of the store.
    async fn try_claim_snapshot(&self) -> Result<Option<ClientSnapshot>> {
        let _lock = self.snapshot.lock().await?;
        let record = self.snapshot.get().await?.unwrap_or_default();
        let Some(snapshot) = ClientSnapshot::read(record.get("snapshot")) else {
            return Ok(None);
        };
        if snapshot.session_id.is_some() {
            self.snapshot.delete().await?;
            return Ok(Some(snapshot));
        }
        let age_ms = record
            .get("savedAt")
            .number()
            .map(|saved| Date::now() - saved);
        let is_recent = age_ms.is_some_and(|ms| (0.0..SESSIONLESS_LIFETIME_MS).contains(&ms));
        Ok(is_recent.then_some(snapshot))
    }

    pub fn erase(self: &Rc<Self>) {
        self.write(&self.catalogue, None);
        self.write(&self.snapshot, None);
    }

    /// Waits for the writes that have been started, unless the store is slow.
    pub fn until_written(self: Rc<Self>) -> Boxed<'static, ()> {
        Box::pin(async move {
            let written = async {
                self.catalogue.until_written().await;
                self.snapshot.until_written().await;
            };
            within(CACHE_PATIENCE_MS, written).await;
        })
    }

    fn write(self: &Rc<Self>, record: &StoredRecord, value: Option<Payload>) {
        let place = record.join_line();
        // A process may end right after `close()`, so that waits. A write that takes longer still keeps its turn.
        self.context.spawn(self.clone().until_written());
        let (this, record) = (self.clone(), record.clone());
        spawn(Box::pin(async move {
            place.until_served().await;
            this.tolerate(match value {
                Some(value) => record.set(value).await,
                None => record.delete().await,
            });
        }));
    }

    fn tolerate<T>(&self, outcome: Result<T>) -> Option<T> {
        let warn = |error| {
            self.has_failed.set(true);
            self.context.events.warn(Some(&self.server), error);
        };
        outcome.map_err(warn).ok()
    }
}
