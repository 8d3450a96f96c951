//! The tools that a model is offered, and the calls that it makes in one turn.

use super::call::{CallBatch, CallRequest, CallTarget};
use super::model::api::{CallAnswer, ContentPlace, WrittenCall};
use super::model::arguments::Arguments;
use super::model::content::{keep_within, result_parts};
use super::model::declaration::Declaration;
use super::model::format::ModelFormat;
use super::model::media::Senses;
use super::model::outcome::as_result;
use super::model::stop::StopReason;
use super::query::ToolQuery;
use super::servers::Host;
use crate::js::{Payload, Result, excerpt, run_apart};
use std::rc::Rc;

pub async fn tools(host: &Host, format: ModelFormat, query: &ToolQuery) -> Result<Payload> {
    let api = format.api();
    let mut offered = host.offered_tools().await?;
    // A list in another order misses the model's prompt cache.
    if !query.keeps_all_of(offered.len()) {
        offered = query.select(offered, |entry| entry);
    }
    let tools = Payload::array();
    for entry in offered {
        let parameters = entry
            .schemas
            .portable(&entry.definition.get("inputSchema"), api.quirks());
        tools.push(&api.tool(&Declaration::new(
            &entry.model_name,
            &entry.definition,
            parameters,
        )));
    }
    Ok(api.tools_field(tools))
}

pub async fn run_tool_calls(
    batch: Rc<CallBatch>,
    format: ModelFormat,
    turn: &Payload,
) -> Result<Payload> {
    let turn = format.read_turn(turn)?;
    let start = |written| run_apart(Box::pin(batch.clone().run(request_of(written, &turn.stop))));
    let running: Vec<_> = turn.calls.iter().map(start).collect();
    let mut answers = Vec::new();
    for (call, outcome) in turn.calls.iter().zip(running) {
        let result = as_result(outcome.await);
        answers.push(CallAnswer {
            call: call.clone(),
            parts: result_parts(&result),
            is_error: result.get("isError").is_true(),
        });
    }
    batch.check_wanted()?;
    let parts = answers.iter_mut().flat_map(|answer| &mut answer.parts);
    let limits = format.api().media_limits(ContentPlace::ToolResult);
    keep_within(parts.collect(), limits, Senses::ALL);
    let conversation = Payload::array();
    if !answers.is_empty() {
        format.api().push_answers(&answers, &conversation);
    }
    Ok(conversation)
}

pub async fn pending_approvals(
    batch: Rc<CallBatch>,
    format: ModelFormat,
    turn: &Payload,
) -> Result<Payload> {
    let turn = format.read_turn(turn)?;
    let start = |written| {
        run_apart(Box::pin(
            batch.clone().preview(request_of(written, &turn.stop)),
        ))
    };
    let previews: Vec<_> = turn.calls.iter().map(start).collect();
    let mut pending = Vec::new();
    for preview in previews {
        pending.extend(preview.await);
    }
    batch.check_wanted()?;
    Ok(pending.into_iter().collect())
}

fn request_of(written: &WrittenCall, stop: &StopReason) -> CallRequest {
    let id = written.id.is_truthy().then(|| excerpt(&written.id).into());
    CallRequest {
        id,
        target: CallTarget::Model {
            name: excerpt(&written.name).into(),
        },
        arguments: Arguments::from_model(written.arguments.clone(), stop),
    }
}
