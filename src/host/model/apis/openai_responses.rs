//! OpenAI's Responses API.

use crate::host::model::api::{
    CallAnswer, ContentPlace, ModelApi, ModelOutput, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::content::{Part, has_media, text_of};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::one_or_many;
use crate::host::model::media::{MediaKind, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::{joined, short_name};
use crate::js::{JsString, Payload, matches, object, text};

/// The API refuses a lower limit.
const MIN_OUTPUT_TOKENS: f64 = 16.0;

pub struct OpenAiResponses;

impl ModelApi for OpenAiResponses {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: true,
            plain_keys: false,
        }
    }

    fn media_limits(&self, _: ContentPlace) -> MediaLimits {
        MediaLimits::GENEROUS
    }

    fn safe_hints(&self) -> NativeHints {
        NativeHints::default()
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

    fn read_turn(&self, turn: &Payload) -> ModelTurn {
        let items = one_or_many(turn.get("output").or(turn));
        let mut calls = Vec::new();
        let mut has_unfinished_call = false;
        for item in items.filter(|item| item.get("type").is("function_call")) {
            has_unfinished_call |= is_unfinished(&item);
            calls.push(WrittenCall {
                id: item.get("call_id"),
                name: item.get("name"),
                arguments: item.get("arguments"),
                ..WrittenCall::default()
            });
        }
        let stop = if turn.has("output") {
            let reason = turn
                .get("incomplete_details")
                .get("reason")
                .or(turn.get("status"));
            short_name(&reason).map_or(StopReason::EndTurn, |name| {
                StopReason::of_openai_responses(&name)
            })
        } else {
            StopReason::NotGiven
        };
        ModelTurn {
            calls,
            stop: stop.or_unfinished(has_unfinished_call),
        }
    }

    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        for answer in answers {
            let output: Payload = if has_media(&answer.parts) {
                let mark = answer.is_error.then(|| Part::Text(text!("Error:")));
                mark.iter().chain(&answer.parts).map(input_part).collect()
            } else {
                answer.marked_text().into()
            };
            conversation.push(&object! {
                "type" => "function_call_output",
                "call_id" => answer.call.id,
                "output" => output,
            });
        }
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        let content: Payload = if has_media(parts) {
            parts.iter().map(input_part).collect()
        } else {
            text_of(parts).into()
        };
        conversation.push(&object! { "role" => "user", "content" => content });
    }

    fn push_assistant(
        &self,
        text: Option<JsString>,
        calls: &[WrittenCall],
        conversation: &Payload,
    ) {
        if let Some(text) = text {
            conversation.push(&object! { "role" => "assistant", "content" => text });
        }
        for call in calls {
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

    fn read_output(&self, response: &Payload) -> Option<ModelOutput> {
        let output = response.get("output");
        let messages = output.items().filter(|item| item.get("type").is("message"));
        let parts = messages.flat_map(|message| message.get("content").items());
        let texts = parts.map(|part| part.get("text").or(part.get("refusal")).text());
        let usage = response.get("usage");
        let reasoning_tokens = usage
            .get("output_tokens_details")
            .get("reasoning_tokens")
            .number();
        let all_tokens = usage.get("output_tokens").number();
        (output.is_array() && !response.has("error")).then(|| ModelOutput {
            text: joined(&texts.collect(), ""),
            media: Vec::new(),
            model: response.get("model"),
            text_tokens: all_tokens.map(|tokens| tokens - reasoning_tokens.unwrap_or(0.0)),
        })
    }
}

/// An app that adds up a stream's deltas leaves an item "in_progress". Text that parses is whole all the same.
fn is_unfinished(item: &Payload) -> bool {
    let status = item.get("status");
    status.is("incomplete") || status.is("in_progress") && !matches(&item.get("arguments"), r"\S")
}

fn input_part(part: &Part) -> Payload {
    match part.media() {
        None => object! { "type" => "input_text", "text" => part.text() },
        Some(media) if matches!(media.kind, MediaKind::Pdf { .. }) => {
            object! { "type" => "input_file", "filename" => "document.pdf", "file_data" => media.data_url() }
        }
        Some(image) => {
            object! { "type" => "input_image", "image_url" => image.data_url(), "detail" => "auto" }
        }
    }
}
