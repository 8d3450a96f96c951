//! What is checked before a sampling request reaches the app, and before its answer leaves.

use super::refusal::{malformed, undeclared};
use crate::js::{self, Payload, Result, array, error};
use crate::protocol::code;
use crate::protocol::view::{ContentView, SamplingMessageView, SamplingView};

pub fn check_request(params: &Payload, allows_tools: bool) -> Result<()> {
    let params = SamplingView(params);
    let uses_tools = params.tools().count() > 0 || params.tool_choice().is_present();
    let messages = params.messages();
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
        let content = SamplingMessageView(&message).content();
        let blocks = if content.is_array() {
            content
        } else {
            array![content]
        };
        let used = Payload::object();
        let mut results = 0;
        for block in blocks.items() {
            let kind = ContentView(&block).kind();
            if kind.is("tool_use") {
                used.set_key(&ContentView(&block).id(), &block);
            } else if kind.is("tool_result") {
                unanswered.remove_key(&ContentView(&block).tool_use_id());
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
    let message = SamplingMessageView(&answer);
    let is_whole = message.role().is_any(&["assistant", "user"])
        && message.content().is_object()
        && message.model().is_string();
    if is_whole {
        Ok(answer)
    } else {
        Err(error!(
            Usage,
            "onSampling must return { role, content, model }."
        ))
    }
}
