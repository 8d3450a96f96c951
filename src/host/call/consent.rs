//! The one place that decides whether a call may be sent.

use super::lookup::{FoundTool, confirm_within, no_longer_available};
use super::request::CallRequest;
use super::tracker::CallTracker;
use crate::error::Kind;
use crate::host::interop::digest::digest;
use crate::host::lines::LinesByKey;
use crate::host::reports::CallStatus;
use crate::host::rules::approvals::ApprovalEdit;
use crate::host::rules::consent::{CallStage, ConsentDecision, Grounds, standing_decision};
use crate::js::{AbortOnDrop, Boxed, Payload, Result, array, error, first, object};

/// Returns once the call may be sent. `asking` holds the calls that were started together, by tool.
pub async fn obtain(
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &CallTracker,
    asking: &LinesByKey,
) -> Result<()> {
    tracker.stage.set(CallStage::Approving);
    let gone: Boxed<Result<()>> = Box::pin(async {
        tool.live.connection.until_ended().await;
        Err(no_longer_available())
    });
    let decide = async {
        if accept_standing(tool, tracker).await {
            return check_unchanged(tool).await;
        }
        tracker.report(CallStatus::Approving);
        // Calls of one tool are asked about one by one, since "always" answers for the rest.
        let place = asking.join(&tool.entry.model_name);
        place.until_served().await;
        if accept_standing(tool, tracker).await {
            drop(place);
            return check_unchanged(tool).await;
        }
        check_known_unchanged(tool)?;
        ask(tool, request, arguments, tracker).await?;
        if tracker.decision.get() == ConsentDecision::Always {
            check_unchanged(tool).await?;
            remember(tool).await?;
        }
        drop(place);
        check_unchanged(tool).await
    };
    first(gone, Box::pin(decide)).await
}

/// The decision that holds without asking, if there is one.
pub async fn standing(tool: &FoundTool) -> Option<ConsentDecision> {
    let server = &tool.live.server;
    standing_decision(Grounds {
        is_confirmed: tool.is_confirmed,
        is_remembered: server.approvals.cover(&tool.entry).await,
        is_server_trusted: server.config.is_trusted,
        claims_read_only: tool.entry.claims_read_only(),
    })
}

async fn accept_standing(tool: &FoundTool, tracker: &CallTracker) -> bool {
    let decision = standing(tool).await;
    tracker
        .decision
        .set(decision.unwrap_or(ConsentDecision::Undecided));
    decision.is_some()
}

/// The same in any process, for the same call of the same definition on the same server.
pub fn fingerprint(tool: &FoundTool, request: &CallRequest, arguments: &Payload) -> Result<String> {
    let server = &tool.live.server;
    digest(&array![
        server.name,
        server.config.digest()?,
        tool.entry.digest()?,
        request.id,
        arguments
    ])
}

async fn ask(
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &CallTracker,
) -> Result<()> {
    let server = &tool.live.server;
    let question = object! {
        "server" => server.name,
        "tool" => Payload::copy_of(&tool.entry.definition)?,
        "arguments" => Payload::copy_of(arguments)?,
    };
    let fingerprint = fingerprint(tool, request, arguments)?;
    let mut abort = AbortOnDrop::default();
    let context = object! {
        "id" => tracker.id(),
        "origin" => request.target.caller().name(),
        "parent" => request.parent.as_ref().map(|parent| &parent.id),
        "fingerprint" => fingerprint,
        "signal" => abort.signal(),
    };
    let approve = tracker
        .options
        .approve
        .as_ref()
        .unwrap_or(&server.context.options.approve);
    let answer = approve
        .run(array![question, context])
        .await
        .map(|answer| Payload::of(&answer));
    abort.finish();
    // Only these two allow: not "no", not a dialog's result object, not an exception.
    let decision = match &answer {
        Ok(answer) if answer.is_true() => ConsentDecision::Approved,
        Ok(answer) if answer.is("always") => ConsentDecision::Always,
        _ => ConsentDecision::Denied,
    };
    tracker.decision.set(decision);
    match answer {
        // A `denied` error carries the app's own words to the model. Any other is not for the model to read.
        Err(error) if error.is(Kind::Denied) => Err(error),
        Err(error) => Err(error!(
            Denied,
            "The call was denied, because asking the user failed."
        )
        .with_cause(&error)),
        Ok(_) if decision == ConsentDecision::Denied => Err(error!(
            Denied,
            "The user denied this call, so it was not run."
        )),
        Ok(_) => Ok(()),
    }
}

async fn remember(tool: &FoundTool) -> Result<()> {
    let approvals = &tool.live.server.approvals;
    approvals.edit(ApprovalEdit::Remember {
        tool: tool.entry.own_name.clone(),
        digest: tool.entry.digest()?.clone(),
    });
    // A serverless function may be frozen as soon as the call returns.
    approvals.until_stored().await;
    Ok(())
}

/// Consent is for the definition that was approved, and a lot can happen before the call goes out.
pub async fn check_unchanged(tool: &FoundTool) -> Result<()> {
    confirm_within(&tool.live, tool.timeout_ms).await?;
    check_known_unchanged(tool)
}

fn check_known_unchanged(tool: &FoundTool) -> Result<()> {
    let FoundTool { live, entry, .. } = tool;
    if !live.connection.is_live() || !live.server.is_tool_enabled(&entry.own_name) {
        return Err(no_longer_available());
    }
    let present = live
        .server
        .catalogue()
        .and_then(|catalogue| catalogue.by_own_name(&entry.own_name));
    if !present.is_some_and(|present| present.is_defined_like(entry)) {
        return Err(error!(
            Denied,
            "The call was not run: the tool's definition changed before it could be sent."
        ));
    }
    Ok(())
}
