//! From a model's response to what `onSampling` returns.

use super::limits::length_within;
use super::reasoning::{CallMeta, Prefix};
use super::server_request::SamplingRequest;
use crate::host::model::api::{ModelApi, ModelTurn};
use crate::host::model::arguments::Arguments;
use crate::host::model::content::text_block;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::{joined, readable};
use crate::js::{JsString, Payload, Result, error, object, text};
use crate::protocol::view::ToolView;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Searched;
    #[wasm_bindgen(method, js_name = indexOf)]
    fn position_of(this: &Searched, part: &JsString) -> i32;
}

pub fn to_result(api: &dyn ModelApi, response: &Payload, request: &Payload) -> Result<Payload> {
    let turn = api.read_turn(response);
    if !turn.is_response {
        let cause = response.get("error").get("message");
        let cause = cause.or("pass the whole response of the model's API");
        return Err(error!(Usage, "fromModelReply() found no reply: {}.", cause));
    }
    let request = SamplingRequest::read(request);
    let tool_uses = tool_uses(api, &turn, &request)?;
    let has_calls = !tool_uses.is_empty();
    let text = joined(&turn.texts.into_iter().map(Payload::text).collect(), "");
    let (text, stop) = match turn.stop {
        _ if has_calls => (text, StopReason::ToolUse),
        // The model called a tool that it had no leave to.
        StopReason::ToolUse => within_limits(text, turn.text_tokens, StopReason::EndTurn, &request),
        stop => within_limits(text, turn.text_tokens, stop, &request),
    };

    let said = readable(&text).map(|text| text_block(&text));
    let blocks: Payload = said
        .into_iter()
        .chain(turn.media)
        .chain(tool_uses)
        .collect();
    // Servers that offer no tools, and all before 2025-11-25, take exactly one block.
    let is_list = has_calls || blocks.count() > 1 && !request.tools.is_empty();
    Ok(object! {
        "role" => "assistant",
        "content" => if is_list { blocks } else { blocks.at(0).or(text_block(&text)) },
        "model" => turn.model.or("unknown"),
        "stopReason" => stop.name().map(str::to_owned),
    })
}

/// There are none if the turn was cut off, which its stop reason tells the server.
fn tool_uses(
    api: &dyn ModelApi,
    turn: &ModelTurn,
    request: &SamplingRequest,
) -> Result<Vec<Payload>> {
    let mut blocks = Vec::new();
    if !request.allows_calls() || !turn.stop.leaves_calls_whole() {
        return Ok(blocks);
    }
    for call in &turn.calls {
        let mut meta = CallMeta {
            signature: call.signature.clone(),
            ..CallMeta::default()
        };
        if blocks.is_empty() && !turn.reasoning.is_empty() {
            meta.reasoning = Some(turn.reasoning.iter().collect());
            meta.prefix = prefix_of_reply(api, request)?.to_json();
        }
        let spare_id = text!("call_{}_{}", request.messages.count(), blocks.len());
        let tool = request.tools.by_model_name(&call.name);
        let arguments = Arguments::from_model(call.arguments.clone(), &turn.stop);
        blocks.push(object! {
            "type" => "tool_use",
            "id" => if call.id.is_truthy() { call.id.clone() } else { spare_id.into() },
            "name" => ToolView(&tool).name().or(&call.name),
            "input" => arguments.for_schema(&ToolView(&tool).input_schema())?,
            "_meta" => meta.write(),
        });
    }
    Ok(blocks)
}

fn prefix_of_reply(api: &dyn ModelApi, request: &SamplingRequest) -> Result<Prefix> {
    let mut prefix = Prefix::before_messages(api, request)?;
    for message in request.messages.items() {
        prefix.add(&message)?;
    }
    Ok(prefix)
}

/// Applies the token limit and the stop sequences, which the API may not have been given or have kept to.
fn within_limits(
    mut text: JsString,
    tokens: Option<f64>,
    mut stop: StopReason,
    request: &SamplingRequest,
) -> (JsString, StopReason) {
    if let Some((limit, tokens)) = request.max_tokens.zip(tokens)
        && let Some(length) = length_within(limit, text.length(), tokens)
    {
        (text, stop) = (text.slice(0, length), StopReason::MaxTokens);
    }
    let position_of =
        |sequence| u32::try_from(text.unchecked_ref::<Searched>().position_of(sequence)).ok();
    match request.stop_sequences.iter().filter_map(position_of).min() {
        Some(first) => (text.slice(0, first), StopReason::StopSequence),
        None => (text, stop),
    }
}
