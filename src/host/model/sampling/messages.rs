//! A sampling request's messages as a model's conversation.

use super::reasoning::{CallMeta, Prefix};
use super::server_request::SamplingRequest;
use crate::host::model::api::{CallAnswer, EarlierTurn, ModelApi, WrittenCall};
use crate::host::model::content::{ContentOptions, Part, keep_within, push_block};
use crate::host::model::media::{MediaAllowance, MediaPlace};
use crate::host::model::result::ShownResult;
use crate::host::model::strings::joined;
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
        reader
            .read(&written)?
            .write(api, &mut allowance, &conversation);
    }
    Ok(conversation)
}

#[derive(Default)]
struct SamplingMessage {
    is_assistant: bool,
    parts: Vec<Part>,
    calls: Vec<WrittenCall>,
    reasoning: Payload,
    answers: Vec<CallAnswer>,
}

impl SamplingMessage {
    fn write(mut self, api: &dyn ModelApi, allowance: &mut MediaAllowance, conversation: &Payload) {
        for answer in &mut self.answers {
            keep_within(&mut answer.result.parts, MediaPlace::ToolResult, allowance);
        }
        if !self.answers.is_empty() {
            api.push_answers(&self.answers, conversation);
        }
        let has_parts = !self.parts.is_empty();
        if self.is_assistant && (has_parts || !self.calls.is_empty()) {
            let texts = self.parts.iter().map(Part::text).collect();
            let turn = EarlierTurn {
                text: has_parts.then(|| joined(&texts, "\n")),
                calls: &self.calls,
                reasoning: &self.reasoning,
            };
            api.push_assistant(&turn, conversation);
        } else if has_parts {
            keep_within(&mut self.parts, MediaPlace::UserMessage, allowance);
            api.push_user(&self.parts, conversation);
        }
    }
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
    fn read(&mut self, written: &Payload) -> Result<SamplingMessage> {
        let mut message = SamplingMessage {
            is_assistant: SamplingMessageView(written).is_assistant(),
            ..SamplingMessage::default()
        };
        for block in Block::all_in(SamplingMessageView(written).content()) {
            let kind = block.view().kind();
            if kind.is("tool_use") {
                self.read_call(block.view(), &mut message)?;
            } else if kind.is("tool_result") {
                message.answers.push(self.answer(block.view()));
            } else {
                push_block(&block, &mut message.parts);
            }
        }
        self.prefix.add(written)?;
        Ok(message)
    }

    fn read_call(&self, block: ContentView, message: &mut SamplingMessage) -> Result<()> {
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
        Ok(())
    }

    fn answer(&self, block: ContentView) -> CallAnswer {
        let id = block.tool_use_id();
        let mut result = ShownResult::of(block.0);
        // The tools are the server's own, so there is no `read_resource` among them.
        result.cut_to(self.content.budget().least_among(1), false);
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
