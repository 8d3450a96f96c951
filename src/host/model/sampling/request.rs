//! From what `onSampling` receives to a request for a model's API.

use super::limits::token_limit;
use super::messages::conversation_of;
use super::server_request::SamplingRequest;
use crate::host::model::api::{ModelApi, NativeHints, SamplingSettings, ToolChoice};
use crate::host::model::content::ContentOptions;
use crate::host::model::json::{listed_names, non_empty};
use crate::host::model::strings::{joined, readable};
use crate::js::{Fields, JsString, JsValue, Payload, Result, array, error};

const DEFAULT_MAX_TOKENS: f64 = 4096.0;
/// A server either keeps to this field or refuses it, whereas Ollama passes over the newer one without a word.
const DEFAULT_MAX_TOKENS_FIELD: &str = "max_tokens";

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
                "Sampling needs the name of a model, and a maxTokens of at least 1 if any."
            ));
        };
        let fields = ["max_tokens", "max_completion_tokens"].map(|name| (name, name));
        let field = options.choice("maxTokensField", &fields)?;
        let hints = listed_names(
            &options,
            "hints",
            ["temperature", "stopSequences", "toolChoice"],
        )?;
        Ok(Self {
            model,
            token_cap,
            max_tokens_field: field.unwrap_or(DEFAULT_MAX_TOKENS_FIELD),
            hints: hints.map(|[temperature, stop_sequences, required_tool]| NativeHints {
                temperature,
                stop_sequences,
                required_tool,
            }),
            content: ContentOptions::read(&options)?,
        })
    }
}

pub fn to_request(
    api: &dyn ModelApi,
    request: &Payload,
    options: SamplingOptions,
) -> Result<Payload> {
    let request = SamplingRequest::read(request);
    let conversation = conversation_of(api, &request, options.content)?;
    let profile = api.profile();
    let hints = options.hints.unwrap_or(profile.safe_hints);

    let (mut system, mut tool_choice) = (request.system, request.tool_choice);
    if tool_choice == Some(ToolChoice::Required) && !hints.required_tool {
        tool_choice = None;
        let demand = "Answer by calling at least one of the tools.";
        system = Some(joined(&array![system, demand], "\n\n").trim());
    }
    // Anthropic refuses a sequence that is only white space. The reply is cut at any of them in any case.
    let sequences = request
        .stop_sequences
        .iter()
        .filter_map(|sequence| readable(sequence));
    let sequences = non_empty(sequences.take(profile.max_stop_sequences).collect());
    let temperature = request.temperature.map(|value| value.clamp(0.0, 2.0));
    let settings = SamplingSettings {
        model: options.model,
        system,
        max_tokens: token_limit(request.max_tokens, options.token_cap),
        max_tokens_field: options.max_tokens_field,
        temperature: temperature.filter(|_| hints.temperature),
        stop_sequences: sequences.filter(|_| hints.stop_sequences),
        tools: request.tools.declared(api),
        tool_choice,
    };
    Ok(api.request(&settings, &conversation))
}
