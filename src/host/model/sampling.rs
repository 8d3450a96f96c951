//! A server's sampling request as a model's, and the model's response as the server's result.

use super::content::{NO_MEDIA, push_block, result_parts, text_block, text_of};
use super::{Answer, Format, Settings, ToolCall, declare, parse_arguments, schema};
use crate::host::names;
use crate::js::collections::{as_list, only_if, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, Result};
use crate::{array, error, object, text};

const DEFAULT_MAX_TOKENS: f64 = 4096.0;
/// Servers give a block's `_meta` back with it, which is how a signature gets to the next request.
const SIGNATURE: &str = "mcp-wasm-client/thoughtSignature";

/// The tools of one request, with the names that the model knows them by.
struct Tools {
    list: JsValue,
    names: Vec<JsValue>,
    positions: JsValue,
}

impl Tools {
    fn of(request: &JsValue) -> Self {
        let (list, positions) = (request.get("tools"), object! {});
        Self {
            names: names::for_tools(&text!(""), &list, &positions),
            list,
            positions,
        }
    }

    fn model_name(&self, own: &JsValue) -> JsValue {
        let known = self
            .list
            .items()
            .zip(&self.names)
            .find(|(tool, _)| tool.get("name").same(own));
        known.map_or(own, |(_, name)| name).clone()
    }
}

pub fn to_request(format: &dyn Format, request: &JsValue, options: &JsValue) -> Result {
    let cap = options
        .get("maxTokens")
        .or(&DEFAULT_MAX_TOKENS)
        .number()
        .filter(|cap| *cap >= 1.0);
    let (Some(cap), true) = (cap, options.get("model").has_text()) else {
        return Err(error!(
            Usage,
            "toModelRequest() needs the name of a model, and a maxTokens of at least 1 if any."
        ));
    };
    let (tools, declared) = (Tools::of(request), array![]);
    for (tool, name) in tools.list.items().zip(&tools.names) {
        declared.push(&declare(format, name, &tool));
    }
    let (system, temperature) = (request.get("systemPrompt"), request.get("temperature"));
    let choice = request.get("toolChoice").get("mode");
    let settings = Settings {
        model: options.get("model"),
        system: only_if(system.has_text(), system),
        max_tokens: request
            .get("maxTokens")
            .number()
            .map_or(cap, |wanted| wanted.max(1.0).min(cap))
            .floor(),
        temperature: temperature
            .number()
            .map(|value| value.clamp(0.0, 2.0).into())
            .unwrap_or_default(),
        stop: unless_empty(as_list(&request.get("stopSequences"))),
        tool_choice: only_if(
            declared.count() > 0 && choice.matches("^(auto|required|none)$"),
            choice,
        ),
        tools: unless_empty(format.tools(declared)),
    };
    Ok(format.request(
        &settings,
        &conversation(format, &request.get("messages"), &tools),
    ))
}

fn conversation(format: &dyn Format, messages: &JsValue, tools: &Tools) -> JsValue {
    let (conversation, names_by_id) = (array![], object! {});
    for message in messages.items() {
        let (mut parts, mut calls, mut answers) = (Vec::new(), Vec::new(), Vec::new());
        for block in as_list(&message.get("content")).items() {
            if block.get("type").is("tool_use") {
                let (id, name) = (block.get("id"), tools.model_name(&block.get("name")));
                names_by_id.set_key(&id, &name);
                let (arguments, signature) = (
                    block.get("input").or(&object! {}),
                    block.get("_meta").get(SIGNATURE),
                );
                calls.push(ToolCall {
                    id,
                    name,
                    arguments,
                    signature,
                });
            } else if block.get("type").is("tool_result") {
                let id = block.get("toolUseId");
                let call = ToolCall {
                    name: names_by_id.get_key(&id),
                    id,
                    ..ToolCall::default()
                };
                answers.push(Answer {
                    call,
                    parts: result_parts(&block, false),
                    is_error: block.get("isError").is_true(),
                });
            } else {
                push_block(&block, &mut parts);
            }
        }
        if !answers.is_empty() {
            format.push_answers(&answers, &conversation);
        }
        if parts.is_empty() && calls.is_empty() {
            continue;
        }
        if message.get("role").is("assistant") {
            format.push_assistant(
                &only_if(!parts.is_empty(), text_of(&parts, NO_MEDIA)),
                &calls,
                &conversation,
            );
        } else {
            format.push_user(&parts, &conversation);
        }
    }
    conversation
}

