//! Withdrawing approvals, and dropping all that is remembered of a server.

use super::approvals::Approvals;
use super::cache::ServerCache;
use super::record::HostedServer;
use super::visit::{read_caller, user_at_once};
use crate::host::rules::approvals::ApprovalEdit;
use crate::host::scope::Scope;
use crate::js::Result;
use std::rc::Rc;

/// Withdraws the caller's approval of one tool, or of all. Without `user` that is everyone's, since a call's own
/// headers may be all that tells them apart.
pub fn withdraw(own: &Rc<HostedServer>, tool: Option<String>) {
    let edit = tool.map_or(ApprovalEdit::ForgetAll, |tool| ApprovalEdit::Forget {
        tool,
        only_digest: None,
    });
    let approvals = &own.shared.approvals;
    let edited = user_at_once(own).map(|user| approvals.of_user(&user));
    let edited = edited.unwrap_or_default();
    edit_all(&edited, &edit);
    once_caller_is_known(own, move |own, scope| {
        // The store may have some that no call has read yet.
        own.shared.approvals_of(&own.context, scope)?;
        let mut rest = own.shared.approvals.of_user(&scope.asker.user);
        rest.retain(|one| !edited.iter().any(|other| Rc::ptr_eq(one, other)));
        edit_all(&rest, &edit);
        Ok(())
    });
}

/// For every asker that this host has met, from the stores too.
pub fn forget_server(own: &Rc<HostedServer>) {
    edit_all(&own.shared.approvals.values(), &ApprovalEdit::ForgetAll);
    own.erase_cache();
    if !own.scope().asker.is_seen {
        withdraw(own, None);
        once_caller_is_known(own, |own, scope| {
            own.cache.replace(ServerCache::of(&own.context, scope)?);
            own.erase_cache();
            Ok(())
        });
    }
}

/// Waits until a removed server has closed, and the stores are rid of it.
pub async fn until_forgotten(own: &HostedServer) {
    own.state_at_rest().await;
    own.shared.withdrawing.until_none().await;
    for approvals in own.shared.approvals.values() {
        approvals.until_stored().await;
    }
    if let Some(cache) = own.cache() {
        cache.until_written().await;
    }
}

fn edit_all(all: &[Rc<Approvals>], edit: &ApprovalEdit) {
    all.iter()
        .for_each(|approvals| approvals.edit(edit.clone()));
}

/// No call goes by an approval meanwhile.
fn once_caller_is_known(
    own: &Rc<HostedServer>,
    act: impl FnOnce(&HostedServer, &Rc<Scope>) -> Result<()> + 'static,
) {
    own.shared.withdrawing.begin();
    let server = own.clone();
    own.context.spawn(async move {
        let caller = read_caller(&server, None).await;
        if let Err(error) = caller.and_then(|(scope, _)| act(&server, &scope)) {
            server.warn(error);
        }
        server.shared.withdrawing.end();
    });
}
