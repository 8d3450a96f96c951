//! Anthropic's Messages API.

use super::content::{COMMON_IMAGES, Part, text_block};
use super::schema::Quirks;
use super::{Answer, Format, Reply, Settings, ToolCall};
use crate::js::collections::{as_list, is_list, only_if};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json};
use crate::{array, object, text};

/// A longer base64 image fails the whole request.
const MAX_IMAGE_LENGTH: f64 = 5.0 * 1024.0 * 1024.0;

pub struct Anthropic;

impl Format for Anthropic {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: false,
            plain_keys: true,
        }
    }

    fn tool(&self, name: &JsValue, description: &JsValue, schema: &JsValue) -> JsValue {
        object! { "name" => name, "description" => description, "input_schema" => schema }
    }

    fn calls(&self, turn: &JsValue) -> Vec<ToolCall> {
        let mut calls = Vec::new();
        for block in as_list(&turn.get("content").or(turn)).items() {
            if block.get("type").is("tool_use") {
                let (id, name, arguments) =
                    (block.get("id"), block.get("name"), block.get("input"));
                calls.push(ToolCall {
                    id,
                    name,
                    arguments,
                    ..ToolCall::default()
                });
            }
        }
        calls
    }

    fn push_answers(&self, answers: &[Answer], conversation: &JsValue) {
        let results = array![];
        for answer in answers {
            results.push(&object! {
                "type" => "tool_result",
                "tool_use_id" => answer.call.id,
                // The result of an error may hold only text.
                "content" => blocks(&answer.parts, !answer.is_error),
                "is_error" => only_if(answer.is_error, JsValue::TRUE),
            });
        }
        conversation.push(&object! { "role" => "user", "content" => results });
    }

    fn push_user(&self, parts: &[Part], conversation: &JsValue) {
        conversation.push(&object! { "role" => "user", "content" => blocks(parts, true) });
    }

    fn push_assistant(&self, text: &JsValue, calls: &[ToolCall], conversation: &JsValue) {
        let content = as_list(&only_if(text.is_present(), text_block(text)));
        for call in calls {
            content.push(&object! { "type" => "tool_use", "id" => call.id, "name" => call.name, "input" => call.arguments });
        }
        conversation.push(&object! { "role" => "assistant", "content" => content });
    }

    /// This API no longer has a temperature.
    fn request(&self, settings: &Settings, conversation: &JsValue) -> JsValue {
        let mode = &settings.tool_choice;
        let choice =
            object! { "type" => if mode.is("required") { text!("any") } else { mode.clone() } };
        // It refuses a stop sequence that is only white space.
        let stop = array![];
        settings
            .stop
            .items()
            .filter(Strings::has_text)
            .for_each(|sequence| stop.push(&sequence));
        object! {
            "model" => settings.model,
            "system" => settings.system,
            "messages" => conversation,
            "max_tokens" => settings.max_tokens,
            "stop_sequences" => only_if(stop.count() > 0, stop),
            "tools" => settings.tools,
            "tool_choice" => only_if(mode.is_present(), choice),
        }
    }

    fn reply(&self, response: &JsValue) -> Option<Reply> {
        let (blocks, reason, content) = (
            response.get("content"),
            response.get("stop_reason"),
            array![],
        );
        for block in blocks.items().filter(|block| block.get("type").is("text")) {
            content.push(&text_block(&block.get("text")));
        }
        let reasons = object! { "end_turn" => "endTurn", "max_tokens" => "maxTokens", "stop_sequence" => "stopSequence" };
        let stop_reason = reasons.get_key(&reason).or(&reason);
        is_list(&blocks).then(|| Reply {
            content,
            model: response.get("model"),
            stop_reason,
        })
    }
}

fn blocks(parts: &[Part], with_images: bool) -> JsValue {
    let list = array![];
    for part in parts {
        list.push(&match part.media(COMMON_IMAGES) {
            Some(image) if with_images && image.data.length() <= MAX_IMAGE_LENGTH => {
                let source =
                    object! { "type" => "base64", "media_type" => image.mime_type, "data" => image.data };
                object! { "type" => "image", "source" => source }
            }
            _ => text_block(&part.text()),
        });
    }
    list
}
