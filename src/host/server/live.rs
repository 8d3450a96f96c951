//! A server with its client: keeping its status and its lists current.

use super::asker::follow_asker;
use super::cache::ServerOutline;
use super::connection::ServerConnection;
use super::record::HostedServer;
use crate::error::Kind;
use crate::events::Status;
use crate::host::catalogue::is_same_list;
use crate::host::client::{ListKind, ServerClient, ServerListing, needs_sign_in};
use crate::host::options::{DEFAULT_PATIENCE_MS, PATIENCE_WHILE_NONE_READY};
use crate::host::rules::freshness::ListLifetime;
use crate::host::rules::recovery::ServerStatus;
use crate::host::scope::AskerChange;
use crate::js::{Error, Payload, Result, first, now, within};
use std::rc::Rc;

const METHOD_NOT_FOUND: i32 = -32601;
/// A server that never stops announcing changes is taken at its word after so many listings for one call.
const LISTINGS_PER_CALL: u32 = 3;

#[derive(Clone)]
pub struct LiveServer {
    pub server: Rc<HostedServer>,
    pub connection: Rc<ServerConnection>,
    pub client: Rc<dyn ServerClient>,
}

impl LiveServer {
    pub fn of(server: &Rc<HostedServer>) -> Option<Self> {
        let connection = Some(server.connection()).filter(|connection| connection.is_live())?;
        let client = connection.client.borrow().clone()?;
        Some(Self {
            server: server.clone(),
            connection,
            client,
        })
    }

    pub fn update_status(&self) {
        if self.connection.is_live() {
            let is_reconnecting = self.client.status() == Status::Reconnecting;
            let refusal = self.connection.lapsed_sign_in.borrow().clone();
            let status = ServerStatus::of_client(is_reconnecting, refusal.is_some());
            self.server.set_status(status, refusal);
        }
    }

    /// Learns from how a request ended whether the sign-in still holds.
    pub fn note_answer(&self, error: Option<&Error>) {
        let is_news = match error {
            Some(error) => needs_sign_in(error),
            None => self.connection.lapsed_sign_in.borrow().is_some(),
        };
        if is_news {
            self.connection.lapsed_sign_in.replace(error.cloned());
            self.update_status();
        }
    }

    /// The server is not what its cached handshake said, or its user may see more of it.
    pub fn note_server(&self) {
        self.take_outline();
        for kind in ListKind::ALL {
            self.note_change(kind);
        }
    }

    /// Tools are listed again at once. The other lists wait until they are wanted.
    pub fn note_change(&self, kind: ListKind) {
        for other in ListKind::ALL {
            if other.capability() == kind.capability() {
                self.connection.list(other).freshness.borrow_mut().outdate();
            }
        }
        if kind == ListKind::Tools {
            self.refresh(kind);
        } else if self.connection.is_live() {
            self.server.announce_list(kind);
        }
    }

    /// Starts listing, if that is due and not under way.
    pub fn refresh(&self, kind: ListKind) {
        let list = self.connection.list(kind);
        let is_due = list.freshness.borrow().is_due(now());
        if is_due && self.connection.is_live() && list.loading_since.get().is_none() {
            list.loading_since.set(Some(now()));
            let this = self.clone();
            self.server.home().spawn(async move {
                first(this.connection.until_ended(), this.list_while_due(kind)).await;
                this.connection.list(kind).loading_since.set(None);
                this.server.changes.notify();
                this.server.context.listings.notify();
            });
        }
    }

    async fn list_while_due(&self, kind: ListKind) {
        let list = self.connection.list(kind);
        let changes = &self.server.changes;
        let started = now();
        while list.freshness.borrow().is_due(now()) {
            let pause_ms = list.freshness.borrow_mut().next_pause_ms(now());
            within(pause_ms, changes.until(|| list.is_urgent.get())).await;
            list.is_urgent.set(false);
            let before = list.items.borrow().clone();
            let outcome = self.fetch_list(kind).await;
            list.error.replace(outcome.clone().err());
            list.listings_ended.update(|count| count.wrapping_add(1));
            changes.notify();
            // Whoever asked for another list than the tools has it now, unless it came too late for them.
            let is_late = kind != ListKind::Tools && now() - started >= DEFAULT_PATIENCE_MS;
            if is_late && !is_same_list(&before, &list.items.borrow()) {
                self.server.announce_list(kind);
            }
            if let Err(error) = outcome {
                list.freshness.borrow_mut().fail(now());
                self.note_answer(Some(&error));
                self.server.warn(error);
            }
        }
    }

