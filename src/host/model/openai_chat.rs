//! OpenAI's Chat Completions, which many other services copy.

use super::content::{COMMON_IMAGES, NO_MEDIA, Part, text_block, text_of};
use super::schema::Quirks;
use super::{Answer, Format, Reply, Settings, ToolCall};
use crate::js::collections::{as_list, is_list, only_if, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, stringify};
use crate::{array, object, text};

const MAX_STOP_SEQUENCES: u32 = 4;

pub struct OpenAiChat;

impl Format for OpenAiChat {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: true,
            plain_keys: false,
        }
    }

    fn tool(&self, name: &JsValue, description: &JsValue, schema: &JsValue) -> JsValue {
        let function =
            object! { "name" => name, "description" => description, "parameters" => schema };
        object! { "type" => "function", "function" => function }
    }

    fn calls(&self, turn: &JsValue) -> Vec<ToolCall> {
        let message = turn.get("choices").at(0).or(turn).get("message").or(turn);
        let mut calls = Vec::new();
        for item in as_list(&message)
            .items()
            .flat_map(|item| as_list(&item.get("tool_calls").or(&item)).items())
        {
            let function = item.get("function").or(&item.get("custom"));
            if function.is_record() {
                let (id, name, arguments) = (
                    item.get("id"),
                    function.get("name"),
                    function.get("arguments"),
                );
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

    /// A tool message holds only text, and nothing may come between two of them: images follow in one more.
    fn push_answers(&self, answers: &[Answer], conversation: &JsValue) {
        let images = array![];
        for answer in answers {
            let mut text = text_of(&answer.parts, COMMON_IMAGES);
            let mut own_images = answer
                .parts
                .iter()
                .filter(|part| part.media(COMMON_IMAGES).is_some())
                .peekable();
            if own_images.peek().is_some() {
                text = text!(
                    "{}\n[The images of this result follow in the next user message.]",
                    text
                )
                .trimmed();
                images.push(&text_block(&text!(
                    "Images returned by tool call {}:",
                    answer.call.id
                )));
                own_images.for_each(|image| images.push(&user_part(image)));
            }
            conversation.push(&object! { "role" => "tool", "tool_call_id" => answer.call.id, "content" => answer.marked(&text) });
        }
        if images.count() > 0 {
            conversation.push(&object! { "role" => "user", "content" => images });
        }
    }

    fn push_user(&self, parts: &[Part], conversation: &JsValue) {
        let blocks = array![];
        parts.iter().for_each(|part| blocks.push(&user_part(part)));
        let is_text = blocks.items().all(|block| block.get("type").is("text"));
        conversation.push(&object! { "role" => "user", "content" => if is_text { text_of(parts, NO_MEDIA) } else { blocks } });
    }

    fn push_assistant(&self, text: &JsValue, calls: &[ToolCall], conversation: &JsValue) {
        let tool_calls = array![];
        for call in calls {
            let function = object! { "name" => call.name, "arguments" => stringify(&call.arguments).unwrap_or_default() };
            tool_calls
                .push(&object! { "type" => "function", "id" => call.id, "function" => function });
        }
        let content = text.clone().or(&JsValue::NULL);
        conversation.push(&object! { "role" => "assistant", "content" => content, "tool_calls" => unless_empty(tool_calls) });
    }

    fn request(&self, settings: &Settings, conversation: &JsValue) -> JsValue {
        if settings.system.is_present() {
            conversation.ask(
                "unshift",
                array![object! { "role" => "system", "content" => settings.system }],
            );
        }
        object! {
            "model" => settings.model,
            "messages" => conversation,
            "max_completion_tokens" => settings.max_tokens,
            "temperature" => settings.temperature,
            "stop" => settings.stop.head(MAX_STOP_SEQUENCES),
            "tools" => settings.tools,
            "tool_choice" => settings.tool_choice,
        }
    }

    fn reply(&self, response: &JsValue) -> Option<Reply> {
        let choice = response.get("choices").at(0);
        let (message, reason) = (choice.get("message"), choice.get("finish_reason"));
        let said = message.get("content").or(&message.get("refusal"));
        let content = if is_list(&said) {
            said
        } else {
            as_list(&only_if(said.is_string(), text_block(&said)))
        };
        let stop_reason = object! { "stop" => "endTurn", "length" => "maxTokens" }
            .get_key(&reason)
            .or(&reason);
        message.is_record().then(|| Reply {
            content,
            model: response.get("model"),
            stop_reason,
        })
    }
}

fn user_part(part: &Part) -> JsValue {
    if let Some(image) = part.media(COMMON_IMAGES) {
        object! { "type" => "image_url", "image_url" => object! { "url" => image.data_url() } }
    } else if let Some(audio) = part.media("^audio/((x-)?wave?|mpeg|mp3)$") {
        let format = if audio.mime_type.includes(&"wav") {
            "wav"
        } else {
            "mp3"
        };
        object! { "type" => "input_audio", "input_audio" => object! { "data" => audio.data, "format" => format } }
    } else {
        text_block(&part.text())
    }
}
