//! A sampling request's messages as a model's conversation.

use super::reasoning::{CallMeta, Prefix};
use super::server_request::SamplingRequest;
use crate::host::model::api::{CallAnswer, ModelApi, WrittenCall};
use crate::host::model::content::{ContentOptions, push_block};
use crate::host::model::media::MediaAllowance;
use crate::host::model::message::ModelMessage;
use crate::host::model::result::ShownResult;
use crate::js::{Payload, Result, array, object};
use crate::protocol::block::Block;
use crate::protocol::view::{ContentView, SamplingMessageView};

pub fn conversation_of(
    api: &dyn ModelApi,
    request: &SamplingRequest,
    content: ContentOptions,
) -> Result<Payload> {
    let mut reader = MessageReader {
        request,
        content,
        prefix: Prefix::before_messages(api, request)?,
        names_by_id: object! {},
    };
    let mut allowance = MediaAllowance::new(&api.profile().media, content.senses);
    let conversation = array![];
    for written in request.messages.items() {
        let mut message = reader.read(&written)?;
        message.fit_media(&mut allowance);
        message.write(api, &conversation);
    }
    Ok(conversation)
}

struct MessageReader<'a> {
    request: &'a SamplingRequest,
    content: ContentOptions,
    /// Of the next message.
    prefix: Prefix,
    /// Gemini wants a result to name its tool.
    names_by_id: Payload,
}

impl MessageReader<'_> {
    fn read(&mut self, written: &Payload) -> Result<ModelMessage> {
        let mut message = ModelMessage {
            is_assistant: SamplingMessageView(written).is_assistant(),
            ..ModelMessage::default()
        };
        for block in Block::all_in(SamplingMessageView(written).content()) {
            let kind = block.view().kind();
            if kind.is("tool_use") {
                self.read_call(block.view(), &mut message);
            } else if kind.is("tool_result") {
                message.answers.push(self.answer(block.view()));
            } else {
                push_block(&block, &mut message.parts);
            }
        }
        self.prefix.add(written)?;
        Ok(message)
    }

    fn read_call(&self, block: ContentView, message: &mut ModelMessage) {
        let meta = CallMeta::read(&block.meta());
        if self.prefix.is_that_of(&meta)
            && let Some(reasoning) = meta.reasoning
        {
            message.reasoning = reasoning;
        }
        let call = WrittenCall {
            id: block.id(),
            name: self.request.tools.model_name(block.name()),
            arguments: block.input().or(object! {}),
            signature: meta.signature,
        };
        self.names_by_id.set_key(&call.id, &call.name);
        message.calls.push(call);
    }

    fn answer(&self, block: ContentView) -> CallAnswer {
        let id = block.tool_use_id();
        let mut result = ShownResult::of(block.0);
        // The tools are the server's own, so there is no `read_resource` among them.
        result.cut_to(self.content.budget().per_text, false);
        CallAnswer {
            call: WrittenCall {
                name: self.names_by_id.get_key(&id),
                id,
                ..WrittenCall::default()
            },
            result,
        }
    }
}
