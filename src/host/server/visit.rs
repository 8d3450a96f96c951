//! From a server to what it is for whoever is asking.

use super::asker::{follow_asker, read_scope, read_user};
use super::connection::Ownership;
use super::lifecycle::{self, StartCause};
use super::live::LiveServer;
use super::record::HostedServer;
use crate::host::catalogue::{ToolCatalogue, ToolEntry};
use crate::host::client::ListKind;
use crate::host::connector::ClientSetup;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::{AskerChange, Scope, SignedInAs};
use crate::js::http::Headers;
use crate::js::{AsyncContext, Result, browser_origin, has_request_scopes};
use futures_util::FutureExt;
use std::rc::Rc;

/// A server, as one asker has it.
#[derive(Clone)]
pub struct Visit {
    /// All askers have the same one where there can be only one connection, as to a process.
    pub seat: Rc<HostedServer>,
    pub scope: Rc<Scope>,
    /// Keeps a guest from being closed to make room for another.
    _presence: Rc<()>,
}

impl Visit {
    fn new(seat: Rc<HostedServer>, scope: Rc<Scope>) -> Self {
        Self {
            _presence: seat.visitors.clone(),
            seat,
            scope,
        }
    }

    /// For whoever is asking in this async context, and sends `given` with their calls.
    pub async fn of(own: &Rc<HostedServer>, given: Option<&Headers>) -> Result<Self> {
        let address = &own.config.address;
        until_asker_is_known(own).await;
        let (mut scope, mut setup) = read_caller(own, given).await?;
        if *scope != *own.scope() && address.connects_for_each_user() {
            if is_lapsed_token(own, &scope).await {
                scope = own.scope();
            } else if has_changed_hands(own).await {
                (scope, setup) = read_caller(own, given).await?;
            }
        }
        let mut is_own = *scope == *own.scope();
        // A user may have no credentials but those that come with their calls.
        let has_guest = || own.guests.get(&scope).is_some();
        if is_own && scope.asker.user.is_some() && (given.is_some() || has_guest()) {
            own.connection().until_at_rest().await;
            is_own = own.status() != ServerStatus::NeedsAuth || own.connection().is_live();
        }
        let seat = match is_own || !address.connects_for_each_user() || own.shared.is_stopped() {
            true => own.clone(),
            false => guest_for(own, &scope, setup),
        };
        if let Some((kept, given)) = seat.guest_headers.as_ref().zip(given) {
            kept.replace(given.clone());
        }
        // A user's tokens may be in their async context, and those of an earlier request may have run out.
        if scope.asker.user.is_some() && (is_own || seat.is_guest()) {
            seat.home.replace(Rc::new(AsyncContext::current()));
        }
        Ok(Self::new(seat, scope))
    }

    /// For a method that cannot wait. `None` is a user who has no connection yet.
    pub fn at_once(own: &Rc<HostedServer>) -> Option<Self> {
        // A page has one user at a time. On a backend, a caller who cannot be named at once is nobody.
        let user = user_at_once(own).or_else(|| browser_origin().is_none().then_some(None));
        let seat = match user {
            Some(user) if user != own.scope().asker.user => {
                if !own.config.address.connects_for_each_user() {
                    let scope = Scope::of_user(&own.shared.identity, user);
                    return Some(Self::new(own.clone(), scope));
                }
                own.guests.of_user(&user).into_iter().next()?
            }
            _ => own.clone(),
        };
        let scope = seat.scope();
        Some(Self::new(seat, scope))
    }

    /// False once the seat is another asker's, as it can become while it connects.
    pub fn holds(&self) -> bool {
        let is_shared = !self.seat.config.address.connects_for_each_user();
        is_shared
            || (*self.scope == *self.seat.scope() && !lifecycle::is_changing_hands(&self.seat))
    }

    /// While a question is open the user or their key can change, or another process can sign in. No event tells of it.
    pub async fn is_still_asking(&self, given: Option<&Headers>) -> Result<bool> {
        let user = read_user(&self.seat.context).await?;
        let present = read_scope(&self.seat, self.seat.setup().as_deref(), user, given).await?;
        let change = self.scope.asker.change_to(&present.asker);
        Ok(matches!(change, None | Some(AskerChange::SignedIn))
            || has_lapsed(&self.scope, &present))
    }

    /// Whether the asker has said "always" to this tool. For showing only.
    pub fn seems_to_allow(&self, tool: &ToolEntry) -> bool {
        let approvals = self.seat.shared.approvals.get(&self.scope);
        approvals.is_some_and(|all| all.seem_to_cover(tool))
    }

