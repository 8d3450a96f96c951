//! What all users of a server have in common, and the approvals of each.

use super::approvals::Approvals;
use crate::host::context::{HostContext, Outstanding};
use crate::host::scope::{Scope, Scoped, ServerIdentity};
use crate::host::switches::ServerSwitches;
use crate::js::{Changes, Payload, Result};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Without a store, any user beyond so many is asked again.
const MAX_APPROVERS: usize = 1000;

pub struct SharedServer {
    pub identity: Rc<ServerIdentity>,
    pub approvals: Scoped<Rc<Approvals>>,
    /// Withdrawals whose user is still being found out.
    pub withdrawing: Outstanding,
    /// The connections in a row during whose start the credentials changed.
    pub unsteady_starts: Cell<u32>,
    pub is_removed: Cell<bool>,
    /// Notified when it is removed or switched off.
    pub stops: Changes,
    pub switches: RefCell<ServerSwitches>,
    written_config: Payload,
    /// The two above as one, until a switch changes.
    shown_config: RefCell<Option<Payload>>,
}

impl SharedServer {
    pub fn new(identity: ServerIdentity, written: &Payload, switches: ServerSwitches) -> Self {
        Self {
            identity: Rc::new(identity),
            approvals: Scoped::new(MAX_APPROVERS),
            withdrawing: Outstanding::default(),
            unsteady_starts: Cell::new(0),
            is_removed: Cell::new(false),
            stops: Changes::default(),
            switches: RefCell::new(switches),
            written_config: written.shallow_copy(),
            shown_config: RefCell::default(),
        }
    }

    /// `None` for an asker who is not seen.
    pub fn approvals_of(
        &self,
        context: &Rc<HostContext>,
        scope: &Rc<Scope>,
    ) -> Result<Option<Rc<Approvals>>> {
        let known = self.approvals.get(scope);
        if known.is_some() || !scope.asker.is_seen {
            return Ok(known);
        }
        let record = match &context.options.approvals {
            Some(store) => store.record("approvals", scope)?,
            None => None,
        };
        let approvals = Approvals::new(context, &self.identity.name, record);
        self.approvals.insert(scope, approvals.clone(), |_| true);
        Ok(Some(approvals))
    }

    /// Credentials that are new for each request, such as a signature, name nobody.
    pub fn has_fleeting_credentials(&self) -> bool {
        self.unsteady_starts.get() >= 2
    }

    pub fn is_stopped(&self) -> bool {
        self.is_removed.get() || self.switches.borrow().is_disabled
    }

    pub fn shown_config(&self) -> Payload {
        let apply = || self.switches.borrow().applied_to(&self.written_config);
        self.shown_config
            .borrow_mut()
            .get_or_insert_with(apply)
            .clone()
    }

    pub fn note_switch(&self) {
        self.shown_config.take();
        self.stops.notify();
    }
}
