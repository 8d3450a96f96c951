//! A server's request for a model completion.

use super::content::{Content, Role, joined_text};
use super::open::{Object, one_or_many, open_struct};
use super::tools::Tool;
use serde::{Serialize, Serializer};

open_struct! {
    /// What a server wants a model to continue. Let the user see and refuse it.
    SamplingRequest {
        /// The conversation so far.
        messages: Vec<SamplingMessage>,
    }
    optional {
        /// The most tokens that the server wants.
        max_tokens: Option<u64>,
        /// The system prompt that it suggests.
        system_prompt: Option<String>,
        /// Its hints and priorities for choosing a model.
        model_preferences: Option<Object>,
        /// The temperature that it suggests.
        temperature: Option<f64>,
        /// Texts at which the model should stop.
        stop_sequences: Vec<String>,
        /// What the model may call. Empty without [`sampling_tools`](crate::ClientBuilder::sampling_tools).
        tools: Vec<Tool>,
        /// Whether the model must call one, under `mode`.
        tool_choice: Option<Object>,
    }
}

open_struct! {
    /// One message of the conversation.
    SamplingMessage {
        /// Who says it.
        role: Role,
        /// What is said.
        #[serde(deserialize_with = "one_or_many", serialize_with = "alone_or_listed")]
        content: Vec<Content>,
    }
}

impl SamplingMessage {
    /// The blocks of text, with a line break between them.
    pub fn text(&self) -> String {
        joined_text(&self.content)
    }
}

open_struct! {
    /// What the model said.
    SamplingResult {
        /// The model's name.
        model: String,
        /// The assistant, by default.
        role: Role,
        /// What it said. Servers before 2025-11-25 take exactly one block.
        #[serde(deserialize_with = "one_or_many", serialize_with = "alone_or_listed")]
        content: Vec<Content>,
    }
    optional {
        /// Such as `endTurn`, `stopSequence`, `maxTokens` or `toolUse`.
        stop_reason: Option<String>,
    }
}

impl SamplingResult {
    /// An answer that is text alone.
    pub fn text(model: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            content: vec![Content::text(text)],
            ..Self::default()
        }
    }
}

/// Every revision takes a single block, and only the newer ones a list.
fn alone_or_listed<S: Serializer>(blocks: &[Content], serializer: S) -> Result<S::Ok, S::Error> {
    match blocks {
        [block] => block.serialize(serializer),
        _ => blocks.serialize(serializer),
    }
}
