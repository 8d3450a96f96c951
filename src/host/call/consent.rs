//! The one place that decides whether a call may be sent.

use super::lookup::{FoundTool, ToolSource, confirm_within, no_longer_available};
use super::request::CallRequest;
use super::tracker::CallTracker;
use crate::error::Kind;
use crate::host::catalogue::ToolCatalogue;
use crate::host::interop::digest::exact_digest;
use crate::host::options::Approver;
use crate::host::reports::{ApprovalQuestion, CallStatus};
use crate::host::rules::approvals::ApprovalEdit;
use crate::host::rules::consent::{CallStage, ConsentDecision, Grounds, standing_decision};
use crate::host::server::approvals::Approvals;
use crate::js::{AbortOnDrop, Payload, Result, array, error, first};
use std::rc::Rc;

/// Returns once the call may be sent. `approvals` are those of the asker.
pub async fn obtain(
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &CallTracker,
    approvals: &Rc<Approvals>,
) -> Result<()> {
    tracker.stage.set(CallStage::Approving);
    let gone = async {
        tool.live.connection.until_ended().await;
        Err(no_longer_available())
    };
    let decide = async {
        if accept_standing(tool, approvals, tracker).await {
            return check_unchanged(tool).await;
        }
        tracker.report(CallStatus::Approving);
        let shared_approver = &tool.live.server.context.options.approve;
        let approver = tracker.options.approve.as_ref().unwrap_or(shared_approver);
        let subject = [request.target.caller().name(), &tool.entry.model_name].join(" ");
        let place = approvals.join_line(&approver.identity, &subject);
        place.until_served().await;
        if accept_standing(tool, approvals, tracker).await {
            drop(place);
            return check_unchanged(tool).await;
        }
        check_known_unchanged(tool)?;
        ask(approver, tool, request, arguments, tracker).await?;
        let given = tracker.options.headers.as_ref();
        if !tool.visit.is_still_asking(given).await? {
            return Err(error!(
                Denied,
                "The call was not run: the user or their credentials changed before it could be sent. An app that renews them itself should give createHost() the option user."
            ));
        }
        if tracker.decision.get() == ConsentDecision::Always {
            check_unchanged(tool).await?;
            remember(tool, approvals).await?;
        }
        drop(place);
        check_unchanged(tool).await
    };
    first(gone, decide).await
}

/// The decision that holds without asking, if there is one.
pub async fn standing(tool: &FoundTool, approvals: &Approvals) -> Option<ConsentDecision> {
    let server = &tool.live.server;
    server.shared.withdrawing.until_none().await;
    standing_decision(Grounds {
        is_confirmed: tool.is_confirmed,
        is_remembered: approvals.cover(&tool.entry).await,
        is_server_trusted: server.config.is_trusted,
        claims_read_only: tool.entry.claims_read_only(),
    })
}

async fn accept_standing(tool: &FoundTool, approvals: &Approvals, tracker: &CallTracker) -> bool {
    let decision = standing(tool, approvals).await;
    tracker
        .decision
        .set(decision.unwrap_or(ConsentDecision::Undecided));
    decision.is_some()
}

/// The same in any process, for the same call of the same definition on the same server.
pub fn fingerprint(tool: &FoundTool, request: &CallRequest, arguments: &Payload) -> Result<String> {
    let server = &tool.live.server;
    exact_digest(&array![
        server.name,
        tool.visit.scope.server.config_digest()?,
        tool.entry.digest()?,
        request.id,
        arguments
    ])
}

async fn ask(
    approver: &Approver,
    tool: &FoundTool,
    request: &CallRequest,
    arguments: &Payload,
    tracker: &CallTracker,
) -> Result<()> {
    let mut abort = AbortOnDrop::default();
    let question = ApprovalQuestion {
        id: tracker.id(),
        caller: request.target.caller(),
        parent: request.parent.as_ref().map(|parent| parent.id.clone()),
        server: tool.live.server.name.clone(),
        tool: Payload::copy_of(&tool.entry.definition)?,
        arguments: Payload::copy_of(arguments)?,
        fingerprint: fingerprint(tool, request, arguments)?,
        signal: abort.signal(),
    };
    let answer = (approver.ask)(question).await;
    abort.finish();
    let decision = answer.clone().unwrap_or(ConsentDecision::Denied);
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

async fn remember(tool: &FoundTool, approvals: &Rc<Approvals>) -> Result<()> {
    let server = &tool.live.server;
    if !tool.visit.scope.asker.is_seen {
        server.context.warn_of_unseen_user(&server.name);
    }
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
    let is_reader = matches!(tool.source, ToolSource::Reader);
    if !live.connection.is_live() || !(is_reader || live.server.is_tool_enabled(&entry.own_name)) {
        return Err(no_longer_available());
    }
    let is_unchanged = |present: Rc<ToolCatalogue>| match &tool.source {
        ToolSource::Catalogue => (present.by_own_name(&entry.own_name))
            .is_some_and(|present| present.is_defined_like(entry)),
        ToolSource::Unkept(earlier) => Rc::ptr_eq(earlier, &present),
        ToolSource::Reader => true,
    };
    if !live.server.catalogue().is_some_and(is_unchanged) {
        return Err(error!(
            Denied,
            "The call was not run: the tool's definition changed before it could be sent."
        ));
    }
    Ok(())
}
