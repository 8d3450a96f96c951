//! The tools, resources, prompts and instructions of all servers together, for whoever is asking.

use super::catalogue::{ToolCatalogue, ToolEntry};
use super::client::ListKind;
use super::options::{DEFAULT_PATIENCE_MS, PATIENCE_WHILE_NONE_READY};
use super::server::connection::ConnectionPhase;
use super::server::lifecycle;
use super::server::live::{LiveServer, refresh_all};
use super::server::record::HostedServer;
use super::server::visit::Visit;
use super::servers::Host;
use crate::js::{Payload, Result, now, object, run_apart, within};
use std::rc::Rc;

/// There is no earlier list to go on with.
const UNKEPT_PATIENCE_MS: f64 = DEFAULT_PATIENCE_MS * PATIENCE_WHILE_NONE_READY;

impl Host {
    /// The tools that a model may call, by server in the order added.
    pub(crate) async fn offered_tools(&self) -> Result<Vec<Rc<ToolEntry>>> {
        let visits = self.visits().await?;
        for Visit { seat, .. } in &visits {
            if seat.connection().phase() == ConnectionPhase::Idle && seat.outline.borrow().is_old()
            {
                lifecycle::wake(seat);
            }
        }
        refresh_all(&live_servers(&visits), ListKind::Tools).await;
        let start = |visit: &Visit| run_apart(tools_of(visit.clone()));
        let listings: Vec<_> = visits.iter().map(start).collect();
        let mut offered = Vec::new();
        for (visit, tools) in visits.iter().zip(listings) {
            let tools = tools.await.filter(|_| visit.holds());
            let is_on = |tool: &Rc<ToolEntry>| visit.seat.is_tool_enabled(&tool.own_name);
            let entries = tools.into_iter().flat_map(|all| all.entries());
            offered.extend(entries.filter(|tool| tool.visibility.model && is_on(tool)));
        }
        Ok(offered)
    }

    /// Every tool known at this moment, hidden and switched-off ones included.
    pub(crate) fn known_tools(&self) -> Vec<(Visit, Rc<ToolEntry>)> {
        let mut known = Vec::new();
        for visit in self.servers().filter_map(|server| Visit::at_once(&server)) {
            if let Some(catalogue) = visit.seat.catalogue() {
                known.extend(catalogue.entries().map(|entry| (visit.clone(), entry)));
            }
        }
        known
    }

    /// The servers that have tools on offer or a connection, idle ones included.
    pub(crate) async fn available_servers(&self) -> Result<Vec<Rc<HostedServer>>> {
        let visits = self.visits().await?.into_iter().filter(Visit::holds);
        let seats = visits.map(|visit| visit.seat);
        Ok(seats.filter(|seat| seat.catalogue().is_some()).collect())
    }

    /// The items of one list of all servers, each with the name of its server.
    pub(crate) async fn gather(&self, kind: ListKind) -> Result<Payload> {
        let visits = self.visits().await?;
        // Only tools are cached, since any other item is of use only with a client to read it.
        let has_list = |seat: &Rc<HostedServer>| seat.outline.borrow().has(kind);
        self.wake_all(&visits, &has_list).await;
        let (own, shared): (Vec<_>, Vec<_>) = visits.iter().cloned().partition(Visit::owns_lists);
        refresh_all(&live_servers(&own), kind).await;
        let start = |visit: &Visit| run_apart(items_of(visit.clone(), kind));
        let listings: Vec<_> = visits.iter().map(start).collect();
        if let Some(unseen) = shared.iter().find(|visit| !visit.scope.asker.is_seen) {
            self.context.warn_of_unseen_user(&unseen.seat.name);
        }
        let gathered = Payload::array();
        for (visit, items) in visits.iter().zip(listings) {
            let source = object! { "server" => visit.seat.name };
            let items = items.await.filter(|_| visit.holds());
            for item in items.unwrap_or_default().items() {
                gathered.push(&item.merged(&source));
            }
        }
        Ok(gathered)
    }

    async fn visits(&self) -> Result<Vec<Visit>> {
        let visits = self.visit_all().await?;
        // Connecting can sign a user in, which makes them another asker.
        match visits.iter().all(Visit::holds) {
            true => Ok(visits),
            false => self.visit_all().await,
        }
    }

    /// A server for which the app cannot say who is asking is left out, with a warning.
    async fn visit_all(&self) -> Result<Vec<Visit>> {
        self.check_open()?;
        self.context.restoring.until_none().await;
        let start = |own: Rc<HostedServer>| {
            run_apart(async move {
                let visit = Visit::of(&own, None).await;
                visit.map_err(|error| own.warn(error)).ok()
            })
        };
        let enabled = self.servers().filter(|server| !server.is_disabled());
        let started: Vec<_> = enabled.map(start).collect();
        let until = now() + self.longest_wait_ms();
        let mut visits = Vec::new();
        for visit in started {
            visits.extend(within(until - now(), visit).await.flatten());
        }
        // A user who is new to a server waits for it, as `createHost()` does for the first.
        let is_new = |seat: &Rc<HostedServer>| {
            seat.catalogue().is_none()
                && (seat.is_guest() || seat.connection().is_for_next_asker.get())
        };
        self.wake_all(&visits, &is_new).await;
        Ok(visits)
    }

    /// A connection is waited for only while it is young, so that a server that hangs does not hold up every turn.
    async fn wake_all(&self, visits: &[Visit], is_wanted: &dyn Fn(&Rc<HostedServer>) -> bool) {
        let seats = visits.iter().map(|visit| &visit.seat);
        let is_coming = |seat: &&Rc<HostedServer>| is_wanted(seat) && lifecycle::wake(seat);
        let coming: Vec<_> = seats.filter(is_coming).collect();
        for seat in coming {
            let until = seat.connection().started_at.get() + self.longest_wait_ms();
            within(until - now(), seat.state_at_rest()).await;
        }
    }

    fn longest_wait_ms(&self) -> f64 {
        self.context.options.patience_ms.max(DEFAULT_PATIENCE_MS) * PATIENCE_WHILE_NONE_READY
    }
}

fn live_servers(visits: &[Visit]) -> Vec<LiveServer> {
    let live = |visit: &Visit| LiveServer::of(&visit.seat);
    visits.iter().filter_map(live).collect()
}

async fn tools_of(visit: Visit) -> Option<Rc<ToolCatalogue>> {
    let unkept = within(UNKEPT_PATIENCE_MS, visit.unkept_tools()).await?;
    let unkept = unkept.map_err(|error| visit.seat.warn(error)).ok()?;
    unkept.or_else(|| visit.seat.catalogue())
}

/// Where the kept list may be somebody else's, the server is asked, and its answer is not kept.
async fn items_of(visit: Visit, kind: ListKind) -> Option<Payload> {
    let live = LiveServer::of(&visit.seat)?;
    let list = live.connection.list(kind);
    let may_differ = list.is_private.get() && visit.seat.config.address.is_apps_own();
    if visit.owns_lists() && !may_differ {
        return Some(list.items.borrow().clone());
    }
    live.client.declared(kind)?;
    let listing = within(UNKEPT_PATIENCE_MS, live.request_list(kind)).await?;
    Some(listing.map_err(|error| live.server.warn(error)).ok()?.items)
}
