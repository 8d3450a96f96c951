//! Anthropic's Messages API.

use crate::host::model::api::{
    ApiProfile, CallAnswer, EarlierTurn, ModelApi, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::content::{Part, text_block};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::picked;
use crate::host::model::media::{ImageType, MediaKind, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::readable;
use crate::js::{Payload, object};
use crate::protocol::block::one_or_many;
use crate::protocol::view::view;

view! {
    AnthropicReply {
        content: Payload = "content",
        model: Payload = "model",
        stop_reason: Payload = "stop_reason",
    }

    AnthropicBlock {
        kind: Payload = "type",
        text: Payload = "text",
        id: Payload = "id",
        name: Payload = "name",
        input: Payload = "input",
        streamed_input: Payload = "__json_buf",
    }
}

const PROFILE: ApiProfile = ApiProfile {
    quirks: Quirks {
        fits_grammar: false,
        plain_keys: true,
    },
    media: MediaLimits {
        other_images: &[ImageType::Gif, ImageType::AnimatedGif],
        ..MediaLimits::COMMON
    },
    safe_hints: NativeHints {
        stop_sequences: true,
        ..NativeHints::NONE
    },
    max_stop_sequences: 16,
    binds_reasoning: true,
};

pub struct Anthropic;

impl ModelApi for Anthropic {
    fn profile(&self) -> &'static ApiProfile {
        &PROFILE
    }

    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        object! { "name" => tool.name, "description" => tool.description, "input_schema" => tool.parameters }
    }

    fn read_turn(&self, given: &Payload) -> ModelTurn {
        let mut turn = ModelTurn::default();
        let reply = AnthropicReply(given);
        let content = reply.content();
        turn.is_response = content.is_array();
        turn.model = reply.model();
        let mut has_late_thinking = false;
        for written in one_or_many(content.or(given)) {
            let block = AnthropicBlock(&written);
            if block.kind().is("text") {
                turn.texts.push(block.text());
            } else if block.kind().is("tool_use") {
                turn.calls.push(WrittenCall {
                    id: block.id(),
                    name: block.name(),
                    arguments: broken_input(block).unwrap_or_else(|| block.input()),
                    ..WrittenCall::default()
                });
            } else if let Some(thinking) = thinking_block(written) {
                has_late_thinking |= !turn.texts.is_empty() || !turn.calls.is_empty();
                turn.reasoning.push(thinking);
            }
        }
        // It would go back before the text. The API does without thinking, but refuses any that has moved.
        if has_late_thinking {
            turn.reasoning.clear();
        }
        let reason = reply.stop_reason();
        // It is null only while the message is still streaming.
        turn.stop = StopReason::read(&reason).or_unfinished(reason.is_null());
        turn
    }

    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let results: Payload = answers.iter().map(tool_result).collect();
        conversation.push(&object! { "role" => "user", "content" => results });
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        let content: Payload = parts.iter().map(block).collect();
        conversation.push(&object! { "role" => "user", "content" => content });
    }

    fn push_assistant(&self, turn: &EarlierTurn, conversation: &Payload) {
        let content: Payload = turn.reasoning.items().filter_map(thinking_block).collect();
        if let Some(text) = &turn.text {
            content.push(&text_block(text));
        }
        for call in turn.calls {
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
            "stop_sequences" => settings.stop_sequences,
            "tools" => settings.tools,
            "tool_choice" => choice.map(|name| object! { "type" => name }),
        }
    }
}

fn thinking_block(block: Payload) -> Option<Payload> {
    let kind = AnthropicBlock(&block).kind();
    if !kind.is_any(&["thinking", "redacted_thinking"]) {
        return None;
    }
    picked(&block, &["type", "thinking", "signature", "data"])
}

/// The SDK mends streamed JSON that was cut off, but keeps the text in a hidden field. That tells of the cut
/// even if the app passes the content without its stop reason.
fn broken_input(block: AnthropicBlock) -> Option<Payload> {
    let streamed = readable(&block.streamed_input())?;
    Payload::parse(&streamed).is_err().then(|| streamed.into())
}

fn tool_result(answer: &CallAnswer) -> Payload {
    // The result of an error may hold only text.
    let write = |part: &Part| {
        if answer.result.is_error {
            text_block(&part.text())
        } else {
            block(part)
        }
    };
    object! {
        "type" => "tool_result",
        "tool_use_id" => answer.call.id,
        "content" => answer.result.parts.iter().map(write).collect::<Payload>(),
        "is_error" => answer.result.is_error.then_some(true),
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
