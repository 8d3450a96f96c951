//! From a request to a tool's live definition.

use super::request::{CallRequest, CallTarget};
use super::tracker::CallTracker;
use crate::error::Kind;
use crate::host::catalogue::{ToolCatalogue, ToolEntry};
use crate::host::client::ListKind;
use crate::host::rules::consent::{CallOrigin, CallStage};
use crate::host::server::lifecycle;
use crate::host::server::live::LiveServer;
use crate::host::server::record::HostedServer;
use crate::host::server::visit::Visit;
use crate::host::servers::Host;
use crate::js::http::Headers;
use crate::js::{Error, Result, error, text, within};
use std::rc::Rc;

/// Connecting can sign a user in, or show that their credentials have changed, but not over and over.
const MAX_VISITS: u32 = 4;

/// A tool as its server defined it when the call began.
#[derive(Clone)]
pub struct FoundTool {
    pub live: LiveServer,
    /// Who is asking.
    pub visit: Visit,
    pub entry: Rc<ToolEntry>,
    pub source: ToolSource,
    /// False if the server may have changed its tools, and did not list them.
    pub is_confirmed: bool,
    pub timeout_ms: Option<f64>,
}

#[derive(Clone)]
pub enum ToolSource {
    Catalogue,
    /// A listing for this call alone, made while the server had this catalogue.
    Unkept(Rc<ToolCatalogue>),
    /// It stands for reading a resource, and is in no list.
    Reader,
}

pub async fn find_tool(
    host: &Host,
    request: &CallRequest,
    tracker: &CallTracker,
) -> Result<FoundTool> {
    let target = &request.target;
    let own = find_server(host, request, tracker)?;
    tracker.stage.set(CallStage::Reaching);
    let own_timeout_ms = tracker.options.timeout_ms.unwrap_or(f64::INFINITY);
    let reached = reach_as_asker(&own, tracker.options.headers.as_ref());
    let (visit, live) = within(own_timeout_ms, reached).await.ok_or_else(|| {
        error!(
            Timeout,
            "The call was not run: \"{}\" did not start in time.", own.name
        )
    })??;
    let server = &visit.seat;
    tracker.scope.get_or_init(|| visit.scope.clone());
    let live = live.ok_or_else(|| not_connected(server, target))?;
    let timeout_ms = tracker
        .options
        .timeout_ms
        .or(server.config.timeout_ms)
        .or(live.connection.call_timeout_ms.get());
    let unkept = visit.unkept_tools().await?;
    let is_listed = |catalogue: Rc<ToolCatalogue>| entry_in(&catalogue, target).is_some();
    if unkept.is_none() && !server.catalogue().is_some_and(is_listed) {
        live.expire_tools();
    }
    let confirmation = confirm_within(&live, timeout_ms).await;
    let Some(catalogue) = server.catalogue().filter(|_| live.connection.is_live()) else {
        return Err(not_connected(server, target));
    };
    let (source, catalogue) = match (target, unkept) {
        (CallTarget::Resource { .. }, _) => (ToolSource::Reader, catalogue),
        (_, Some(unkept)) => (ToolSource::Unkept(catalogue), unkept),
        (_, None) => (ToolSource::Catalogue, catalogue),
    };
    let is_callable = |entry: &Rc<ToolEntry>| {
        if matches!(source, ToolSource::Reader) {
            return live.client.declared(ListKind::Resources).is_some();
        }
        entry.visibility.admits(target.caller()) && server.is_tool_enabled(&entry.own_name)
    };
    let is_confirmed = match confirmation {
        // Asking the user takes a while, after which a server that failed may list again. One that is away will not.
        Err(error) if !error.is(Kind::Rpc) => return Err(error),
        confirmation => confirmation.is_ok(),
    };
    let Some(entry) = entry_in(&catalogue, target).filter(is_callable) else {
        tracker.state.borrow_mut().server = None;
        tracker.stage.set(CallStage::Finding);
        return Err(unknown_tool(target));
    };
    tracker.state.borrow_mut().tool = Some(entry.clone());
    Ok(FoundTool {
        live,
        visit,
        entry,
        source,
        is_confirmed,
        timeout_ms,
    })
}

