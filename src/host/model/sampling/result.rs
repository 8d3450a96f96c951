//! From a model's response to what `onSampling` returns.

use super::limits::length_within;
use super::tools::{SIGNATURE_KEY, SamplingTools};
use crate::host::model::api::{ModelApi, ModelOutput, ModelTurn, WrittenCall};
use crate::host::model::arguments::Arguments;
use crate::host::model::content::text_block;
use crate::host::model::json::{non_empty, one_or_many};
use crate::host::model::stop::StopReason;
use crate::host::model::strings::readable;
use crate::js::{JsString, Payload, Result, error, object, text};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Searched;
    #[wasm_bindgen(method, js_name = indexOf)]
    fn position_of(this: &Searched, part: &JsString) -> i32;
}

pub fn to_result(api: &dyn ModelApi, response: &Payload, request: &Payload) -> Result<Payload> {
    let Some(output) = api.read_output(response) else {
        let cause = response
            .get("error")
            .get("message")
            .or("pass the whole response of the model's API");
        return Err(error!(Usage, "fromModelReply() found no reply: {}.", cause));
    };
    let turn = api.read_turn(response);
    let tools = SamplingTools::of(request);
    let tool_uses = tool_uses(&turn, &tools, request)?;
    let (text, stop) = if tool_uses.is_empty() {
        within_limits(&output, turn.stop, request)
    } else {
        (output.text, StopReason::ToolUse)
    };

    let said = readable(&text).map(|text| text_block(&text));
    let has_calls = !tool_uses.is_empty();
    let blocks: Payload = said
        .into_iter()
        .chain(output.media)
        .chain(tool_uses)
        .collect();
    // Servers that offer no tools, and all before 2025-11-25, take exactly one block.
    let is_list = has_calls || blocks.count() > 1 && !tools.is_empty();
    Ok(object! {
        "role" => "assistant",
        "content" => if is_list { blocks } else { blocks.at(0).or(text_block(&text)) },
        "model" => output.model.or("unknown"),
        "stopReason" => stop.name().map(str::to_owned),
    })
}

/// There are none if the turn was cut off, which its stop reason tells the server.
fn tool_uses(turn: &ModelTurn, tools: &SamplingTools, request: &Payload) -> Result<Vec<Payload>> {
    let mut blocks = Vec::new();
    if tools.is_empty() || !turn.stop.leaves_calls_whole() {
        return Ok(blocks);
    }
    for call in &turn.calls {
        let spare_id = text!("call_{}_{}", request.get("messages").count(), blocks.len());
        blocks.push(tool_use(call, spare_id, &turn.stop, tools)?);
    }
    Ok(blocks)
}

fn tool_use(
    call: &WrittenCall,
    spare_id: JsString,
    stop: &StopReason,
    tools: &SamplingTools,
) -> Result<Payload> {
    let tool = tools.by_model_name(&call.name);
    let arguments = Arguments::from_model(call.arguments.clone(), stop);
    Ok(object! {
        "type" => "tool_use",
        "id" => call.id.clone().or(spare_id),
        "name" => tool.get("name").or(&call.name),
        "input" => arguments.for_schema(&tool.get("inputSchema"))?,
        "_meta" => non_empty(object! { SIGNATURE_KEY => call.signature }),
    })
}

/// Applies the token limit and the stop sequences, which the API may not have been given or have kept to.
fn within_limits(
    output: &ModelOutput,
    stop: StopReason,
    request: &Payload,
) -> (JsString, StopReason) {
    let (mut text, mut stop) = (output.text.clone(), stop);
    if let Some((limit, tokens)) = request.get("maxTokens").number().zip(output.text_tokens)
        && let Some(length) = length_within(limit, text.length(), tokens)
    {
        (text, stop) = (text.slice(0, length), StopReason::MaxTokens);
    }
    let sequences = one_or_many(request.get("stopSequences")).filter_map(Payload::text);
    let sequences = sequences.filter(|sequence| sequence.length() > 0);
    let positions =
        sequences.map(|sequence| text.unchecked_ref::<Searched>().position_of(&sequence));
    match positions
        .filter_map(|position| u32::try_from(position).ok())
        .min()
    {
        Some(first) => (text.slice(0, first), StopReason::StopSequence),
        None => (text, stop),
    }
}