    pub async fn fetch_list(&self, kind: ListKind) -> Result<()> {
        let list = self.connection.list(kind);
        list.freshness.borrow_mut().begin();
        let declared = self.client.declared(kind);
        let listing = match declared {
            Some(_) => self.request_list(kind).await?,
            // Some servers have tools and forget to say so. One that has none may answer anything, or nothing.
            None if kind == ListKind::Tools => {
                let answer = within(DEFAULT_PATIENCE_MS, self.request_list(kind)).await;
                answer.and_then(Result::ok).unwrap_or_default()
            }
            None => ServerListing::default(),
        };
        // The credentials may have changed since they were last looked at, and the list is of those that were sent.
        if self.server.config.address.is_url()
            && let Ok(Some(AskerChange::SignedIn)) = follow_asker(&self.server).await
            && self.connection.is_connecting()
        {
            list.freshness.borrow_mut().begin();
        }
        if self.connection.is_former() {
            return Ok(());
        }
        list.is_private.set(listing.is_private);
        let lifetime = ListLifetime {
            ttl_ms: listing.ttl_ms,
            announces_changes: declared.is_some_and(|list| list.get("listChanged").is_true()),
        };
        list.freshness.borrow_mut().succeed(now(), lifetime);
        let items = listing.items.or(Payload::array());
        list.items.replace(items.clone());
        if kind == ListKind::Tools {
            self.take_tools(items);
        }
        Ok(())
    }

    /// The list as whoever is asking in this async context gets it.
    pub async fn request_list(&self, kind: ListKind) -> Result<ServerListing> {
        match self.client.list(kind).await {
            // A server may declare a list that it has no handler for.
            Err(error) if error.has_code(METHOD_NOT_FOUND) || error.is(Kind::Unsupported) => {
                Ok(ServerListing::default())
            }
            result => Ok(ServerListing::read(&result?, kind)),
        }
    }

    fn take_tools(&self, tools: Payload) {
        let server = &self.server;
        let has_changed = server.set_tools(tools);
        if !has_changed && !self.connection.is_connecting() {
            return;
        }
        let approvals = server.shared.approvals.get(&server.scope());
        if let Some((approvals, catalogue)) = approvals.zip(server.catalogue()) {
            approvals.forget_changed(&catalogue);
        }
        self.take_outline();
    }

    fn take_outline(&self) {
        let outline = ServerOutline::of(&*self.client);
        if let Some((cache, catalogue)) = self.server.cache().zip(self.server.catalogue()) {
            cache.save(&catalogue.listed, &outline);
        }
        self.server.outline.replace(outline);
    }

    /// For a sign that the tools have changed unannounced.
    pub fn expire_tools(&self) {
        let list = self.connection.list(ListKind::Tools);
        list.freshness.borrow_mut().expire();
        self.refresh(ListKind::Tools);
    }

    /// Waits, however slow the server, until the catalogue is its present one. Fails if the server may have
    /// changed its tools and does not list them.
    pub async fn confirm_tools(&self) -> Result<()> {
        let list = self.connection.list(ListKind::Tools);
        let changes = &self.server.changes;
        for _ in 0..LISTINGS_PER_CALL {
            list.freshness.borrow_mut().insist();
            if !list.freshness.borrow().is_due(now()) || !self.connection.is_live() {
                break;
            }
            self.refresh(ListKind::Tools);
            if !list.is_urgent.replace(true) {
                changes.notify();
            }
            let ended = list.listings_ended.get();
            changes
                .until(|| list.listings_ended.get() != ended || list.loading_since.get().is_none())
                .await;
            let error = list.error.borrow().clone();
            if let Some(error) = error.filter(|_| !list.freshness.borrow().is_current()) {
                return Err(error);
            }
        }
        Ok(())
    }
}

/// Brings one list of these servers up to date. A listing is waited for only while it is young, so that a slow
/// server holds up no other.
pub async fn refresh_all(servers: &[LiveServer], kind: ListKind) {
    for live in servers {
        live.refresh(kind);
    }
    let has_items = |live: &LiveServer| live.connection.list(kind).items.borrow().count() > 0;
    for live in servers {
        let list = live.connection.list(kind);
        let Some(since) = list.loading_since.get() else {
            continue;
        };
        let is_done = || list.loading_since.get().is_none();
        let left_of = |patience_ms: f64| since + patience_ms - now();
        within(
            left_of(DEFAULT_PATIENCE_MS),
            live.server.changes.until(is_done),
        )
        .await;
        let listings = &live.server.context.listings;
        let anything = listings.until(|| is_done() || servers.iter().any(has_items));
        within(
            left_of(DEFAULT_PATIENCE_MS * PATIENCE_WHILE_NONE_READY),
            anything,
        )
        .await;
    }
}
