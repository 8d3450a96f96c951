//! Google's Gemini API, in the shapes of `@google/genai`.

use crate::host::model::api::{
    ApiProfile, CallAnswer, EarlierTurn, ModelApi, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::attachment::Media;
use crate::host::model::content::{Part, text_of};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::non_empty;
use crate::host::model::media::{AudioType, ImageType, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::js::{Payload, array, captures, object};
use crate::protocol::block::one_or_many;
use crate::protocol::view::view;

view! {
    /// A response, or its candidate, or that one's content.
    GeminiReply {
        candidates: Payload = "candidates",
        block_reason: Payload = "promptFeedback" / "blockReason",
        model: Payload = "modelVersion",
        finish_reason: Payload = "finishReason",
        content: Payload = "content",
        parts: Payload = "parts",
    }

    GeminiPart {
        text: Payload = "text",
        is_thought: bool = "thought",
        signature: Payload = "thoughtSignature",
        call: Payload = "functionCall",
        mime_type: Payload = "inlineData" / "mimeType",
        base64: Payload = "inlineData" / "data",
    }

    GeminiCall {
        id: Payload = "id",
        name: Payload = "name",
        args: Payload = "args",
        will_continue: bool = "willContinue",
        partial_args: Payload = "partialArgs",
    }
}

/// The API refuses a turn whose first call has no signature. It takes this one for a call that it did not sign.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

const PROFILE: ApiProfile = ApiProfile {
    quirks: Quirks::NONE,
    media: MediaLimits {
        other_message_images: &[ImageType::Heic],
        audio_types: &[AudioType::Wav, AudioType::Mp3, AudioType::Other],
        total_count: 3000,
        ..MediaLimits::SCALING
    },
    safe_hints: NativeHints {
        temperature: false,
        stop_sequences: true,
        required_tool: true,
    },
    max_stop_sequences: 5,
    binds_reasoning: false,
};

pub struct Gemini;

impl ModelApi for Gemini {
    fn profile(&self) -> &'static ApiProfile {
        &PROFILE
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

    fn read_turn(&self, given: &Payload) -> ModelTurn {
        let mut turn = ModelTurn::default();
        let reply = GeminiReply(given);
        let candidate = reply.candidates().at(0);
        let block_reason = reply.block_reason();
        turn.is_response = candidate.is_record() || block_reason.is_present();
        turn.model = reply.model();
        let candidate = candidate.or(given);
        let content = GeminiReply(&candidate).content().or(given);
        let mut has_unfinished_call = false;
        for part in one_or_many(GeminiReply(&content).parts().or(&content)) {
            let part = GeminiPart(&part);
            if let Some(call) = function_call(part.0) {
                let call = GeminiCall(&call);
                has_unfinished_call |= call.will_continue() || call.partial_args().count() > 0;
                turn.calls.push(WrittenCall {
                    id: call.id(),
                    name: call.name(),
                    arguments: call.args(),
                    signature: part.signature(),
                });
            } else if !part.is_thought() {
                turn.texts.push(part.text());
                turn.media.extend(media_block(part));
            }
        }
        let stop = StopReason::read(&GeminiReply(&candidate).finish_reason().or(block_reason));
        turn.stop = stop.or_unfinished(has_unfinished_call);
        turn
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

    fn push_assistant(&self, turn: &EarlierTurn, conversation: &Payload) {
        let parts: Payload = turn
            .text
            .iter()
            .map(|text| object! { "text" => text })
            .collect();
        let mut spare_signature = Some(NO_SIGNATURE);
        for call in turn.calls {
            let function =
                object! { "id" => call.id, "name" => call.name, "args" => call.arguments };
            let signature = call.signature.clone().or(spare_signature.take());
            parts.push(&object! { "functionCall" => function, "thoughtSignature" => signature });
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
            "stopSequences" => settings.stop_sequences,
            "tools" => settings.tools,
            "toolConfig" => calling.map(|calling| object! { "functionCallingConfig" => calling }),
        };
        object! { "model" => settings.model, "contents" => conversation, "config" => config }
    }
}

/// `response.functionCalls` has the calls without the parts around them, and `args` is optional.
fn function_call(part: &Payload) -> Option<Payload> {
    let is_call_field = |key| Payload::from(key).is_any(&["id", "name"]);
    let is_bare = part.has("args") || part.has("name") && part.keys().all(is_call_field);
    GeminiPart(part)
        .call()
        .record()
        .or_else(|| is_bare.then(|| part.clone()))
}

/// A result goes as text, because the API takes a `$ref` key within one for a reference to a part.
fn function_response(answer: &CallAnswer) -> Payload {
    let media = answer.result.parts.iter().filter_map(Part::media);
    let field = if answer.result.is_error {
        "error"
    } else {
        "output"
    };
    let response = object! {
        "id" => answer.call.id,
        "name" => answer.call.name,
        "response" => object! { field => text_of(&answer.result.parts) },
        "parts" => non_empty(media.map(inline_data).collect()),
    };
    object! { "functionResponse" => response }
}

fn inline_data(media: &Media) -> Payload {
    let blob = object! { "mimeType" => media.mime_type, "data" => media.base64 };
    object! { "inlineData" => blob }
}

fn media_block(part: GeminiPart) -> Option<Payload> {
    let mime_type = part.mime_type();
    let kind = captures(&mime_type, "^(image|audio)/")?.at(1);
    Some(object! { "type" => kind, "data" => part.base64(), "mimeType" => mime_type })
}
