//! What the `cache` option keeps of one server. A failure here costs only speed, and is a warning.

use crate::host::context::HostContext;
use crate::host::interop::library::ListKind;
use crate::host::interop::store::StoredRecord;
use crate::js::{Payload, Result, object};
use std::rc::Rc;

/// Deeper than this, a record is not one that a client has passed.
const MAX_DEPTH: f64 = 1024.0;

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

    pub fn erase(self: &Rc<Self>) {
        self.write(&self.catalogue, None);
    }

    fn write(self: &Rc<Self>, record: &StoredRecord, value: Option<Payload>) {
        let place = record.join_line();
        let (this, record) = (self.clone(), record.clone());
        self.context.spawn(Box::pin(async move {
            place.until_first().await;
            this.tolerate(match value {
                Some(value) => record.set(value).await,
                None => record.delete().await,
            });
        }));
    }

    fn tolerate<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| self.context.events.warn(Some(&self.server), error))
            .ok()
    }
}
