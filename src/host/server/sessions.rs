//! The snapshots that a scope's next client can start from. A session among them has one holder at a time, since
//! two clients in it could get each other's replies.
//!
//! In a browser the holder has a Web Lock, which a reload or a crash gives up, so a session is stored as it begins.
//! Elsewhere nothing tells that a holder has gone. There a session is in the store only while it has none.

use super::cache::{CACHE_PATIENCE_MS, ServerCache};
use crate::host::client::ClientSnapshot;
use crate::host::interop::digest::digest;
use crate::host::storage::StoredRecord;
use crate::js::{
    AbortOnDrop, Payload, Result, array, browser_origin, global, object, text, try_lock, within,
};
use std::cell::RefCell;
use std::rc::Rc;

/// One for each tab that a user has open.
const MAX_STORED: usize = 8;

/// One connection's part in its scope's stored snapshots.
#[derive(Default)]
pub struct SessionHold(RefCell<Option<HeldSession>>);

struct HeldSession {
    id: String,
    _lock: AbortOnDrop,
}

impl SessionHold {
    /// The latest snapshot that no other client is using.
    pub async fn claim(&self, cache: &ServerCache) -> Option<ClientSnapshot> {
        let record = &cache.snapshots;
        let claim = async {
            let turn = record.take_turn();
            turn.until_served().await;
            let _lock = record.lock().await?;
            let Some((snapshot, held)) = first_free(read(record).await?).await? else {
                return Ok(None);
            };
            if snapshot.session_id.is_some() && held.is_none() {
                record.delete().await?;
            }
            self.0.replace(held);
            Ok(Some(snapshot))
        };
        cache.tolerate(within(CACHE_PATIENCE_MS, claim).await?)?
    }

    /// Stores what a live client would leave behind, if a later one can tell when that is free.
    pub async fn keep(&self, cache: &Rc<ServerCache>, snapshot: ClientSnapshot) {
        let earlier_id = self.held_id();
        match &snapshot.session_id {
            Some(_) if !can_see_holders() => return,
            Some(id) if earlier_id.as_ref() != Some(id) => {
                self.0.replace(hold(id).await.ok().flatten());
            }
            _ => {}
        }
        replace(cache, earlier_id, Some(snapshot));
    }

    /// Stores a session for the next host, unless another waits for that. Nobody takes it until the guard is dropped.
    pub async fn hand_on(
        &self,
        cache: &ServerCache,
        session: ClientSnapshot,
    ) -> Option<impl Sized + use<>> {
        let record = &cache.snapshots;
        let store = async {
            let turn = record.take_turn();
            turn.until_served().await;
            let lock = record.lock().await?;
            let stored = read(record).await?;
            let sessions = stored.iter().filter(|other| other.session_id.is_some());
            if first_free(sessions.cloned().collect()).await?.is_some() {
                return Ok(None);
            }
            write(record, stored, &self.held_id(), Some(session)).await?;
            Ok(Some((turn, lock, self.0.take())))
        };
        cache.tolerate(within(CACHE_PATIENCE_MS, store).await?)?
    }

    /// For a session that has ended.
    pub fn release(&self, cache: Option<Rc<ServerCache>>) {
        if let Some((held, cache)) = self.0.take().zip(cache) {
            replace(&cache, Some(held.id), None);
        }
    }

    fn held_id(&self) -> Option<String> {
        self.0.borrow().as_ref().map(|held| held.id.clone())
    }
}

/// Node has Web Locks too, but each process its own.
fn can_see_holders() -> bool {
    browser_origin().is_some() && Payload::of(&global("navigator")).has("locks")
}

async fn hold(id: &String) -> Result<Option<HeldSession>> {
    let name = text!("mcp-wasm-client session {}", digest(&Payload::of(id))?);
    let id = id.clone();
    Ok(try_lock(&name).await.map(|_lock| HeldSession { id, _lock }))
}

async fn first_free(
    stored: Vec<ClientSnapshot>,
) -> Result<Option<(ClientSnapshot, Option<HeldSession>)>> {
    for snapshot in stored {
        let Some(id) = snapshot.session_id.as_ref().filter(|_| can_see_holders()) else {
            return Ok(Some((snapshot, None)));
        };
        if let Some(held) = hold(id).await? {
            return Ok(Some((snapshot, Some(held))));
        }
    }
    Ok(None)
}

fn replace(cache: &Rc<ServerCache>, old_id: Option<String>, new: Option<ClientSnapshot>) {
    cache.write(&cache.snapshots, async move |record| {
        let _lock = record.lock().await?;
        write(&record, read(&record).await?, &old_id, new).await
    });
}

/// The latest first. Version 1 had one.
async fn read(record: &StoredRecord) -> Result<Vec<ClientSnapshot>> {
    let json = record.get().await?.unwrap_or_default();
    let snapshots = json.get("snapshots").or(array![json.get("snapshot")]);
    Ok(snapshots.items().filter_map(ClientSnapshot::read).collect())
}

/// Any number of clients can start from a snapshot that has no session, so such a one stands alone.
async fn write(
    record: &StoredRecord,
    mut stored: Vec<ClientSnapshot>,
    old_id: &Option<String>,
    new: Option<ClientSnapshot>,
) -> Result<()> {
    let has_sessions = new.as_ref().is_none_or(|new| new.session_id.is_some());
    stored
        .retain(|other| has_sessions && other.session_id.is_some() && other.session_id != *old_id);
    let kept = new.into_iter().chain(stored).take(MAX_STORED);
    let snapshots: Payload = kept.map(|snapshot| snapshot.json).collect();
    match snapshots.count() {
        0 => record.delete().await,
        _ => record.set(object! { "snapshots" => snapshots }).await,
    }
}
