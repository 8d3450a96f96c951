//! What the host needs of a model API, in terms that belong to none of them.

use super::content::Part;
use super::declaration::ToolDeclaration;
use super::media::MediaLimits;
use super::result::ShownResult;
use super::schema::Quirks;
use super::stop::StopReason;
use crate::js::{JsString, Payload};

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

/// What a model wrote in one turn, and how that turn ended.
#[derive(Default)]
pub struct ModelTurn {
    /// Pieces of one text. Any that is no string is passed over.
    pub texts: Vec<Payload>,
    /// MCP content blocks.
    pub media: Vec<Payload>,
    pub calls: Vec<WrittenCall>,
    /// What the API wants back with the calls, in its own shape.
    pub reasoning: Vec<Payload>,
    pub stop: StopReason,
    /// False if the turn was given without the response around it, which has the two fields below.
    pub is_response: bool,
    pub model: Payload,
    /// How many tokens the text took, where an API may not have kept to the limit.
    pub text_tokens: Option<f64>,
}

/// A turn of the model's, as a server gives it back in a sampling request.
pub struct EarlierTurn<'a> {
    pub text: Option<JsString>,
    pub calls: &'a [WrittenCall],
    /// It has been in the server's hands, so an API takes only the fields that it knows from it.
    pub reasoning: &'a Payload,
}

/// What the model is told about a call.
pub struct CallAnswer {
    pub call: WrittenCall,
    pub result: ShownResult,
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
#[derive(Clone, Copy)]
pub struct NativeHints {
    pub temperature: bool,
    pub stop_sequences: bool,
    pub required_tool: bool,
}

impl NativeHints {
    pub const NONE: Self = Self {
        temperature: false,
        stop_sequences: false,
        required_tool: false,
    };
}

/// A sampling request, once the app's options have been applied.
pub struct SamplingSettings {
    pub model: JsString,
    pub system: Option<JsString>,
    pub max_tokens: f64,
    /// Which field of Chat Completions holds `max_tokens`.
    pub max_tokens_field: &'static str,
    pub temperature: Option<f64>,
    pub stop_sequences: Option<Payload>,
    pub tools: Option<Payload>,
    pub tool_choice: Option<ToolChoice>,
}

/// What an API takes.
pub struct ApiProfile {
    pub quirks: Quirks,
    pub media: MediaLimits,
    /// The hints that every model behind it accepts.
    pub safe_hints: NativeHints,
    pub max_stop_sequences: usize,
    /// It refuses reasoning that is given back after anything before it has changed.
    pub binds_reasoning: bool,
}

pub trait ModelApi {
    fn profile(&self) -> &'static ApiProfile;

    fn tool(&self, tool: &ToolDeclaration) -> Payload;
    /// The value of a request's `tools` field, from an array of what [`Self::tool`] gave.
    fn tools_field(&self, tools: Payload) -> Payload {
        tools
    }
    /// Takes the whole response, or any part of it that holds the calls.
    fn read_turn(&self, given: &Payload) -> ModelTurn;
    /// Appends the answers to one turn's calls, of which there is at least one.
    fn push_answers(&self, answers: &[CallAnswer], conversation: &Payload);

    fn push_user(&self, parts: &[Part], conversation: &Payload);
    fn push_assistant(&self, turn: &EarlierTurn, conversation: &Payload);
    fn request(&self, settings: &SamplingSettings, conversation: &Payload) -> Payload;
}
