//! The one place that finds out who is asking, and what follows when that has changed.

use super::cache::ServerCache;
use super::connection::Ownership;
use super::record::HostedServer;
use crate::host::connector::ClientSetup;
use crate::host::context::HostContext;
use crate::host::options::user_named;
use crate::host::rules::approvals::ApprovalEdit;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::{Asker, AskerChange, Scope, SignedInAs};
use crate::host::server_config::ServerAddress;
use crate::js::http::Headers;
use crate::js::{Result, array, error, matches, object, wait, within};
use std::rc::Rc;

pub const CLIENT_TIMEOUT_MS: f64 = 60_000.0;

/// Headers that name a request, and not who makes it.
const NO_CREDENTIAL: &str =
    "trace|^baggage$|^(x-)?b3|^x-datadog-|(request|correlation)-?id$|idempotency-key$|^dpop$";

/// The app's `user`, in this async context. It is ready at once, unless the app gives a promise.
pub async fn read_user(context: &HostContext) -> Result<Option<String>> {
    let Some(ask) = &context.options.user else {
        return Ok(None);
    };
    let answer = match ask() {
        Ok(promise) if promise.is_object() => wait(Ok(promise)).await,
        answer => answer,
    };
    user_named(answer.map_err(|error| error.blaming("user"))?)
}

/// The scope of a request that is made from this async context, with `given` added to its headers.
pub async fn read_scope(
    server: &HostedServer,
    setup: Option<&dyn ClientSetup>,
    user: Option<String>,
    given: Option<&Headers>,
) -> Result<Rc<Scope>> {
    let (mut sent, mut account) = (Headers::default(), None);
    let mut is_hidden = server.config.has_hidden_credentials;
    if let (ServerAddress::Url(url), Some(setup)) = (&server.config.address, setup) {
        let ask = async {
            if let Some(sign_ins) = setup.sign_ins() {
                account = sign_ins.account(url).await?;
            }
            if user.is_none() {
                sent = setup.headers().await?;
            }
            Result::Ok(())
        };
        let limit_ms = setup.timeout_ms().unwrap_or(CLIENT_TIMEOUT_MS);
        let template = "The app's headers or auth provider did not answer within {} ms.";
        let answer = within(limit_ms, ask).await;
        answer.ok_or_else(|| error!(Timeout, template, limit_ms))??;
        is_hidden = setup.hides_credentials() && setup.sign_ins().is_none();
    }
    let is_fleeting = server.shared.has_fleeting_credentials();
    if let Some(SignedInAs::Token(token)) = &mut account
        && (user.is_some() || is_fleeting)
    {
        token.clear();
    }
    let mut asker = Asker {
        is_seen: user.is_some(),
        user,
        account,
        credentials: String::new(),
    };
    if asker.user.is_none() {
        let given = given.map(credentials_in).transpose()?.unwrap_or_default();
        let is_told = !is_fleeting && (!is_hidden || !given.is_empty());
        // An app that has `user` and names nobody has lost track of its user, or is outside any request.
        asker.is_seen = is_told && server.context.options.user.is_none();
        if !is_fleeting {
            asker.credentials = credentials_in(&sent)?;
        }
        asker.credentials.push_str(&given);
        if let ServerAddress::Functions(functions) = &server.config.address {
            asker.credentials.push_str(&functions.asker().await?);
        }
    }
    Ok(Scope::new(&server.shared.identity, asker))
}

/// The same for the same headers in any order, and empty for none.
fn credentials_in(headers: &Headers) -> Result<String> {
    let mut lines = Vec::new();
    for name in headers.names().filter(|name| !matches(name, NO_CREDENTIAL)) {
        lines.push(String::from(array![name, headers.get(&name)].stringify()?));
    }
    lines.sort_unstable();
    Ok(lines.concat())
}

/// The scope of a request that the server's own client would make from this async context.
pub async fn read_own_scope(server: &HostedServer) -> Result<Rc<Scope>> {
    let given = server.guest_headers.as_ref();
    let given = given.map(|given| given.borrow().clone());
    let user = read_user(&server.context).await?;
    read_scope(server, server.setup().as_deref(), user, given.as_ref()).await
}

/// Brings the server's scope up to date, and says whether it had changed. Call it in the server's home.
pub async fn follow_asker(server: &HostedServer) -> Result<Option<AskerChange>> {
    let (before, connection) = (server.scope(), server.connection());
    let scope = read_own_scope(server).await?;
    // A slow answer must not undo a later one.
    let is_latest =
        Rc::ptr_eq(&before, &server.scope()) && Rc::ptr_eq(&connection, &server.connection());
    let change = before.asker.change_to(&scope.asker);
    if is_latest && !server.is_removed() {
        change_scope(server, scope)?;
    }
    Ok(change)
}

/// Nothing of the last asker's is on offer once this returns. Its attempt's task then connects for the next.
pub fn change_scope(server: &HostedServer, scope: Rc<Scope>) -> Result<()> {
    let before = server.scope();
    let Some(change) = before.asker.change_to(&scope.asker) else {
        return Ok(());
    };
    if matches!(change, AskerChange::SignedOut | AskerChange::OtherSignIn) {
        if let Some(approvals) = server.shared.approvals_of(&server.context, &before)? {
            approvals.edit(ApprovalEdit::ForgetAll);
        }
        server.erase_cache();
    }
    if !server.is_guest() {
        let cache = ServerCache::of(&server.context, &scope)?;
        server.cache.replace(cache);
    }
    server.scope.replace(scope);
    leave_connection(server, change);
    server.changes.notify();
    Ok(())
}

fn leave_connection(server: &HostedServer, change: AskerChange) {
    let connection = server.connection();
    let is_open = connection.is_live() || connection.is_connecting();
    if connection.ownership.get() == Ownership::Unknown || server.is_disabled() {
        return server.withdraw_tools();
    } else if change == AskerChange::SignedIn && is_open && !server.is_guest() {
        return connection.outdate_lists();
    }
    let was_former = connection.ownership.replace(Ownership::Former) == Ownership::Former;
    if connection.is_connecting() {
        // The attempt goes on to its end, since it may be what is signing in.
        let is_unsteady = change == AskerChange::Other && !was_former;
        let starts = &server.shared.unsteady_starts;
        starts.update(|count| count + u32::from(is_unsteady));
        connection.is_reconnection.set(true);
        return server.withdraw_tools();
    }
    server.retire();
    if let (AskerChange::SignedOut, ServerAddress::Url(url)) = (change, &server.config.address) {
        let data = object! { "signInNeeded" => true, "server" => url };
        let error = error!(Auth, "The user is signed out of \"{}\".", server.name).with_data(data);
        server.set_status(ServerStatus::NeedsAuth, Some(error));
    } else {
        server.set_status(ServerStatus::Connecting, None);
    }
}
