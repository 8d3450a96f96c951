//! The definitions that one asker said "always" to.
//!
//! With the `approvals` option the store has the last word, and is read before each use: another tab or
//! process may have withdrawn an approval, and a backend's store may be another user's for each call.

use super::approval_store::{read_page, read_sealed, write};
use crate::host::catalogue::{ToolCatalogue, ToolEntry};
use crate::host::client::ListKind;
use crate::host::context::HostContext;
use crate::host::lines::{LinesByKey, PlaceForKey};
use crate::host::rules::approvals::{ApprovalEdit, ApprovalPage, SealedApprovals};
use crate::host::storage::StoredRecord;
use crate::js::{JsValue, Result, same};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Approvals {
    context: Rc<HostContext>,
    server: String,
    record: Option<StoredRecord>,
    /// The newest page as it was last read, with the edits since.
    newest: RefCell<ApprovalPage>,
    sealed: RefCell<SealedApprovals>,
    edits: Cell<u32>,
    withdrawals: Cell<u32>,
    /// The store missed a withdrawal, so nothing in it counts until it has been emptied.
    is_store_behind: Cell<bool>,
    /// The calls that wait to be asked about, for each of the app's `approve` functions.
    waiting: RefCell<Vec<(JsValue, LinesByKey)>>,
}

impl Approvals {
    pub fn new(context: &Rc<HostContext>, server: &str, record: Option<StoredRecord>) -> Rc<Self> {
        Rc::new(Self {
            context: context.clone(),
            server: server.to_owned(),
            record,
            newest: RefCell::default(),
            sealed: RefCell::default(),
            edits: Cell::new(0),
            withdrawals: Cell::new(0),
            is_store_behind: Cell::new(false),
            waiting: RefCell::default(),
        })
    }

    /// Calls of one subject are asked about one by one, since "always" answers for the rest.
    pub fn join_line(&self, approver: &JsValue, subject: &str) -> PlaceForKey {
        let mut waiting = self.waiting.borrow_mut();
        waiting.retain(|(_, lines)| !lines.is_empty());
        if let Some((_, lines)) = waiting.iter().find(|(other, _)| same(other, approver)) {
            return lines.join(subject);
        }
        let lines = LinesByKey::default();
        waiting.push((approver.clone(), lines.clone()));
        lines.join(subject)
    }

    /// For showing only: the store may have changed since it was read.
    pub fn seem_to_cover(&self, entry: &ToolEntry) -> bool {
        self.page_covers(&self.newest.borrow(), entry)
    }

    pub async fn cover(&self, entry: &ToolEntry) -> bool {
        match self.reload().await {
            Some(page) => self.page_covers(&page, entry),
            None => self.seem_to_cover(entry),
        }
    }

    fn page_covers(&self, page: &ApprovalPage, entry: &ToolEntry) -> bool {
        let digest = page.approved(&entry.own_name, &self.sealed.borrow());
        digest.is_some_and(|digest| entry.has_digest(&digest))
    }

    /// Reads the store, if there is one. Gives what it read, unless that is now what the host goes by.
    pub async fn reload(&self) -> Option<ApprovalPage> {
        let record = self.record.as_ref()?;
        loop {
            let (edits, withdrawals) = (self.edits.get(), self.withdrawals.get());
            record.until_written().await;
            let page = self.read(record).await.unwrap_or_else(|error| {
                self.context.events.warn(Some(&self.server), error);
                ApprovalPage::default()
            });
            if edits == self.edits.get() {
                if !self.newest.replace(page).is_like(&self.newest.borrow()) {
                    self.announce();
                }
                return None;
            }
            if withdrawals == self.withdrawals.get() {
                return Some(page);
            }
        }
    }

    /// Gives the newest page, and catches up with the sealed ones.
    async fn read(&self, record: &StoredRecord) -> Result<ApprovalPage> {
        if self.is_store_behind.get() {
            return Ok(ApprovalPage::default());
        }
        loop {
            let page = read_page(record).await?;
            let known = self.sealed.borrow().newest.clone();
            let unread = read_sealed(record, page.earlier.clone(), known.clone()).await?;
            let mut sealed = self.sealed.borrow_mut();
            // Another call may have read these pages, or others, meanwhile.
            if sealed.newest == known {
                for (id, page) in unread.into_iter().rev() {
                    sealed.add(id, &page);
                }
            } else if sealed.newest != page.earlier {
                continue;
            }
            return Ok(page);
        }
    }

    /// A tool that changes and then changes back is asked about again.
    pub fn forget_changed(self: &Rc<Self>, catalogue: &ToolCatalogue) {
        for entry in catalogue.entries() {
            let approved = self.approved(&entry.own_name);
            if approved.as_ref().is_some_and(|old| !entry.has_digest(old)) {
                self.edit(ApprovalEdit::Forget {
                    tool: entry.own_name.clone(),
                    only_digest: approved,
                });
            }
        }
    }

    fn approved(&self, tool: &str) -> Option<String> {
        self.newest.borrow().approved(tool, &self.sealed.borrow())
    }

    pub fn edit(self: &Rc<Self>, edit: ApprovalEdit) {
        let is_news = match &edit {
            ApprovalEdit::Remember { tool, digest } => self.approved(tool).as_ref() != Some(digest),
            ApprovalEdit::Forget { tool, .. } => self.approved(tool).is_some(),
            ApprovalEdit::ForgetAll => !self.newest.borrow().is_like(&ApprovalPage::default()),
        };
        if is_news {
            self.announce();
        }
        self.newest.borrow_mut().apply(&edit);
        let Some(record) = self.record.clone() else {
            return;
        };
        let is_withdrawal = !matches!(edit, ApprovalEdit::Remember { .. });
        self.edits.update(|count| count.wrapping_add(1));
        self.withdrawals
            .update(|count| count.wrapping_add(is_withdrawal.into()));
        let turn = record.take_turn();
        let (this, edits) = (self.clone(), self.edits.get());
        self.context.spawn(async move {
            turn.until_served().await;
            if let Err(error) = this.write(&record, &edit).await {
                this.is_store_behind
                    .update(|is_behind| is_behind || is_withdrawal);
                this.context.events.warn(Some(&this.server), error);
            }
            drop(turn);
            // What is shown follows the store, which may have sealed a page or failed.
            if !is_withdrawal && edits == this.edits.get() {
                this.reload().await;
            }
        });
    }

    async fn write(&self, record: &StoredRecord, edit: &ApprovalEdit) -> Result<()> {
        if self.is_store_behind.get() {
            write(record, &ApprovalEdit::ForgetAll).await?;
            self.is_store_behind.set(false);
        }
        write(record, edit).await
    }

    pub async fn until_stored(&self) {
        if let Some(record) = &self.record {
            record.until_written().await;
        }
    }

    fn announce(&self) {
        self.context.announce_list(&self.server, ListKind::Tools);
    }
}
