//! The four model APIs. Each implements [`Format`] over the neutral types here.

mod anthropic;
pub mod content;
mod gemini;
mod openai_chat;
mod openai_responses;
mod root;
pub mod sampling;
pub mod schema;

use crate::error::Kind;
use crate::js::collections::only_if;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, Result, parse_json};
use crate::{error, object};
use content::Part;

const MAX_ARGUMENT_DEPTH: f64 = 256.0;

/// A call as the model wrote it.
#[derive(Clone, Default)]
pub struct ToolCall {
    /// Gemini may give none.
    pub id: JsValue,
    pub name: JsValue,
    /// An object, or JSON text.
    pub arguments: JsValue,
    /// What Gemini needs back with a call in order to go on from it.
    pub signature: JsValue,
}

/// What the model is told about a call.
pub struct Answer {
    pub call: ToolCall,
    pub parts: Vec<Part>,
    pub is_error: bool,
}

/// The settings of a sampling request; each may be `undefined`.
pub struct Settings {
    pub model: JsValue,
    pub system: JsValue,
    pub max_tokens: f64,
    pub temperature: JsValue,
    pub stop: JsValue,
    pub tools: JsValue,
    /// "auto", "required" or "none".
    pub tool_choice: JsValue,
}

/// A model's response, apart from its calls.
pub struct Reply {
    /// MCP content blocks.
    pub content: JsValue,
    pub model: JsValue,
    pub stop_reason: JsValue,
}

pub trait Format {
    fn quirks(&self) -> schema::Quirks;
    fn tool(&self, name: &JsValue, description: &JsValue, schema: &JsValue) -> JsValue;
    /// The value of a request's `tools` field.
    fn tools(&self, tools: JsValue) -> JsValue {
        tools
    }
    /// Takes the model's turn, or the whole response that holds it.
    fn calls(&self, turn: &JsValue) -> Vec<ToolCall>;
    /// Appends the answers to one turn's calls, of which there is at least one.
    fn push_answers(&self, answers: &[Answer], conversation: &JsValue);
    fn push_user(&self, parts: &[Part], conversation: &JsValue);
    fn push_assistant(&self, text: &JsValue, calls: &[ToolCall], conversation: &JsValue);
    fn request(&self, settings: &Settings, conversation: &JsValue) -> JsValue;
    /// `None` if this is no response of this API.
    fn reply(&self, response: &JsValue) -> Option<Reply>;
}

const FORMATS: [(&str, &dyn Format); 4] = [
    ("openai-chat", &openai_chat::OpenAiChat),
    ("openai-responses", &openai_responses::OpenAiResponses),
    ("anthropic", &anthropic::Anthropic),
    ("gemini", &gemini::Gemini),
];

pub fn format(name: &JsValue) -> Result<&'static dyn Format> {
    FORMATS.iter().find(|(known, _)| name.is(known)).map(|(_, format)| *format).ok_or_else(|| {
        error!(
            Usage,
            "The format must be \"openai-chat\", \"openai-responses\", \"anthropic\" or \"gemini\", not {}.",
            name
        )
    })
}

/// The calls of a turn. One in another format is an error, since finding no calls would end the app's loop.
pub fn calls_in(format: &dyn Format, turn: &JsValue) -> Result<Vec<ToolCall>> {
    if turn.get("then").is_function() {
        return Err(error!(
            Usage,
            "The model's turn is a promise. Await it first."
        ));
    }
    let calls = format.calls(turn);
    if calls.is_empty()
        && let Some((name, _)) = FORMATS
            .iter()
            .find(|(_, other)| !other.calls(turn).is_empty())
    {
        return Err(error!(Usage, "This turn is in the \"{}\" format.", *name));
    }
    Ok(calls)
}

/// An MCP tool under the name that the model will know it by.
pub fn declare(format: &dyn Format, name: &JsValue, tool: &JsValue) -> JsValue {
    let description = tool.get("description");
    let description = if description.is_present() && !description.is("") {
        description
    } else {
        tool.get("title")
    };
    let schema = schema::portable(&tool.get("inputSchema"), format.quirks());
    format.tool(
        name,
        &only_if(description.is_string(), description),
        &schema,
    )
}

/// A copy of the arguments as an object. Models write nothing at all for a tool that takes none.
pub fn parse_arguments(written: &JsValue) -> Result {
    let parsed = match written.is_string() {
        true if written.has_text() => parse_json(written),
        true => Ok(JsValue::NULL),
        false => written.deep_copy(),
    };
    let parsed = parsed
        .map_err(|cause| cause.or_wrap(Kind::Validation, "The arguments are not valid JSON: {}"))?;
    let parsed = parsed.or(&object! {});
    if !parsed.is_record() {
        Err(error!(Validation, "The arguments must be a JSON object."))
    } else if parsed.weigh(MAX_ARGUMENT_DEPTH).is_none() {
        Err(error!(
            Limit,
            "The arguments nest more than {} levels deep.", MAX_ARGUMENT_DEPTH
        ))
    } else {
        Ok(parsed)
    }
}