/// Refuses what could not run whatever the server lists, so that a lazy one is not started for it.
fn find_server(
    host: &Host,
    request: &CallRequest,
    tracker: &CallTracker,
) -> Result<Rc<HostedServer>> {
    let target = &request.target;
    host.check_open()
        .inspect_err(|_| tracker.stage.set(CallStage::Reaching))?;
    let server = match target {
        CallTarget::Model { name } => host.owner_of(name),
        CallTarget::Direct { server, .. } | CallTarget::Resource { server } => host.find(server),
    };
    let server = server.ok_or_else(|| unknown_tool(target))?;
    let is_tool = !matches!(target, CallTarget::Resource { .. });
    let known = server
        .catalogue()
        .filter(|_| is_tool && LiveServer::of(&server).is_none());
    let known = known.and_then(|known| entry_in(&known, target));
    let is_off = |entry: &Rc<ToolEntry>| !server.is_tool_enabled(&entry.own_name);
    if known.as_ref().is_some_and(is_off) {
        return Err(unknown_tool(target));
    }
    tracker.state.borrow_mut().server = Some(server.name.clone());
    if let Some(entry) = known.filter(|entry| entry.visibility.admits(target.caller()))
        && let Some(flaw) = request.arguments.flaw()
    {
        tracker.state.borrow_mut().tool = Some(entry);
        tracker.stage.set(CallStage::Validating);
        return Err(flaw);
    }
    Ok(server)
}

fn entry_in(catalogue: &ToolCatalogue, target: &CallTarget) -> Option<Rc<ToolEntry>> {
    match target {
        CallTarget::Model { name } => catalogue.by_model_name(name),
        CallTarget::Direct { name, .. } => catalogue.by_own_name(name),
        CallTarget::Resource { server } => Some(ToolEntry::reader(server)),
    }
}

/// The server as the caller has it, with its client unless it cannot be connected.
pub async fn reach_as_asker(
    own: &Rc<HostedServer>,
    headers: Option<&Headers>,
) -> Result<(Visit, Option<LiveServer>)> {
    for _ in 0..MAX_VISITS {
        let visit = Visit::of(own, headers).await?;
        let reached = reach(&visit.seat).await;
        if visit.holds() {
            return Ok((visit, reached?));
        }
    }
    Err(error!(
        Usage,
        "The call was not run: the credentials for \"{}\" keep changing. Give createHost() the option user.",
        own.name
    ))
}

/// A cached catalogue is never an authority, so a call waits for the server behind it.
async fn reach(server: &Rc<HostedServer>) -> Result<Option<LiveServer>> {
    if let Some(live) = LiveServer::of(server) {
        return Ok(Some(live));
    }
    server.context.restoring.until_none().await;
    while lifecycle::wake(server) {
        server.connection().until_at_rest().await;
        if let Some(error) = server.error().filter(|_| !server.connection().is_live()) {
            return Err(error);
        }
    }
    Ok(LiveServer::of(server))
}

pub async fn confirm_within(live: &LiveServer, timeout_ms: Option<f64>) -> Result<()> {
    let confirmation = within(timeout_ms.unwrap_or(f64::INFINITY), live.confirm_tools()).await;
    let confirmation = confirmation.unwrap_or_else(|| {
        Err(error!(
            Timeout,
            "The server did not list its tools in time."
        ))
    });
    confirmation.map_err(|error| {
        error.noting(&text!(
            "The call was not run, since its tool may have changed."
        ))
    })
}

fn not_connected(server: &HostedServer, target: &CallTarget) -> Error {
    if server.is_removed() {
        return no_longer_available();
    }
    let error = error!(
        Closed,
        "\"{}\" cannot be called: its server is not connected ({}).",
        target.name(),
        server.status().name()
    );
    match server.error() {
        // The data tells an app that a sign-in would help.
        Some(cause) => error.with_cause(&cause).with_data(cause.data().clone()),
        None => error,
    }
}

pub fn no_longer_available() -> Error {
    error!(
        Closed,
        "The call was not run: its tool or server is no longer available."
    )
}

fn unknown_tool(target: &CallTarget) -> Error {
    let name = target.name();
    match target.caller() {
        CallOrigin::App => error!(
            Usage,
            "Unknown tool \"{}\". It is not one that an app may call.", name
        ),
        CallOrigin::Model | CallOrigin::User => {
            error!(
                Usage,
                "Unknown tool \"{}\". Use only the tools that were listed, by their exact names.",
                name
            )
        }
    }
}
