//! The definitions that the user said "always" to.
//!
//! With the `approvals` option the store has the last word, and is read before each use: another tab or
//! process may have withdrawn an approval, and a backend's store may be another user's for each call.

use crate::host::catalogue::{ToolCatalogue, ToolEntry};
use crate::host::context::HostContext;
use crate::host::interop::library::ListKind;
use crate::host::interop::store::StoredRecord;
use crate::js::{JsValue, Payload, Result, ToJs, object};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

/// By a tool's own name, the digest of its definition.
type Digests = HashMap<String, String>;

pub enum ApprovalEdit {
    Remember {
        tool: String,
        digest: String,
    },
    Forget {
        tool: String,
    },
    ForgetAll,
    /// A tool that changes and then changes back is asked about again.
    ForgetChanged(Rc<ToolCatalogue>),
}

impl ApprovalEdit {
    /// Returns whether anything changed.
    fn apply(&self, digests: &mut Digests) -> bool {
        let count = digests.len();
        match self {
            Self::Remember { tool, digest } => {
                return digests.insert(tool.clone(), digest.clone()).as_ref() != Some(digest);
            }
            Self::Forget { tool } => drop(digests.remove(tool)),
            Self::ForgetAll => digests.clear(),
            Self::ForgetChanged(catalogue) => digests.retain(|tool, digest| {
                catalogue
                    .by_own_name(tool)
                    .is_none_or(|entry| entry.has_digest(digest))
            }),
        }
        digests.len() != count
    }
}

pub struct Approvals {
    context: Rc<HostContext>,
    server: String,
    record: Option<StoredRecord>,
    known: RefCell<Digests>,
    edits: Cell<u32>,
    /// The store missed an edit, so it may hold what the user has withdrawn.
    is_store_behind: Cell<bool>,
}

impl Approvals {
    pub fn new(context: &Rc<HostContext>, server: &str, record: Option<StoredRecord>) -> Rc<Self> {
        Rc::new(Self {
            context: context.clone(),
            server: server.to_owned(),
            record,
            known: RefCell::default(),
            edits: Cell::new(0),
            is_store_behind: Cell::new(false),
        })
    }

    /// As of the last [`reload`](Self::reload).
    pub fn covers(&self, entry: &ToolEntry) -> bool {
        let digest = self.known.borrow().get(&entry.own_name).cloned();
        digest.is_some_and(|digest| entry.has_digest(&digest))
    }

    pub async fn reload(&self) {
        let Some(record) = &self.record else { return };
        let stored = loop {
            let edits = self.edits.get();
            record.until_written().await;
            if self.is_store_behind.get() {
                return;
            }
            let stored = read(record).await;
            if edits == self.edits.get() {
                break stored;
            }
        };
        let stored = stored.unwrap_or_else(|error| {
            self.context.events.warn(Some(&self.server), error);
            Digests::new()
        });
        if *self.known.borrow() != stored {
            self.known.replace(stored);
            self.context
                .events
                .announce_list(&self.server, ListKind::Tools);
        }
    }

    pub fn edit(self: &Rc<Self>, edit: ApprovalEdit) {
        let mut known = self.known.take();
        let has_changed = edit.apply(&mut known);
        self.known.replace(known);
        if has_changed && !self.context.is_closed.get() {
            self.context
                .events
                .announce_list(&self.server, ListKind::Tools);
        }
        let Some(record) = self.record.clone() else {
            return;
        };
        if !has_changed && matches!(edit, ApprovalEdit::ForgetChanged(_)) {
            return;
        }
        self.edits.update(|edits| edits.wrapping_add(1));
        let place = record.join_line();
        let this = self.clone();
        self.context.spawn(Box::pin(async move {
            place.until_first().await;
            if let Err(error) = write(&record, &edit).await {
                this.is_store_behind.set(true);
                this.context.events.warn(Some(&this.server), error);
            }
        }));
    }

    pub async fn until_stored(&self) {
        if let Some(record) = &self.record {
            record.until_written().await;
        }
    }
}

async fn read(record: &StoredRecord) -> Result<Digests> {
    let tools = record.get().await?.unwrap_or_default().get("tools");
    let mut digests = Digests::new();
    for tool in tools.keys() {
        if let Some(digest) = tools.get_key(&tool).as_string() {
            digests.insert(tool.into(), digest);
        }
    }
    Ok(digests)
}

async fn write(record: &StoredRecord, edit: &ApprovalEdit) -> Result<()> {
    let _lock = record.lock().await?;
    if matches!(edit, ApprovalEdit::ForgetAll) {
        return record.delete().await;
    }
    let mut digests = read(record).await?;
    if !edit.apply(&mut digests) {
        return Ok(());
    }
    let tools = Payload::object();
    for (tool, digest) in &digests {
        tools.set_key(&JsValue::from_str(tool), &digest.to_js());
    }
    record.set(object! { "tools" => tools }).await
}
