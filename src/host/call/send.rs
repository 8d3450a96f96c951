//! Handing an approved call to its server's client.

use super::consent::check_unchanged;
use super::lookup::{FoundTool, ToolSource, no_longer_available};
use super::request::CallRequest;
use super::tracker::CallTracker;
use super::validation::valid_result;
use crate::error::Kind;
use crate::host::client::{HostRequest, Sending};
use crate::host::model::reader::as_tool_result;
use crate::host::reports::CallStatus;
use crate::host::rules::consent::{CallStage, ConsentDecision};
use crate::host::server_config::ServerAddress;
use crate::js::{Boxed, Payload, Result, error, excerpt, first, matches, object, on_drop};
use crate::protocol::view::{ContentView, ToolResultView, ToolView};
use std::rc::Rc;

const UNKNOWN_TOOL: &str = r"([Uu]nknown|[Nn]o such) tool|[Tt]ool( \S+)? not found";

pub fn tool_call(
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &CallTracker,
) -> HostRequest {
    let meta = match (&tracker.options.meta, request.target.meta()) {
        (Some(shared), Some(own)) => Some(shared.merged(own)),
        (shared, own) => own.or(shared.as_ref()).cloned(),
    };
    if matches!(tool.source, ToolSource::Reader) {
        return HostRequest::ReadResource(arguments.merged(&object! { "_meta" => meta }));
    }
    let name = ToolView(&tool.entry.definition).name();
    HostRequest::CallTool(object! { "name" => name, "arguments" => arguments, "_meta" => meta })
}

/// `turn` makes what one of the app's functions is given of its turn.
pub async fn send(
    tool: &FoundTool,
    request: HostRequest,
    tracker: &Rc<CallTracker>,
    turn: &dyn Fn() -> Payload,
) -> Result<Payload> {
    let FoundTool { live, entry, .. } = tool;
    // JS keeps the callbacks until it collects them, and they must not keep the call's visit going.
    let while_sending = Rc::new(tool.clone());
    let (listener, approved) = (Rc::downgrade(tracker), Rc::downgrade(&while_sending));
    let connection = live.connection.clone();
    let sending = Sending {
        id: tracker.id(),
        timeout_ms: tool.timeout_ms,
        tag: object! {
            "id" => tracker.id(),
            "server" => live.server.name,
            "name" => ToolView(&entry.definition).name(),
            "tag" => tracker.options.tag,
        },
        passed_on: &tracker.options.for_client,
        on_progress: Rc::new(move |progress| {
            if let Some(tracker) = listener.upgrade() {
                let was_task = tracker.is_task();
                tracker.report_progress(progress);
                if tracker.is_task() && !was_task {
                    connection.has_session_news.fill(());
                }
            }
        }),
        // The client may have to reconnect first, to a server whose tool is no longer the one that was approved.
        before_resend: Rc::new(move || {
            let approved = approved.upgrade().ok_or_else(no_longer_available);
            Box::pin(async move { check_unchanged(&*approved?).await })
        }),
        turn,
    };

    live.connection.calls_in_flight.begin();
    let _landed = on_drop(|| live.connection.calls_in_flight.end());
    tracker.stage.set(CallStage::Sending);
    tracker.report(CallStatus::Running);
    let sent = live.client.send(request, sending);
    if matches!(live.server.config.address, ServerAddress::Functions(_)) {
        return finish_function(tool, sent, tracker).await;
    }
    let outcome = sent.await;
    // A token that came with one call says nothing of the connection's sign-in.
    if tracker.options.headers.is_none() {
        live.note_answer(outcome.as_ref().err());
    }
    if says_tool_is_unknown(&outcome) {
        live.expire_tools();
    }
    let result = outcome.map_err(|error| error.or_wrap(Kind::Usage, "The call failed: {}"))?;
    Ok(if matches!(tool.source, ToolSource::Reader) {
        as_tool_result(&result)
    } else {
        result
    })
}

/// The specification gives this no code of its own, and some servers say it in a result.
fn says_tool_is_unknown(outcome: &Result<Payload>) -> bool {
    let said = match outcome {
        Err(error) if error.is(Kind::Rpc) => Payload::of(&error.message()),
        Ok(result) if ToolResultView(result).is_error() => {
            ContentView(&ToolResultView(result).content().at(0)).text()
        }
        _ => return false,
    };
    said.is_string() && matches(&excerpt(&said), UNKNOWN_TOOL)
}

/// Does for one of the app's functions what a client does for a server's tool.
async fn finish_function(
    tool: &FoundTool,
    running: Boxed<'_, Result<Payload>>,
    tracker: &CallTracker,
) -> Result<Payload> {
    let context = &tool.live.server.context;
    let closed = async {
        context.closing.until(|| context.is_closed.get()).await;
        let error = error!(
            Closed,
            "The host was closed during this call. It may have run."
        );
        Err(error.with_may_have_run(true))
    };
    let ending = first(running, closed).await;
    if ending.as_ref().is_err_and(|error| error.is(Kind::Denied)) {
        tracker.decision.set(ConsentDecision::Denied);
    }
    valid_result(tool, ending?).await
}