pub fn from_reply(format: &dyn Format, response: &JsValue, request: &JsValue) -> Result {
    let Some(reply) = format.reply(response) else {
        let cause = response
            .get("error")
            .get("message")
            .or(&"pass the whole response of the model's API");
        return Err(error!(Usage, "fromModelReply() found no reply: {}.", cause));
    };
    // Servers that offer no tools, and all before 2025-11-25, take exactly one block.
    let (texts, blocks) = (array![], array![]);
    for block in reply.content.items() {
        if block.has("data") {
            blocks.push(&block)
        } else {
            texts.push(&block.get("text"))
        }
    }
    let said = text_block(&texts.joined(""));
    if said.get("text").has_text() {
        blocks.ask("unshift", array![said]);
    }
    let tools = Tools::of(request);
    let mut stop_reason = reply.stop_reason;
    if tools.names.is_empty() {
        blocks.ask("splice", array![1]);
    } else {
        for (index, call) in format.calls(response).iter().enumerate() {
            match tool_use(format, call, &tools) {
                Ok(block) => {
                    block.set(
                        "id",
                        &call.id.clone().or(&text!(
                            "call_{}_{}",
                            request.get("messages").count(),
                            index
                        )),
                    );
                    blocks.push(&block);
                    stop_reason = text!("toolUse");
                }
                // The call was cut off, which the stop reason tells the server.
                Err(_) if stop_reason.is("maxTokens") => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(object! {
        "role" => "assistant",
        "content" => if blocks.count() > 1 || stop_reason.is("toolUse") { blocks } else { blocks.at(0).or(&said) },
        "model" => reply.model.or(&"unknown"),
        "stopReason" => only_if(stop_reason.is_string(), stop_reason),
    })
}

fn tool_use(format: &dyn Format, call: &ToolCall, tools: &Tools) -> Result {
    let tool = tools.list.get_key(&tools.positions.get_key(&call.name));
    Ok(object! {
        "type" => "tool_use",
        "name" => tool.get("name").or(&call.name),
        "input" => schema::restore_keys(&parse_arguments(&call.arguments)?, &tool.get("inputSchema"), format.quirks()),
        "_meta" => unless_empty(object! { SIGNATURE => call.signature }),
    })
}

/// The first hint that matches any model narrows the choice, and the priorities decide within it.
pub fn pick_model(models: &JsValue, preferences: &JsValue) -> Result {
    let lower = |text: &JsValue| text.ask("toLowerCase", array![]);
    let matches = |model: &JsValue, hint: &JsValue| {
        let names = as_list(&model.get("aliases")).ask("concat", array![model.get("name")]);
        names
            .items()
            .any(|name| lower(&name).includes(&lower(hint)))
    };
    let mut hints = preferences
        .get("hints")
        .items()
        .map(|hint| hint.get("name"))
        .filter(Strings::has_text);
    let hint = hints.find(|hint| models.items().any(|model| matches(&model, hint)));
    let mut best = None;
    for model in models
        .items()
        .filter(|model| hint.as_ref().is_none_or(|hint| matches(model, hint)))
    {
        let weighted = |priority, rating| {
            preferences
                .get(priority)
                .number()
                .unwrap_or(0.0)
                .clamp(0.0, 1.0)
                * model.get(rating).number().unwrap_or(0.5)
        };
        let score = weighted("intelligencePriority", "intelligence")
            + weighted("speedPriority", "speed")
            - weighted("costPriority", "cost");
        if best.as_ref().is_none_or(|(highest, _)| score > *highest) {
            best = Some((score, model));
        }
    }
    best.map(|(_, model)| model)
        .ok_or_else(|| error!(Usage, "pickModel() needs a list of at least one model."))
}
