//! OpenAI's Chat Completions, which many other services copy.

use super::openai::{self, image_detail, pdf_fields, user_message};
use crate::host::model::api::{
    ApiProfile, CallAnswer, EarlierTurn, ModelApi, ModelTurn, SamplingSettings, ToolChoice,
    WrittenCall,
};
use crate::host::model::content::{Part, has_media, text_block};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::{non_empty, picked};
use crate::host::model::media::{AudioType, MediaKind, MediaLimits, Senses};
use crate::host::model::stop::StopReason;
use crate::js::{JsValue, Payload, object, text};
use crate::protocol::block::one_or_many;
use crate::protocol::view::view;

view! {
    /// A completion, or one of its choices.
    ChatReply {
        choices: Payload = "choices",
        model: Payload = "model",
        tokens: Option<f64> = "usage" / "completion_tokens",
        reasoning_tokens: Option<f64> = "usage" / "completion_tokens_details" / "reasoning_tokens",
        message: Payload = "message",
        finish_reason: Payload = "finish_reason",
    }

    /// A message, or a part of its content.
    ChatMessage {
        tool_calls: Payload = "tool_calls",
        content: Payload = "content",
        refusal: Payload = "refusal",
        text: Payload = "text",
    }

    /// A call, or the function within it.
    ChatCall {
        id: Payload = "id",
        signature: Payload = "extra_content" / "google" / "thought_signature",
        function: Payload = "function",
        custom: Payload = "custom",
        name: Payload = "name",
        arguments: Payload = "arguments",
        input: Payload = "input",
    }
}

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
        let reply = ChatReply(given);
        let first_choice = reply.choices().at(0).record();
        let choice = first_choice.as_ref().map_or(reply, ChatReply);
        let message = choice.message();
        turn.is_response = first_choice.is_some() && message.is_record();
        for message in one_or_many(message.or(given)) {
            let message = ChatMessage(&message);
            let items = one_or_many(message.tool_calls().or(message.0));
            turn.calls.extend(items.filter_map(written_call));
            for part in one_or_many(message.content().or(message.refusal())) {
                turn.texts.push(ChatMessage(&part).text().or(&part));
            }
            turn.reasoning.extend(picked(message.0, &REASONING_FIELDS));
        }
        turn.stop = StopReason::read(&choice.finish_reason());
        turn.model = reply.model();
        turn.text_tokens = text_tokens(reply, !turn.reasoning.is_empty());
        turn
    }

    /// A tool message holds only text, and nothing may come between two of them: media follow in one more.
    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let attachments = Payload::array();
        for CallAnswer { call, result } in answers {
            let mut text = result.marked_text();
            if has_media(&result.parts) {
                let (noun, heading) = media_nouns(&result.parts);
                let template = "{}\n[The {} of this result follow in the next user message.]";
                text = text!(template, text, noun).trim();
                let heading = text!("{} returned by tool call {}:", heading, call.id);
                attachments.push(&text_block(&heading));
                for part in result.parts.iter().filter(|part| part.media().is_some()) {
                    attachments.push(&user_part(part));
                }
            }
            conversation
                .push(&object! { "role" => "tool", "tool_call_id" => call.id, "content" => text });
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
    let call = ChatCall(&item);
    let function = call.function().or(call.custom()).record()?;
    let function = ChatCall(&function);
    Some(WrittenCall {
        id: call.id(),
        name: function.name(),
        arguments: function.arguments().or(function.input()),
        signature: call.signature(),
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
fn text_tokens(reply: ChatReply, has_reasoning: bool) -> Option<f64> {
    let counted_apart = reply.reasoning_tokens();
    let reasoning_tokens = counted_apart.or((!has_reasoning).then_some(0.0))?;
    Some(reply.tokens()? - reasoning_tokens)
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