    /// Whether the lists that the seat keeps are sure to be this asker's.
    pub fn owns_lists(&self) -> bool {
        self.scope.asker.is_seen && *self.scope == *self.seat.scope()
    }

    /// The asker's tools, where those that the seat keeps are private and may be somebody else's. They are not kept.
    pub async fn unkept_tools(&self) -> Result<Option<Rc<ToolCatalogue>>> {
        let seat = &self.seat;
        let has_credentials = seat.config.address.is_url() || seat.config.has_hidden_credentials;
        let is_private = |live: &LiveServer| live.connection.list(ListKind::Tools).is_private.get();
        let live = LiveServer::of(seat).filter(|_| has_credentials && !self.owns_lists());
        let Some(live) = live.filter(is_private) else {
            return Ok(None);
        };
        if !self.scope.asker.is_seen {
            seat.context.warn_of_unseen_user(&seat.name);
        }
        let listed = live.request_list(ListKind::Tools).await?.items;
        let catalogue = ToolCatalogue::new(&seat.name, &seat.prefix, listed);
        Ok(Some(Rc::new(catalogue)))
    }
}

/// `None` if the app's `user` has to be waited for.
pub(super) fn user_at_once(own: &HostedServer) -> Option<Option<String>> {
    Some(read_user(&own.context).now_or_never()?.unwrap_or_default())
}

/// The caller's scope, and the app's options that it was read with.
pub(super) async fn read_caller(
    own: &HostedServer,
    given: Option<&Headers>,
) -> Result<(Rc<Scope>, Option<Rc<dyn ClientSetup>>)> {
    let user = read_user(&own.context).await?;
    // `clientOptions` may have given the credentials of the user who was asking at the time.
    let known = if user == own.scope().asker.user {
        own.setup()
    } else {
        let latest = own.guests.of_user(&user).into_iter().next();
        let connected = latest.filter(|guest| !guest.connection().has_ended());
        connected.and_then(|guest| guest.setup())
    };
    let setup = match known {
        None if own.config.address.is_url() => Some(own.context.connector.setup(&own.name)?),
        known => known,
    };
    let scope = read_scope(own, setup.as_deref(), user, given).await?;
    Ok((scope, setup))
}

async fn until_asker_is_known(own: &HostedServer) {
    let is_known = || {
        let connection = own.connection();
        let is_finding_out =
            connection.is_connecting() && connection.ownership.get() == Ownership::Unknown;
        !is_finding_out && !lifecycle::is_changing_hands(own)
    };
    own.changes.until(is_known).await;
}

/// Tells a change of the server's own asker from a call of somebody else's.
async fn has_changed_hands(own: &Rc<HostedServer>) -> bool {
    // Where no async context outlives its request, there is nowhere to ask.
    if has_request_scopes() {
        return false;
    }
    let (before, server) = (own.scope(), own.clone());
    // If the app cannot say there, the caller is taken for somebody else.
    let follow = async move { drop(follow_asker(&server).await) };
    own.home().run(follow).await;
    until_asker_is_known(own).await;
    !Rc::ptr_eq(&before, &own.scope())
}

/// A provider of the app's own may get its next token only once a request has been refused.
fn has_lapsed(known: &Scope, present: &Scope) -> bool {
    matches!(known.asker.account, Some(SignedInAs::Token(_)))
        && known.asker.change_to(&present.asker) == Some(AskerChange::SignedOut)
}

/// Tells the server's own asker, whose token has lapsed, from somebody else who has none.
async fn is_lapsed_token(own: &Rc<HostedServer>, caller: &Scope) -> bool {
    if !has_lapsed(&own.scope(), caller) || has_request_scopes() {
        return false;
    }
    let server = own.clone();
    let at_home = async move { read_caller(&server, None).await };
    let at_home = own.home().run(at_home).await;
    at_home.is_ok_and(|(scope, _)| *scope == *caller)
}

fn guest_for(
    own: &HostedServer,
    scope: &Rc<Scope>,
    setup: Option<Rc<dyn ClientSetup>>,
) -> Rc<HostedServer> {
    let is_usable =
        |guest: &Rc<HostedServer>| !guest.connection().has_ended() && *guest.scope() == **scope;
    if let Some(guest) = own.guests.get(scope).filter(is_usable) {
        return guest;
    }
    let guest = own.guest();
    guest.scope.replace(scope.clone());
    guest.setup.replace(setup);
    lifecycle::start(&guest, StartCause::Afresh);
    guest.connection().ownership.set(Ownership::Current);
    let is_idle = |guest: &Rc<HostedServer>| Rc::strong_count(&guest.visitors) == 1;
    for displaced in own.guests.insert(scope, guest.clone(), is_idle) {
        displaced.retire();
    }
    guest
}
