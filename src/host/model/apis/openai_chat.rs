//! OpenAI's Chat Completions, which many other services copy.

use crate::host::model::api::{
    CallAnswer, ContentPlace, ModelApi, ModelOutput, ModelTurn, NativeHints, SamplingSettings,
    ToolChoice, WrittenCall,
};
use crate::host::model::content::{Part, has_media, text_block, text_of};
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::json::{non_empty, one_or_many};
use crate::host::model::media::{AudioType, MediaKind, MediaLimits};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model::strings::{joined, short_name};
use crate::js::{JsString, JsValue, Payload, object, text};

const MAX_STOP_SEQUENCES: usize = 4;

pub struct OpenAiChat;

impl ModelApi for OpenAiChat {
    fn quirks(&self) -> Quirks {
        Quirks {
            plain_patterns: true,
            plain_keys: false,
        }
    }

    /// Few of these models can hear, so sound is passed on only where a server asks for just that.
    fn media_limits(&self, place: ContentPlace) -> MediaLimits {
        match place {
            ContentPlace::ToolResult => MediaLimits::GENEROUS,
            ContentPlace::UserMessage => MediaLimits {
                audio_types: &[AudioType::Wav, AudioType::Mp3],
                ..MediaLimits::GENEROUS
            },
        }
    }

    fn safe_hints(&self) -> NativeHints {
        NativeHints::default()
    }

    fn tool(&self, tool: &ToolDeclaration) -> Payload {
        let function = object! {
            "name" => tool.name,
            "description" => tool.description,
            "parameters" => tool.parameters,
        };
        object! { "type" => "function", "function" => function }
    }

    fn read_turn(&self, turn: &Payload) -> ModelTurn {
        let choice = turn.get("choices").at(0).or(turn);
        let messages = one_or_many(choice.get("message").or(turn));
        let items =
            messages.flat_map(|message| one_or_many(message.get("tool_calls").or(&message)));
        let reason = short_name(&choice.get("finish_reason")).unwrap_or_default();
        ModelTurn {
            calls: items.filter_map(written_call).collect(),
            stop: StopReason::of_openai_chat(&reason),
        }
    }

    /// A tool message holds only text, and nothing may come between two of them: media follow in one more.
    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload) {
        let attachments = Payload::array();
        for answer in answers {
            let mut text = answer.marked_text();
            if has_media(&answer.parts) {
                let (noun, heading) = media_nouns(&answer.parts);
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
                for part in answer.parts.iter().filter(|part| part.media().is_some()) {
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
        let content: Payload = if has_media(parts) {
            parts.iter().map(user_part).collect()
        } else {
            text_of(parts).into()
        };
        conversation.push(&object! { "role" => "user", "content" => content });
    }

    fn push_assistant(
        &self,
        text: Option<JsString>,
        calls: &[WrittenCall],
        conversation: &Payload,
    ) {
        let write = |call: &WrittenCall| {
            let function =
                object! { "name" => call.name, "arguments" => call.arguments.stringify().ok() };
            object! { "type" => "function", "id" => call.id, "function" => function }
        };
        conversation.push(&object! {
            "role" => "assistant",
            "content" => Payload::of(&text).or(JsValue::NULL),
            "tool_calls" => non_empty(calls.iter().map(write).collect()),
        });
    }

    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload {
        let system = settings.system.iter();
        let system = system.map(|text| object! { "role" => "system", "content" => text });
        object! {
            "model" => settings.model,
            "messages" => system.chain(conversation.items()).collect::<Payload>(),
            settings.max_tokens_field => settings.max_tokens,
            "temperature" => settings.temperature,
            "stop" => settings.first_stop_sequences(MAX_STOP_SEQUENCES),
            "tools" => settings.tools,
            "tool_choice" => settings.tool_choice.map(ToolChoice::name),
        }
    }

    fn read_output(&self, response: &Payload) -> Option<ModelOutput> {
        let message = response.get("choices").at(0).get("message").record()?;
        let said = one_or_many(message.get("content").or(message.get("refusal")));
        let texts = said.map(|part| part.get("text").or(&part).text()).collect();
        let text = joined(&texts, "");
        Some(ModelOutput {
            text_tokens: text_tokens(&response.get("usage"), &message, &text),
            text,
            media: Vec::new(),
            model: response.get("model"),
        })
    }
}

fn written_call(item: Payload) -> Option<WrittenCall> {
    let function = item.get("function").or(item.get("custom")).record()?;
    Some(WrittenCall {
        id: item.get("id"),
        name: function.get("name"),
        arguments: function.get("arguments").or(function.get("input")),
        ..WrittenCall::default()
    })
}

/// The reported count includes reasoning. Where that is not counted apart, it is judged by its length.
fn text_tokens(usage: &Payload, message: &Payload, text: &JsString) -> Option<f64> {
    let all_tokens = usage.get("completion_tokens").number()?;
    if let Some(tokens) = usage
        .get("completion_tokens_details")
        .get("reasoning_tokens")
        .number()
    {
        return Some(all_tokens - tokens);
    }
    let reasoning = message
        .get("reasoning")
        .or(message.get("reasoning_content"))
        .text();
    let reasoning_length = f64::from(reasoning.map_or(0, |text| text.length()));
    let text_length = f64::from(text.length());
    Some(all_tokens * text_length / (text_length + reasoning_length))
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
        MediaKind::Image { .. } => ("image_url", object! { "url" => media.data_url() }),
        MediaKind::Pdf { .. } => (
            "file",
            object! { "filename" => "document.pdf", "file_data" => media.data_url() },
        ),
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
