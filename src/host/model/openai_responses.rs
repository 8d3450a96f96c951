//! OpenAI's Responses API.

use super::content::{COMMON_IMAGES, NO_MEDIA, Part, text_block, text_of};
use super::schema::Quirks;
use super::{Answer, Format, Reply, Settings, ToolCall};
use crate::js::collections::{as_list, is_list};
use crate::js::{JsValue, Json, stringify};
use crate::{array, object, text};

pub struct OpenAiResponses;

impl Format for OpenAiResponses {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: true,
            plain_keys: false,
        }
    }

    /// Strict mode, the default, would make every optional argument required.
    fn tool(&self, name: &JsValue, description: &JsValue, schema: &JsValue) -> JsValue {
        object! { "type" => "function", "name" => name, "description" => description, "parameters" => schema, "strict" => false }
    }

    fn calls(&self, turn: &JsValue) -> Vec<ToolCall> {
        let mut calls = Vec::new();
        for item in as_list(&turn.get("output").or(turn)).items() {
            if item.get("type").is("function_call") {
                let (id, name, arguments) =
                    (item.get("call_id"), item.get("name"), item.get("arguments"));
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
        for answer in answers {
            let mut output = content(&answer.parts);
            if output.is_string() {
                output = answer.marked(&output);
            } else if answer.is_error {
                output.ask("unshift", array![input_text(&text!("Error:"))]);
            }
            conversation.push(&object! { "type" => "function_call_output", "call_id" => answer.call.id, "output" => output });
        }
    }

    fn push_user(&self, parts: &[Part], conversation: &JsValue) {
        conversation.push(&object! { "role" => "user", "content" => content(parts) });
    }

    fn push_assistant(&self, text: &JsValue, calls: &[ToolCall], conversation: &JsValue) {
        if text.is_present() {
            conversation.push(&object! { "role" => "assistant", "content" => text });
        }
        for call in calls {
            let arguments = stringify(&call.arguments).unwrap_or_default();
            conversation.push(&object! { "type" => "function_call", "call_id" => call.id, "name" => call.name, "arguments" => arguments });
        }
    }

    /// This API has no stop sequences.
    fn request(&self, settings: &Settings, conversation: &JsValue) -> JsValue {
        object! {
            "model" => settings.model,
            "instructions" => settings.system,
            "input" => conversation,
            "max_output_tokens" => settings.max_tokens,
            "temperature" => settings.temperature,
            "tools" => settings.tools,
            "tool_choice" => settings.tool_choice,
        }
    }

    fn reply(&self, response: &JsValue) -> Option<Reply> {
        let (output, content) = (response.get("output"), array![]);
        for message in output.items().filter(|item| item.get("type").is("message")) {
            message.get("content").items().for_each(|part| {
                content.push(&text_block(&part.get("text").or(&part.get("refusal"))))
            });
        }
        let reason = response
            .get("incomplete_details")
            .get("reason")
            .or(&"endTurn");
        let stop_reason = if reason.is("max_output_tokens") {
            text!("maxTokens")
        } else {
            reason
        };
        (is_list(&output) && !response.has("error")).then(|| Reply {
            content,
            model: response.get("model"),
            stop_reason,
        })
    }
}

/// A string, unless there is an image.
fn content(parts: &[Part]) -> JsValue {
    if parts.iter().all(|part| part.media(COMMON_IMAGES).is_none()) {
        return text_of(parts, NO_MEDIA);
    }
    let list = array![];
    for part in parts {
        list.push(&match part.media(COMMON_IMAGES) {
            Some(image) => {
                object! { "type" => "input_image", "image_url" => image.data_url(), "detail" => "auto" }
            }
            None => input_text(&part.text()),
        });
    }
    list
}

fn input_text(text: &JsValue) -> JsValue {
    object! { "type" => "input_text", "text" => text }
}
