//! A message of a prompt or of a sampling request, on its way into a model's conversation.

use super::api::{CallAnswer, EarlierTurn, ModelApi, WrittenCall};
use super::content::{Part, keep_within};
use super::media::{MediaAllowance, MediaPlace};
use super::strings::joined;
use crate::js::Payload;

#[derive(Default)]
pub struct ModelMessage {
    pub is_assistant: bool,
    pub parts: Vec<Part>,
    pub calls: Vec<WrittenCall>,
    pub reasoning: Payload,
    pub answers: Vec<CallAnswer>,
}

impl ModelMessage {
    pub fn fit_media(&mut self, allowance: &mut MediaAllowance) {
        for answer in &mut self.answers {
            keep_within(&mut answer.result.parts, MediaPlace::ToolResult, allowance);
        }
        if !self.is_assistant {
            keep_within(&mut self.parts, MediaPlace::UserMessage, allowance);
        }
    }

    /// An empty message is left out.
    pub fn write(&self, api: &dyn ModelApi, conversation: &Payload) {
        if !self.answers.is_empty() {
            api.push_answers(&self.answers, conversation);
        }
        let has_parts = !self.parts.is_empty();
        if self.is_assistant && (has_parts || !self.calls.is_empty()) {
            // No API takes a file from the assistant.
            let texts = self.parts.iter().map(Part::text).collect();
            let turn = EarlierTurn {
                text: has_parts.then(|| joined(&texts, "\n")),
                calls: &self.calls,
                reasoning: &self.reasoning,
            };
            api.push_assistant(&turn, conversation);
        } else if has_parts {
            api.push_user(&self.parts, conversation);
        }
    }
}
