//! From what `onSampling` receives to a request for a model's API.

use super::limits::{max_tokens_field, token_limit};
use super::tools::{SIGNATURE_KEY, SamplingTools};
use crate::host::model::api::{
    CallAnswer, ContentPlace, ModelApi, NativeHints, SamplingSettings, ToolChoice, WrittenCall,
};
use crate::host::model::content::{ContentOptions, Part, keep_within, push_block, result_parts};
use crate::host::model::json::{one_or_many, with_rounding_told};
use crate::host::model::strings::{joined, readable, short_name};
use crate::js::{Fields, JsString, JsValue, Payload, Result, array, error, object, text};

const DEFAULT_MAX_TOKENS: f64 = 4096.0;

pub struct SamplingOptions {
    model: JsString,
    token_cap: f64,
    max_tokens_field: &'static str,
    hints: Option<NativeHints>,
    content: ContentOptions,
}

impl SamplingOptions {
    pub fn read(options: &JsValue) -> Result<Self> {
        let options = Fields::of(options, "options")?;
        let model = options.text("model")?.and_then(|model| readable(&model));
        let token_cap = options.number("maxTokens")?.unwrap_or(DEFAULT_MAX_TOKENS);
        let Some(model) = model.filter(|_| token_cap >= 1.0) else {
            return Err(error!(
                Usage,
                "toModelRequest() needs the name of a model, and a maxTokens of at least 1 if any."
            ));
        };
        let fields = ["max_tokens", "max_completion_tokens"].map(|name| (name, name));
        let field = options.choice("maxTokensField", &fields)?;
        Ok(Self {
            max_tokens_field: field
                .unwrap_or_else(|| max_tokens_field(&short_name(&model).unwrap_or_default())),
            model,
            token_cap,
            hints: options.json("hints")?.map(read_hints).transpose()?,
            content: ContentOptions::read(&options)?,
        })
    }
}

fn read_hints(names: Payload) -> Result<NativeHints> {
    let is_known = |name: Payload| name.is_any(&["temperature", "stopSequences", "toolChoice"]);
    if !names.is_array() || !names.items().all(is_known) {
        return Err(error!(
            Usage,
            "hints must be a list of \"temperature\", \"stopSequences\" and \"toolChoice\"."
        ));
    }
    let lists = |wanted| names.items().any(|name| name.is(wanted));
    Ok(NativeHints {
        temperature: lists("temperature"),
        stop_sequences: lists("stopSequences"),
        required_tool: lists("toolChoice"),
    })
}

pub fn to_request(
    api: &dyn ModelApi,
    request: &Payload,
    options: SamplingOptions,
) -> Result<Payload> {
    let hints = options.hints.unwrap_or_else(|| api.safe_hints());
    let tools = SamplingTools::of(request);
    let mode = request.get("toolChoice").get("mode");
    let mut tool_choice = ToolChoice::ALL
        .into_iter()
        .find(|choice| mode.is(choice.name()) && !tools.is_empty());
    let mut system = readable(&request.get("systemPrompt"));
    if tool_choice == Some(ToolChoice::Required) && !hints.required_tool {
        tool_choice = None;
        let demand = text!("Answer by calling at least one of the tools.");
        system = Some(joined(&array![system, demand], "\n\n").trim());
    }
    let temperature = request
        .get("temperature")
        .number()
        .filter(|_| hints.temperature);
    // Anthropic refuses a sequence that is only white space. The reply is cut at any of them in any case.
    let sequences = one_or_many(request.get("stopSequences")).filter(|_| hints.stop_sequences);
    let settings = SamplingSettings {
        model: options.model,
        system,
        max_tokens: token_limit(request.get("maxTokens").number(), options.token_cap),
        max_tokens_field: options.max_tokens_field,
        temperature: temperature.map(|value| value.clamp(0.0, 2.0)),
        stop_sequences: sequences
            .filter_map(|sequence| readable(&sequence))
            .collect(),
        tools: tools.declared(api),
        tool_choice,
    };

    let mut messages = read_messages(&request.get("messages"), &tools, options.content)?;
    let said = messages.iter_mut().flat_map(|message| &mut message.parts);
    keep_within(
        said.collect(),
        api.media_limits(ContentPlace::UserMessage),
        options.content.senses,
    );
    let answers = messages.iter_mut().flat_map(|message| &mut message.answers);
    let answered = answers.flat_map(|answer| &mut answer.parts);
    keep_within(
        answered.collect(),
        api.media_limits(ContentPlace::ToolResult),
        options.content.senses,
    );
    let conversation = array![];
    for message in &messages {
        message.write(api, &conversation);
    }
    Ok(api.request(&settings, &conversation))
}

#[derive(Default)]
struct SamplingMessage {
    is_assistant: bool,
    parts: Vec<Part>,
    calls: Vec<WrittenCall>,
    answers: Vec<CallAnswer>,
}

impl SamplingMessage {
    fn write(&self, api: &dyn ModelApi, conversation: &Payload) {
        if !self.answers.is_empty() {
            api.push_answers(&self.answers, conversation);
        }
        let has_parts = !self.parts.is_empty();
        if self.is_assistant && (has_parts || !self.calls.is_empty()) {
            let texts = self.parts.iter().map(Part::text).collect();
            api.push_assistant(
                has_parts.then(|| joined(&texts, "\n")),
                &self.calls,
                conversation,
            );
        } else if has_parts {
            api.push_user(&self.parts, conversation);
        }
    }
}

fn read_messages(
    messages: &Payload,
    tools: &SamplingTools,
    content: ContentOptions,
) -> Result<Vec<SamplingMessage>> {
    let names_by_id = object! {};
    let mut read = Vec::new();
    for written in messages.items() {
        let mut message = SamplingMessage {
            is_assistant: written.get("role").is("assistant"),
            ..SamplingMessage::default()
        };
        for block in one_or_many(written.get("content")) {
            if block.get("type").is("tool_use") {
                let call = earlier_call(&block, tools)?;
                names_by_id.set_key(&call.id, &call.name);
                message.calls.push(call);
            } else if block.get("type").is("tool_result") {
                let id = block.get("toolUseId");
                message.answers.push(CallAnswer {
                    call: WrittenCall {
                        name: names_by_id.get_key(&id),
                        id,
                        ..WrittenCall::default()
                    },
                    parts: result_parts(&block, content),
                    is_error: block.get("isError").is_true(),
                });
            } else {
                push_block(&block, &mut message.parts);
            }
        }
        read.push(message);
    }
    Ok(read)
}

fn earlier_call(block: &Payload, tools: &SamplingTools) -> Result<WrittenCall> {
    Ok(WrittenCall {
        id: block.get("id"),
        name: tools.model_name(block.get("name")),
        arguments: with_rounding_told(&block.get("input").or(object! {}))?,
        signature: block.get("_meta").get(SIGNATURE_KEY),
    })
}
