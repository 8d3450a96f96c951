//! Google's Gemini API, in the shapes of `@google/genai`.

use super::content::{Media, Part, text_block, text_of};
use super::schema::Quirks;
use super::{Answer, Format, Reply, Settings, ToolCall};
use crate::js::collections::{as_list, only_if, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json};
use crate::{array, object, text};

const RESULT_MEDIA: &str = "^image/(png|jpeg|webp)$";
const USER_MEDIA: &str = "^(image/(png|jpeg|webp|heic|heif)|audio/.+)$";
const MAX_STOP_SEQUENCES: u32 = 5;

pub struct Gemini;

impl Format for Gemini {
    fn quirks(&self) -> Quirks {
        Quirks::default()
    }

    fn tool(&self, name: &JsValue, description: &JsValue, schema: &JsValue) -> JsValue {
        object! { "name" => name, "description" => description, "parametersJsonSchema" => schema }
    }

    fn tools(&self, tools: JsValue) -> JsValue {
        if tools.count() == 0 {
            tools
        } else {
            array![object! { "functionDeclarations" => tools }]
        }
    }

    fn calls(&self, turn: &JsValue) -> Vec<ToolCall> {
        let content = turn
            .get("candidates")
            .at(0)
            .or(turn)
            .get("content")
            .or(turn);
        let mut calls = Vec::new();
        for part in as_list(&content.get("parts").or(&content)).items() {
            // `response.functionCalls` has the calls without the parts around them.
            let call = part
                .get("functionCall")
                .or(&only_if(part.get("args").is_record(), part.clone()));
            if call.is_record() {
                let signature = part.get("thoughtSignature");
                calls.push(ToolCall {
                    id: call.get("id"),
                    name: call.get("name"),
                    arguments: call.get("args"),
                    signature,
                });
            }
        }
        calls
    }

    /// Results go as text, because the API takes a `$ref` key within one for a reference to a part.
    fn push_answers(&self, answers: &[Answer], conversation: &JsValue) {
        let parts = array![];
        for answer in answers {
            let media = array![];
            answer
                .parts
                .iter()
                .filter_map(|part| part.media(RESULT_MEDIA))
                .for_each(|image| media.push(&inline(image)));
            let field = if answer.is_error { "error" } else { "output" };
            let response = object! {
                "id" => answer.call.id,
                "name" => answer.call.name,
                "response" => object! { field => text_of(&answer.parts, RESULT_MEDIA) },
                "parts" => unless_empty(media),
            };
            parts.push(&object! { "functionResponse" => response });
        }
        conversation.push(&object! { "role" => "user", "parts" => parts });
    }

    fn push_user(&self, parts: &[Part], conversation: &JsValue) {
        let list = array![];
        for part in parts {
            list.push(
                &part
                    .media(USER_MEDIA)
                    .map_or_else(|| object! { "text" => part.text() }, inline),
            );
        }
        conversation.push(&object! { "role" => "user", "parts" => list });
    }

    fn push_assistant(&self, text: &JsValue, calls: &[ToolCall], conversation: &JsValue) {
        let parts = as_list(&only_if(text.is_present(), object! { "text" => text }));
        for call in calls {
            let function_call =
                object! { "id" => call.id, "name" => call.name, "args" => call.arguments };
            parts.push(
                &object! { "functionCall" => function_call, "thoughtSignature" => call.signature },
            );
        }
        conversation.push(&object! { "role" => "model", "parts" => parts });
    }

    fn request(&self, settings: &Settings, conversation: &JsValue) -> JsValue {
        let choice = &settings.tool_choice;
        let mode = if choice.is("required") {
            text!("ANY")
        } else {
            choice.ask("toUpperCase", array![])
        };
        let config = object! {
            "systemInstruction" => settings.system,
            "maxOutputTokens" => settings.max_tokens,
            "temperature" => settings.temperature,
            "stopSequences" => settings.stop.head(MAX_STOP_SEQUENCES),
            "tools" => settings.tools,
            "toolConfig" => only_if(mode.is_present(), object! { "functionCallingConfig" => object! { "mode" => mode } }),
        };
        object! { "model" => settings.model, "contents" => conversation, "config" => config }
    }

    fn reply(&self, response: &JsValue) -> Option<Reply> {
        let (candidate, content) = (response.get("candidates").at(0), array![]);
        for part in candidate
            .get("content")
            .get("parts")
            .items()
            .filter(|part| !part.get("thought").is_true())
        {
            let media = part.get("inlineData");
            let kind = media.get("mimeType").capture("^(image|audio)/").at(1);
            content.push(&match kind.is_present() {
                true => object! { "type" => kind, "data" => media.get("data"), "mimeType" => media.get("mimeType") },
                false => text_block(&part.get("text")),
            });
        }
        let reason = candidate
            .get("finishReason")
            .or(&response.get("promptFeedback").get("blockReason"));
        let stop_reason = object! { "STOP" => "endTurn", "MAX_TOKENS" => "maxTokens" }
            .get_key(&reason)
            .or(&reason);
        (candidate.is_record() || reason.is_present()).then(|| Reply {
            content,
            model: response.get("modelVersion"),
            stop_reason,
        })
    }
}

fn inline(media: &Media) -> JsValue {
    object! { "inlineData" => object! { "mimeType" => media.mime_type, "data" => media.data } }
}
