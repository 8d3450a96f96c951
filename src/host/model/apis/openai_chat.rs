//! OpenAI's Chat Completions, which many other services copy.

use super::openai::{self, image_detail, pdf_fields, user_message};
use crate::host::model::api::{
    ApiProfile, CallAnswer, EarlierTurn, ModelApi, ModelTurn, ResponseFacts, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::content::{Part, has_media, text_block};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::{non_empty, one_or_many, picked};
use crate::host::model::media::{AudioType, MediaKind, MediaLimits, Senses};
use crate::host::model::stop::StopReason;
use crate::js::{JsValue, Payload, object, text};

/// Where DeepSeek and llama.cpp, Ollama and vLLM, and OpenRouter put reasoning, and read it back.
const REASONING_FIELDS: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_details"];

/// Ollama refuses a GIF or a PDF, as llama.cpp and vLLM do a PDF.
const PROFILE: ApiProfile = ApiProfile {
    media: MediaLimits {
        senses: Senses {
            documents: false,
            ..Senses::ALL
        },
        other_images: &[],
        audio_types: &[AudioType::Wav, AudioType::Mp3],
        ..openai::PROFILE.media
    },
    max_stop_sequences: 4,
    ..openai::PROFILE
};

pub struct OpenAiChat;

impl ModelApi for OpenAiChat {
    fn profile(&self) -> &'static ApiProfile {
        &PROFILE
    }

    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        object! { "type" => "function", "function" => tool.to_json() }
    }

    fn read_turn(&self, given: &Payload) -> ModelTurn {
        let mut turn = ModelTurn::default();
        let first_choice = given.get("choices").at(0).record();
        let choice = first_choice.as_ref().unwrap_or(given);
        let message = choice.get("message");
        let is_response = first_choice.is_some() && message.is_record();
        for message in one_or_many(message.or(given)) {
            let items = one_or_many(message.get("tool_calls").or(&message));
            turn.calls.extend(items.filter_map(written_call));
            for part in one_or_many(message.get("content").or(message.get("refusal"))) {
                turn.texts.push(part.get("text").or(&part));
            }
            turn.reasoning.extend(picked(&message, &REASONING_FIELDS));
        }
        turn.stop = StopReason::read(&choice.get("finish_reason"));
        turn.response = is_response.then(|| ResponseFacts {
            model: given.get("model"),
            text_tokens: text_tokens(&given.get("usage"), !turn.reasoning.is_empty()),
        });
        turn
    }

    /// A tool message holds only text, and nothing may come between two of them: media follow in one more.
    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let attachments = Payload::array();
        for answer in answers {
            let mut text = answer.result.marked_text();
            if has_media(&answer.result.parts) {
                let (noun, heading) = media_nouns(&answer.result.parts);
                text = text!(
                    "{}\n[The {} of this result follow in the next user message.]",
                    text,
                    noun
                )
                .trim();
                attachments.push(&text_block(&text!(
                    "{} returned by tool call {}:",
                    heading,
                    answer.call.id
                )));
                for part in answer
                    .result
                    .parts
                    .iter()
                    .filter(|part| part.media().is_some())
                {
                    attachments.push(&user_part(part));
                }
            }
            conversation.push(
                &object! { "role" => "tool", "tool_call_id" => answer.call.id, "content" => text },
            );
        }
        if attachments.count() > 0 {
            conversation.push(&object! { "role" => "user", "content" => attachments });
        }
    }

    fn push_user(&self, parts: &[Part], conversation: &Payload) {
        conversation.push(&user_message(parts, user_part));
    }

    fn push_assistant(&self, turn: &EarlierTurn, conversation: &Payload) {
        let message = object! {
            "role" => "assistant",
            "content" => Payload::of(&turn.text).or(JsValue::NULL),
            "tool_calls" => non_empty(turn.calls.iter().map(tool_call).collect()),
        };
        let reasoning = picked(&turn.reasoning.at(0), &REASONING_FIELDS);
        conversation.push(&message.merged(&reasoning.unwrap_or_default()));
    }

    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload {
        let system = settings.system.iter();
        let system = system.map(|text| object! { "role" => "system", "content" => text });
        object! {
            "model" => settings.model,
            "messages" => system.chain(conversation.items()).collect::<Payload>(),
            settings.max_tokens_field => settings.max_tokens,
            "temperature" => settings.temperature,
            "stop" => settings.stop_sequences,
            "tools" => settings.tools,
            "tool_choice" => settings.tool_choice.map(ToolChoice::name),
        }
    }
}

fn written_call(item: Payload) -> Option<WrittenCall> {
    let function = item.get("function").or(item.get("custom")).record()?;
    Some(WrittenCall {
        id: item.get("id"),
        name: function.get("name"),
        arguments: function.get("arguments").or(function.get("input")),
        signature: item
            .get("extra_content")
            .get("google")
            .get("thought_signature"),
    })
}

fn tool_call(call: &WrittenCall) -> Payload {
    let function = object! { "name" => call.name, "arguments" => call.arguments.stringify().ok() };
    let signature = non_empty(object! { "thought_signature" => call.signature });
    object! {
        "type" => "function",
        "id" => call.id,
        "function" => function,
        "extra_content" => non_empty(object! { "google" => signature }),
    }
}

/// The reported count includes reasoning. Where that is not counted apart, the text's share is unknown.
fn text_tokens(usage: &Payload, has_reasoning: bool) -> Option<f64> {
    let counted_apart = usage
        .get("completion_tokens_details")
        .get("reasoning_tokens")
        .number();
    let reasoning_tokens = counted_apart.or((!has_reasoning).then_some(0.0))?;
    Some(usage.get("completion_tokens").number()? - reasoning_tokens)
}

fn media_nouns(parts: &[Part]) -> (&'static str, &'static str) {
    let mut media = parts.iter().filter_map(Part::media);
    if media.all(|media| matches!(media.kind, MediaKind::Image { .. })) {
        ("images", "Images")
    } else {
        ("files", "Files")
    }
}

fn user_part(part: &Part) -> Payload {
    let Some(media) = part.media() else {
        return text_block(&part.text());
    };
    let (kind, fields) = match media.kind {
        MediaKind::Image { .. } => (
            "image_url",
            object! { "url" => media.data_url(), "detail" => image_detail(media) },
        ),
        MediaKind::Pdf { .. } => ("file", pdf_fields(media)),
        MediaKind::Audio(audio_type) => {
            let format = if audio_type == AudioType::Wav {
                "wav"
            } else {
                "mp3"
            };
            (
                "input_audio",
                object! { "data" => media.base64, "format" => format },
            )
        }
    };
    object! { "type" => kind, kind => fields }
}
