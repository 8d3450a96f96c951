//! Google's Gemini API, in the shapes of `@google/genai`.

use crate::host::model::api::{
    CallAnswer, ContentPlace, ModelApi, ModelOutput, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::attachment::Media;
use crate::host::model::content::{Part, text_of};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::{non_empty, one_or_many};
use crate::host::model::media::{AudioType, COMMON_IMAGES, ImageType, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::{joined, short_name};
use crate::js::{JsString, Payload, array, matches, object};

const MAX_STOP_SEQUENCES: usize = 5;

pub struct Gemini;

impl ModelApi for Gemini {
    fn quirks(&self) -> Quirks {
        Quirks::default()
    }

    fn media_limits(&self, place: ContentPlace) -> MediaLimits {
        match place {
            ContentPlace::ToolResult => MediaLimits {
                image_types: COMMON_IMAGES,
                ..MediaLimits::GENEROUS
            },
            ContentPlace::UserMessage => MediaLimits {
                image_types: &[
                    ImageType::Png,
                    ImageType::Jpeg,
                    ImageType::Webp,
                    ImageType::Heic,
                ],
                audio_types: &[AudioType::Wav, AudioType::Mp3, AudioType::Other],
                ..MediaLimits::GENEROUS
            },
        }
    }

    fn safe_hints(&self) -> NativeHints {
        NativeHints {
            temperature: false,
            stop_sequences: true,
            required_tool: true,
        }
    }

    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        object! {
            "name" => tool.name,
            "description" => tool.description,
            "parametersJsonSchema" => tool.parameters,
        }
    }

    fn tools_field(&self, tools: Payload) -> Payload {
        if tools.count() == 0 {
            return tools;
        }
        array![object! { "functionDeclarations" => tools }]
    }

    fn read_turn(&self, turn: &Payload) -> ModelTurn {
        let candidate = turn.get("candidates").at(0).or(turn);
        let content = candidate.get("content").or(turn);
        let mut calls = Vec::new();
        let mut has_unfinished_call = false;
        for part in one_or_many(content.get("parts").or(&content)) {
            // `response.functionCalls` has the calls without the parts around them.
            let bare_call = || part.get("args").is_record().then(|| part.clone());
            let Some(call) = part.get("functionCall").record().or_else(bare_call) else {
                continue;
            };
            has_unfinished_call |=
                call.get("willContinue").is_true() || call.get("partialArgs").count() > 0;
            calls.push(WrittenCall {
                id: call.get("id"),
                name: call.get("name"),
                arguments: call.get("args"),
                signature: part.get("thoughtSignature"),
            });
        }
        let reason = short_name(&candidate.get("finishReason").or(block_reason(turn)));
        let stop = reason.map_or(StopReason::NotGiven, |name| StopReason::of_gemini(&name));
        ModelTurn {
            calls,
            stop: stop.or_unfinished(has_unfinished_call),
        }
    }

    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let parts: Payload = answers.iter().map(function_response).collect();
        conversation.push(&object! { "role" => "user", "parts" => parts });
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        let write = |part: &Part| match part {
            Part::Text(text) => object! { "text" => text },
            Part::Media(media) => inline_data(media),
        };
        let parts: Payload = parts.iter().map(write).collect();
        conversation.push(&object! { "role" => "user", "parts" => parts });
    }

    fn push_assistant(
        &self,
        text: Option<JsString>,
        calls: &[WrittenCall],
        conversation: &Payload,
    ) {
        let parts: Payload = text.iter().map(|text| object! { "text" => text }).collect();
        for call in calls {
            let function =
                object! { "id" => call.id, "name" => call.name, "args" => call.arguments };
            parts.push(
                &object! { "functionCall" => function, "thoughtSignature" => call.signature },
            );
        }
        conversation.push(&object! { "role" => "model", "parts" => parts });
    }

    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload {
        let mode = settings.tool_choice.map(|choice| match choice {
            ToolChoice::Auto => "AUTO",
            ToolChoice::Required => "ANY",
            ToolChoice::None => "NONE",
        });
        let calling = mode.map(|mode| object! { "mode" => mode });
        let config = object! {
            "systemInstruction" => settings.system,
            "maxOutputTokens" => settings.max_tokens,
            "temperature" => settings.temperature,
            "stopSequences" => settings.first_stop_sequences(MAX_STOP_SEQUENCES),
            "tools" => settings.tools,
            "toolConfig" => calling.map(|calling| object! { "functionCallingConfig" => calling }),
        };
        object! { "model" => settings.model, "contents" => conversation, "config" => config }
    }

    fn read_output(&self, response: &Payload) -> Option<ModelOutput> {
        let candidate = response.get("candidates").at(0);
        let parts = candidate.get("content").get("parts");
        let said = || parts.items().filter(|part| !part.get("thought").is_true());
        let texts = said().map(|part| part.get("text").text()).collect();
        let is_response = candidate.is_record() || block_reason(response).is_present();
        is_response.then(|| ModelOutput {
            text: joined(&texts, ""),
            media: said()
                .filter_map(|part| media_block(&part.get("inlineData")))
                .collect(),
            model: response.get("modelVersion"),
            text_tokens: None,
        })
    }
}

fn block_reason(response: &Payload) -> Payload {
    response.get("promptFeedback").get("blockReason")
}

/// A result goes as text, because the API takes a `$ref` key within one for a reference to a part.
fn function_response(answer: &CallAnswer) -> Payload {
    let media = answer.parts.iter().filter_map(Part::media);
    let field = if answer.is_error { "error" } else { "output" };
    let response = object! {
        "id" => answer.call.id,
        "name" => answer.call.name,
        "response" => object! { field => text_of(&answer.parts) },
        "parts" => non_empty(media.map(inline_data).collect()),
    };
    object! { "functionResponse" => response }
}

fn inline_data(media: &Media) -> Payload {
    let blob = object! { "mimeType" => media.mime_type, "data" => media.base64 };
    object! { "inlineData" => blob }
}

fn media_block(blob: &Payload) -> Option<Payload> {
    let mime_type = blob.get("mimeType");
    let kinds = [("^image/", "image"), ("^audio/", "audio")];
    let (_, kind) = kinds
        .into_iter()
        .find(|(pattern, _)| matches(&mime_type, pattern))?;
    Some(object! { "type" => kind, "data" => blob.get("data"), "mimeType" => mime_type })
}
