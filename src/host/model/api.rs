//! What the host needs of a model API, in terms that belong to none of them.

use super::content::{Part, text_of};
use super::declaration::ToolDeclaration;
use super::media::MediaLimits;
use super::schema::Quirks;
use super::stop::StopReason;
use crate::js::{JsString, Payload, matches, text};

/// A call as the model wrote it.
#[derive(Clone, Default)]
pub struct WrittenCall {
    /// Gemini may give none.
    pub id: Payload,
    pub name: Payload,
    /// An object, or JSON text.
    pub arguments: Payload,
    /// What Gemini needs back with a call in order to go on from it.
    pub signature: Payload,
}

/// The calls of one turn, and how that turn ended.
pub struct ModelTurn {
    pub calls: Vec<WrittenCall>,
    pub stop: StopReason,
}

/// What the model is told about a call.
pub struct CallAnswer {
    pub call: WrittenCall,
    pub parts: Vec<Part>,
    pub is_error: bool,
}

impl CallAnswer {
    /// For the APIs that have no field for an error.
    pub fn marked_text(&self) -> JsString {
        let text = text_of(&self.parts);
        if self.is_error && !matches(&text, r"^Error\b") {
            text!("Error: {}", text)
        } else {
            text
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ToolChoice {
    Auto,
    Required,
    None,
}

impl ToolChoice {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Required, Self::None];

    /// As MCP and OpenAI have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Required => "required",
            Self::None => "none",
        }
    }
}

/// Which of a sampling request's wishes go into the API's own fields.
#[derive(Clone, Copy, Default)]
pub struct NativeHints {
    pub temperature: bool,
    pub stop_sequences: bool,
    pub required_tool: bool,
}

/// A sampling request, once the app's options have been applied.
pub struct SamplingSettings {
    pub model: JsString,
    pub system: Option<JsString>,
    pub max_tokens: f64,
    /// Which field of Chat Completions holds `max_tokens`.
    pub max_tokens_field: &'static str,
    pub temperature: Option<f64>,
    pub stop_sequences: Vec<JsString>,
    pub tools: Option<Payload>,
    pub tool_choice: Option<ToolChoice>,
}

impl SamplingSettings {
    pub fn first_stop_sequences(&self, most: usize) -> Option<Payload> {
        let sequences = &self.stop_sequences;
        (!sequences.is_empty()).then(|| sequences.iter().take(most).collect())
    }
}

/// A model's response, apart from its calls.
pub struct ModelOutput {
    pub text: JsString,
    /// MCP content blocks.
    pub media: Vec<Payload>,
    pub model: Payload,
    /// How many tokens `text` took, where an API may not have kept to the limit.
    pub text_tokens: Option<f64>,
}

/// Where in a request some content goes.
#[derive(Clone, Copy)]
pub enum ContentPlace {
    ToolResult,
    UserMessage,
}

pub trait ModelApi {
    fn quirks(&self) -> Quirks;
    fn media_limits(&self, place: ContentPlace) -> MediaLimits;
    /// The hints that every model behind this API accepts.
    fn safe_hints(&self) -> NativeHints;

    fn tool(&self, tool: &ToolDeclaration) -> Payload;
    /// The value of a request's `tools` field, from an array of what [`Self::tool`] gave.
    fn tools_field(&self, tools: Payload) -> Payload {
        tools
    }
    /// Takes the whole response, or the part of it that holds the calls.
    fn read_turn(&self, turn: &Payload) -> ModelTurn;
    /// Appends the answers to one turn's calls, of which there is at least one.
    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload);

    fn push_user(&self, parts: &[Part], conversation: &Payload);
    fn push_assistant(&self, text: Option<JsString>, calls: &[WrittenCall], conversation: &Payload);
    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload;
    /// `None` if this is no response of this API.
    fn read_output(&self, response: &Payload) -> Option<ModelOutput>;
}
