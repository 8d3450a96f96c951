//! OpenAI's Responses API.

use super::openai::{self, image_detail, pdf_fields, user_message};
use crate::host::model::api::{
    ApiProfile, CallAnswer, EarlierTurn, ModelApi, ModelTurn, SamplingSettings, ToolChoice,
    WrittenCall,
};
use crate::host::model::content::{Part, has_media};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::media::MediaKind;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::short_name;
use crate::js::{Payload, array, matches, object};
use crate::protocol::block::one_or_many;
use crate::protocol::view::view;

view! {
    ResponsesReply {
        output: Payload = "output",
        status: Payload = "status",
        incomplete_reason: Payload = "incomplete_details" / "reason",
        model: Payload = "model",
        tokens: Option<f64> = "usage" / "output_tokens",
        reasoning_tokens: Option<f64> = "usage" / "output_tokens_details" / "reasoning_tokens",
    }

    /// An item of the output, or a part of a message's content.
    ResponsesItem {
        kind: Payload = "type",
        status: Payload = "status",
        call_id: Payload = "call_id",
        name: Payload = "name",
        arguments: Payload = "arguments",
        encrypted_content: Payload = "encrypted_content",
        content: Payload = "content",
        text: Payload = "text",
        refusal: Payload = "refusal",
    }
}

/// The API refuses a lower limit.
const MIN_OUTPUT_TOKENS: f64 = 16.0;

pub struct OpenAiResponses;

impl ModelApi for OpenAiResponses {
    fn profile(&self) -> &'static ApiProfile {
        &openai::PROFILE
    }

    /// Strict mode, the default, would make every optional argument required.
    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        object! {
            "type" => "function",
            "name" => tool.name,
            "description" => tool.description,
            "parameters" => tool.parameters,
            "strict" => false,
        }
    }

    fn read_turn(&self, given: &Payload) -> ModelTurn {
        let mut turn = ModelTurn::default();
        let reply = ResponsesReply(given);
        let output = reply.output();
        if output.is_array() {
            let reason = reply.incomplete_reason();
            turn.stop = StopReason::read(&reason.or(reply.status()).or("completed"));
            turn.is_response = !given.has("error");
            turn.model = reply.model();
            turn.text_tokens = text_tokens(reply);
        }
        for written in one_or_many(output.or(given)) {
            let item = ResponsesItem(&written);
            match short_name(&item.kind()).unwrap_or_default().as_str() {
                "function_call" => read_call(item, &mut turn),
                "reasoning" => turn.reasoning.extend(reasoning_item(written)),
                "message" => {
                    for part in item.content().items() {
                        let part = ResponsesItem(&part);
                        turn.texts.push(part.text().or(part.refusal()));
                    }
                }
                _ => {}
            }
        }
        turn
    }

    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        for CallAnswer { call, result } in answers {
            let output = if has_media(&result.parts) {
                result.marked_parts(input_part)
            } else {
                result.marked_text().into()
            };
            conversation.push(&object! {
                "type" => "function_call_output",
                "call_id" => call.id,
                "output" => output,
            });
        }
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        conversation.push(&user_message(parts, input_part));
    }

    fn push_assistant(&self, turn: &EarlierTurn, conversation: &Payload) {
        for item in turn.reasoning.items().filter_map(reasoning_item) {
            conversation.push(&item);
        }
        if let Some(text) = &turn.text {
            conversation.push(&object! { "role" => "assistant", "content" => text });
        }
        for call in turn.calls {
            conversation.push(&object! {
                "type" => "function_call",
                "call_id" => call.id,
                "name" => call.name,
                "arguments" => call.arguments.stringify().ok(),
            });
        }
    }

    /// This API has no stop sequences.
    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload {
        object! {
            "model" => settings.model,
            "instructions" => settings.system,
            "input" => conversation,
            "max_output_tokens" => settings.max_tokens.max(MIN_OUTPUT_TOKENS),
            "temperature" => settings.temperature,
            "tools" => settings.tools,
            "tool_choice" => settings.tool_choice.map(ToolChoice::name),
        }
    }
}

/// A call has a status of its own, which tells of a cut even without the response around it.
fn read_call(item: ResponsesItem, turn: &mut ModelTurn) {
    let (status, arguments) = (item.status(), item.arguments());
    // An app that adds up a stream's deltas leaves an item "in_progress". Text that parses is whole all the same.
    let is_unfinished =
        status.is("incomplete") || status.is("in_progress") && !matches(&arguments, r"\S");
    turn.stop = std::mem::take(&mut turn.stop).or_unfinished(is_unfinished);
    turn.calls.push(WrittenCall {
        id: item.call_id(),
        name: item.name(),
        arguments,
        ..WrittenCall::default()
    });
}

/// It goes without its id, for which the API would want a stored item, and the ids of the items after it.
fn reasoning_item(item: Payload) -> Option<Payload> {
    let content = ResponsesItem(&item).encrypted_content().text()?;
    Some(object! { "type" => "reasoning", "summary" => array![], "encrypted_content" => content })
}

fn text_tokens(reply: ResponsesReply) -> Option<f64> {
    Some(reply.tokens()? - reply.reasoning_tokens().unwrap_or(0.0))
}

fn input_part(part: &Part) -> Payload {
    match part.media() {
        None => object! { "type" => "input_text", "text" => part.text() },
        Some(media) if matches!(media.kind, MediaKind::Pdf { .. }) => {
            object! { "type" => "input_file" }.merged(&pdf_fields(media))
        }
        Some(image) => object! {
            "type" => "input_image",
            "image_url" => image.data_url(),
            "detail" => image_detail(image).unwrap_or("auto"),
        },
    }
}
