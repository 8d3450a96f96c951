//! The formats that an app can name.

use super::api::{ModelApi, ModelTurn};
use super::apis::{Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use crate::js::{Payload, Result, error};

/// The API whose JSON a model's tools, turns and results are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// OpenAI's Chat Completions, which most other providers and local servers also speak.
    OpenAiChat,
    /// OpenAI's Responses.
    OpenAiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Google's `generateContent`.
    Gemini,
}

impl ModelFormat {
    const ALL: [Self; 4] = [
        Self::OpenAiChat,
        Self::OpenAiResponses,
        Self::Anthropic,
        Self::Gemini,
    ];

    pub(crate) fn read(name: &Payload) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|format| name.is(format.name()));
        found.ok_or_else(|| {
            error!(
                Usage,
                "The format must be \"openai-chat\", \"openai-responses\", \"anthropic\" or \"gemini\", not {}. tools() also takes \"ai-sdk\" and \"functions\".",
                name
            )
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::OpenAiChat => "openai-chat",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
        }
    }

    pub(crate) fn api(self) -> &'static dyn ModelApi {
        match self {
            Self::OpenAiChat => &OpenAiChat,
            Self::OpenAiResponses => &OpenAiResponses,
            Self::Anthropic => &Anthropic,
            Self::Gemini => &Gemini,
        }
    }

    /// A turn in another format is an error, since finding no calls in it would end the app's loop.
    pub(crate) fn read_turn(self, turn: &Payload) -> Result<ModelTurn> {
        if turn.get("then").is_function() {
            return Err(error!(
                Usage,
                "The model's turn is a promise. Await it first."
            ));
        }
        let read = self.api().read_turn(turn);
        let finds_calls = |format: &Self| !format.api().read_turn(turn).calls.is_empty();
        if read.calls.is_empty()
            && let Some(actual) = Self::ALL.into_iter().find(finds_calls)
        {
            return Err(error!(
                Usage,
                "This turn is in the \"{}\" format.",
                actual.name()
            ));
        }
        Ok(read)
    }
}
