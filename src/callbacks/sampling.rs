//! What is checked before a sampling request reaches the app, and before its answer leaves.

use super::refusal::{malformed, undeclared};
use crate::js::{self, Payload, Result, array, error};
use crate::protocol::code;

pub fn check_request(params: &Payload, allows_tools: bool) -> Result<()> {
    let uses_tools = params.get("tools").count() > 0 || params.has("toolChoice");
    let messages = params.get("messages");
    if uses_tools && !allows_tools {
        Err(undeclared(
            js::literal("sampling with tools"),
            code::INVALID_PARAMS,
        ))
    } else if !messages.is_array() {
        Err(malformed("a sampling request without messages"))
    } else if (uses_tools || messages.mentions("toolUseId")?) && !has_every_tool_result(&messages) {
        Err(malformed(
            "a sampling request whose tool results are missing or mixed with other content",
        ))
    } else {
        Ok(())
    }
}

/// A message with tool uses must be followed by one that has their results, and nothing else.
fn has_every_tool_result(messages: &Payload) -> bool {
    let mut unanswered = Payload::object();
    for message in messages.items() {
        let content = message.get("content");
        let blocks = if content.is_array() {
            content
        } else {
            array![content]
        };
        let used = Payload::object();
        let mut results = 0;
        for block in blocks.items() {
            let kind = block.get("type");
            if kind.is("tool_use") {
                used.set_key(&block.get("id"), &block);
            } else if kind.is("tool_result") {
                unanswered.remove_key(&block.get("toolUseId"));
                results += 1;
            }
        }
        if unanswered.keys().len() > 0 || results > 0 && results < blocks.count() {
            return false;
        }
        unanswered = used;
    }
    unanswered.keys().len() == 0
}

pub fn checked_answer(answer: Payload) -> Result<Payload> {
    let is_whole = answer.get("role").is_any(&["assistant", "user"])
        && answer.get("content").is_object()
        && answer.get("model").is_string();
    if is_whole {
        Ok(answer)
    } else {
        Err(error!(
            Usage,
            "onSampling must return { role, content, model }."
        ))
    }
}
