//! Anthropic's Messages API.

use crate::host::model::api::{
    CallAnswer, ContentPlace, ModelApi, ModelOutput, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::content::{Part, text_block};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::one_or_many;
use crate::host::model::media::{MediaKind, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::{joined, short_name};
use crate::js::{JsString, Payload, object};

const MAX_STOP_SEQUENCES: usize = 16;

pub struct Anthropic;

impl ModelApi for Anthropic {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: false,
            plain_keys: true,
        }
    }

    fn media_limits(&self, _: ContentPlace) -> MediaLimits {
        MediaLimits::STRICT
    }

    fn safe_hints(&self) -> NativeHints {
        NativeHints {
            stop_sequences: true,
            ..NativeHints::default()
        }
    }

    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        object! { "name" => tool.name, "description" => tool.description, "input_schema" => tool.parameters }
    }

    fn read_turn(&self, turn: &Payload) -> ModelTurn {
        let blocks = one_or_many(turn.get("content").or(turn));
        let calls = blocks.filter(|block| block.get("type").is("tool_use"));
        let calls = calls.map(|block| WrittenCall {
            id: block.get("id"),
            name: block.get("name"),
            arguments: block.get("input"),
            ..WrittenCall::default()
        });
        let reason = turn.get("stop_reason");
        let stop = short_name(&reason)
            .map_or(StopReason::NotGiven, |name| StopReason::of_anthropic(&name));
        // It is null only while the message is still streaming.
        ModelTurn {
            calls: calls.collect(),
            stop: stop.or_unfinished(reason.is_null()),
        }
    }

    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let results: Payload = answers.iter().map(tool_result).collect();
        conversation.push(&object! { "role" => "user", "content" => results });
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        let content: Payload = parts.iter().map(block).collect();
        conversation.push(&object! { "role" => "user", "content" => content });
    }

    fn push_assistant(
        &self,
        text: Option<JsString>,
        calls: &[WrittenCall],
        conversation: &Payload,
    ) {
        let content: Payload = text.iter().map(text_block).collect();
        for call in calls {
            content.push(&object! {
                "type" => "tool_use",
                "id" => call.id,
                "name" => call.name,
                "input" => call.arguments,
            });
        }
        conversation.push(&object! { "role" => "assistant", "content" => content });
    }

    /// This API no longer has a temperature.
    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload {
        let choice = settings.tool_choice.map(|choice| match choice {
            ToolChoice::Required => "any",
            other => other.name(),
        });
        object! {
            "model" => settings.model,
            "system" => settings.system,
            "messages" => conversation,
            "max_tokens" => settings.max_tokens,
            "stop_sequences" => settings.first_stop_sequences(MAX_STOP_SEQUENCES),
            "tools" => settings.tools,
            "tool_choice" => choice.map(|name| object! { "type" => name }),
        }
    }

    fn read_output(&self, response: &Payload) -> Option<ModelOutput> {
        let blocks = response.get("content");
        let texts = blocks.items().filter(|block| block.get("type").is("text"));
        let texts = texts.map(|block| block.get("text").text()).collect();
        blocks.is_array().then(|| ModelOutput {
            text: joined(&texts, ""),
            media: Vec::new(),
            model: response.get("model"),
            text_tokens: None,
        })
    }
}

fn tool_result(answer: &CallAnswer) -> Payload {
    // The result of an error may hold only text.
    let write = |part: &Part| {
        if answer.is_error {
            text_block(&part.text())
        } else {
            block(part)
        }
    };
    object! {
        "type" => "tool_result",
        "tool_use_id" => answer.call.id,
        "content" => answer.parts.iter().map(write).collect::<Payload>(),
        "is_error" => answer.is_error.then_some(true),
    }
}

fn block(part: &Part) -> Payload {
    let Some(media) = part.media() else {
        return text_block(&part.text());
    };
    let is_document = matches!(media.kind, MediaKind::Pdf { .. });
    let source =
        object! { "type" => "base64", "media_type" => media.mime_type, "data" => media.base64 };
    object! { "type" => if is_document { "document" } else { "image" }, "source" => source }
}
