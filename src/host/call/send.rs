//! Handing an approved call to its server's client.

use super::consent::check_unchanged;
use super::lookup::FoundTool;
use super::request::CallRequest;
use super::tracker::CallTracker;
use crate::error::Kind;
use crate::host::interop::async_function::async_function;
use crate::host::reports::CallStatus;
use crate::host::rules::consent::CallStage;
use crate::js::{self, AbortOnDrop, JsValue, Payload, Result, object, on_drop};
use std::rc::Rc;

pub async fn send(
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &Rc<CallTracker>,
) -> Result<Payload> {
    let FoundTool { live, entry, .. } = tool;
    let name = entry.definition.get("name");
    let meta = match (&tracker.options.meta, request.target.meta()) {
        (Some(shared), Some(own)) => Some(shared.merged(own)),
        (shared, own) => own.or(shared.as_ref()).cloned(),
    };
    let params = object! { "name" => name, "arguments" => arguments, "_meta" => meta };
    let mut abort = AbortOnDrop::default();
    let listener = Rc::downgrade(tracker);
    let on_progress = js::closure(move |progress| {
        if let Some(tracker) = listener.upgrade() {
            tracker.report_progress(Payload::of(&progress));
        }
    });
    // The client may have to reconnect first, to a server whose tool is no longer the one that was approved.
    let approved = tool.clone();
    let before_resend = async_function(move || {
        let approved = approved.clone();
        Box::pin(async move {
            check_unchanged(&approved)
                .await
                .map(|()| JsValue::UNDEFINED)
        })
    });
    let options = tracker.options.for_client.merged(&object! {
        "signal" => abort.signal(),
        "timeout" => tool.timeout_ms,
        "onProgress" => on_progress,
        "beforeResend" => before_resend,
        "tag" => object! { "id" => tracker.id(), "server" => live.server.name, "name" => name, "tag" => tracker.options.tag },
    });

    live.connection.calls_in_flight.begin();
    let _landed = on_drop(|| live.connection.calls_in_flight.end());
    tracker.stage.set(CallStage::Sending);
    tracker.report(CallStatus::Running);
    let outcome = live.client.call_tool(&params, &options).await;
    abort.finish();
    // A call with headers of its own may be another user's, and says nothing of the host's sign-in.
    if !tracker.options.has_headers {
        live.note_answer(outcome.as_ref().err());
    }
    outcome.map_err(|error| error.or_wrap(Kind::Usage, "The call failed: {}"))
}
