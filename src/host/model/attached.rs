//! A prompt or a resource that the user has chosen, as messages for a model.

use super::answers::AnswerOptions;
use super::api::{EarlierTurn, ModelApi};
use super::budget::{TURN_LENGTH, TextBudget};
use super::content::{
    Part, has_media, keep_within, push_block, push_resource, replace_text, text_length, text_of,
};
use super::long_text::LongText;
use super::media::MediaPlace;
use super::strings::joined;
use crate::js::{JsString, Payload, Result, array, error, text};
use crate::protocol::block::Block;
use crate::protocol::view::{
    PromptResultView, ReadResultView, ResourceContentsView, SamplingMessageView,
};

#[derive(Default)]
struct AttachedMessage {
    is_assistant: bool,
    parts: Vec<Part>,
}

pub fn to_messages(
    api: &dyn ModelApi,
    result: &Payload,
    options: &AnswerOptions,
) -> Result<Payload> {
    let (mut messages, advice) = match (
        PromptResultView(result).messages(),
        ReadResultView(result).contents(),
    ) {
        (messages, _) if messages.is_array() => (prompt_messages(&messages), text!("")),
        (_, contents) if contents.is_array() => (
            vec![resource_message(&contents)],
            advice_for(&contents, options),
        ),
        _ => {
            return Err(error!(
                Usage,
                "toModelMessages() takes what getPrompt() or readResource() resolved to."
            ));
        }
    };
    messages.retain(|message| !message.parts.is_empty());
    if messages.iter().any(|message| has_media(&message.parts)) {
        let mut allowance = options.allowance(api);
        for message in messages.iter_mut().filter(|it| !it.is_assistant) {
            keep_within(&mut message.parts, MediaPlace::UserMessage, &mut allowance);
        }
    }
    // The user chose it, so it may take as much as a whole turn's results.
    let total = options.content.max_length.unwrap_or(TURN_LENGTH);
    let lengths = messages.iter().map(|message| text_length(&message.parts));
    let limit = TextBudget::shared(total).limit_among(lengths.collect());
    let conversation = array![];
    for mut message in messages {
        if text_length(&message.parts) > limit {
            let ends = LongText(text_of(&message.parts)).ends(limit, &advice);
            replace_text(&mut message.parts, &ends);
        }
        message.write(api, &conversation);
    }
    Ok(conversation)
}

impl AttachedMessage {
    fn write(&self, api: &dyn ModelApi, conversation: &Payload) {
        if !self.is_assistant {
            return api.push_user(&self.parts, conversation);
        }
        // No API takes a file from the assistant.
        let turn = EarlierTurn {
            text: Some(joined(&self.parts.iter().map(Part::text).collect(), "\n")),
            calls: &[],
            reasoning: &Payload::default(),
        };
        api.push_assistant(&turn, conversation);
    }
}

fn prompt_messages(messages: &Payload) -> Vec<AttachedMessage> {
    let read = |written: Payload| {
        let written = SamplingMessageView(&written);
        let mut parts = Vec::new();
        for block in Block::all_in(written.content()).filter(|block| !block.is_for_user_only()) {
            push_block(&block, &mut parts);
        }
        AttachedMessage {
            is_assistant: written.is_assistant(),
            parts,
        }
    };
    messages.items().map(read).collect()
}

fn resource_message(contents: &Payload) -> AttachedMessage {
    let mut message = AttachedMessage::default();
    for resource in contents.items() {
        push_resource(ResourceContentsView(&resource), &mut message.parts);
    }
    message
}

/// The contents of a folder have URIs of their own, so only those of one resource say what was read.
fn advice_for(contents: &Payload, options: &AnswerOptions) -> JsString {
    match options.content.can_read_on && contents.count() == 1 {
        true => text!(" Call read_resource with this resource's uri, and offset or find."),
        false => text!(""),
    }
}
