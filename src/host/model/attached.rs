//! A prompt or a resource that the user has chosen, as messages for a model.

use super::answers::AnswerOptions;
use super::api::ModelApi;
use super::budget::{TURN_LENGTH, TextBudget};
use super::content::{has_media, push_block, push_resource, replace_text, text_length, text_of};
use super::long_text::LongText;
use super::message::ModelMessage;
use crate::js::{JsString, Payload, Result, array, error, text};
use crate::protocol::block::Block;
use crate::protocol::view::{
    PromptResultView, ReadResultView, ResourceContentsView, SamplingMessageView,
};

pub fn to_messages(
    api: &dyn ModelApi,
    result: &Payload,
    options: &AnswerOptions,
) -> Result<Payload> {
    let prompt = PromptResultView(result).messages();
    let contents = ReadResultView(result).contents();
    let (mut messages, advice) = if prompt.is_array() {
        (prompt.items().map(prompt_message).collect(), text!(""))
    } else if contents.is_array() {
        let advice = advice_for(&contents, options);
        (vec![resource_message(&contents)], advice)
    } else {
        return Err(error!(
            Usage,
            "toModelMessages() takes what getPrompt() or readResource() resolved to."
        ));
    };
    if messages.iter().any(|message| has_media(&message.parts)) {
        let mut allowance = options.allowance(api);
        for message in &mut messages {
            message.fit_media(&mut allowance);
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

fn prompt_message(written: Payload) -> ModelMessage {
    let written = SamplingMessageView(&written);
    let mut message = ModelMessage {
        is_assistant: written.is_assistant(),
        ..ModelMessage::default()
    };
    for block in Block::all_in(written.content()).filter(|block| !block.is_for_user_only()) {
        push_block(&block, &mut message.parts);
    }
    message
}

fn resource_message(contents: &Payload) -> ModelMessage {
    let mut message = ModelMessage::default();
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
