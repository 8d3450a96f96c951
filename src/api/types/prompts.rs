//! Prompts, and suggestions for their arguments.

use super::content::{Content, Role};
use super::open::{one_or_many, open_struct};
use serde::Serialize;
use serde_json::{Value, json};

open_struct! {
    /// Messages that a server fills in, for a user to choose.
    Prompt {
        /// What it is asked for by.
        name: String,
    }
    optional {
        /// A name for people.
        title: Option<String>,
        /// What it is for.
        description: Option<String>,
        /// What is filled in.
        arguments: Vec<PromptArgument>,
    }
}

open_struct! {
    /// One blank of a prompt.
    PromptArgument {}
    optional {
        /// Its key among the arguments.
        name: String,
        /// A name for people.
        title: Option<String>,
        /// What belongs there.
        description: Option<String>,
        /// Whether it must be given.
        required: bool,
    }
}

open_struct! {
    /// A prompt that has been filled in.
    GetPromptResult {
        /// The messages, in order.
        #[serde(default, deserialize_with = "one_or_many")]
        messages: Vec<PromptMessage>,
    }
    optional {
        /// What it is for.
        description: Option<String>,
    }
}

open_struct! {
    /// One message of a prompt.
    PromptMessage {
        /// Who says it.
        role: Role,
        /// What is said.
        content: Content,
    }
}

/// An argument that a user has begun to type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CompletionRequest {
    #[serde(rename = "ref")]
    reference: Value,
    argument: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<CompletionContext>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct CompletionContext {
    arguments: serde_json::Map<String, Value>,
}

impl CompletionRequest {
    /// For an argument of the prompt with this name.
    pub fn prompt(name: &str, argument: &str, typed: &str) -> Self {
        Self::new(
            json!({ "type": "ref/prompt", "name": name }),
            argument,
            typed,
        )
    }

    /// For a variable of this resource template.
    pub fn resource(uri_template: &str, variable: &str, typed: &str) -> Self {
        let reference = json!({ "type": "ref/resource", "uri": uri_template });
        Self::new(reference, variable, typed)
    }

    /// Adds another argument, which the user has already filled in.
    #[must_use]
    pub fn given(mut self, argument: &str, value: &str) -> Self {
        let context = self.context.get_or_insert_default();
        context.arguments.insert(argument.into(), value.into());
        self
    }

    fn new(reference: Value, argument: &str, typed: &str) -> Self {
        Self {
            reference,
            argument: json!({ "name": argument, "value": typed }),
            context: None,
        }
    }
}

open_struct! {
    /// A server's suggestions for an argument.
    Completion {
        /// The best first.
        #[serde(default, deserialize_with = "one_or_many")]
        values: Vec<String>,
    }
    optional {
        /// How many there are in all.
        total: Option<u64>,
        /// Whether there are more than these.
        has_more: bool,
    }
}
