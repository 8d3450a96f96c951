//! What a server asks of a client, and the answers.

use super::messages::RELATED_TASK;
use crate::js::{JsString, Payload, view};

view! {
    /// What the params of any request of a server's may have.
    ServerRequestView {
        related_task: Payload = "_meta" / RELATED_TASK,
    }

    ElicitationView {
        mode: Payload = "mode",
        url: Option<JsString> = "url",
        id: Payload = "elicitationId",
        requested_schema: Payload = "requestedSchema",
    }

    ElicitResultView {
        action: Payload = "action",
        /// The fields whose default the user took out. This is for the client, and is not sent.
        cleared: Payload = "cleared",
        content: Payload = "content",
    }

    SamplingView {
        messages: Payload = "messages",
        tools: Payload = "tools",
        tool_choice: Payload = "toolChoice",
        tool_choice_mode: Payload = "toolChoice" / "mode",
        system_prompt: Payload = "systemPrompt",
        max_tokens: Option<f64> = "maxTokens",
        temperature: Option<f64> = "temperature",
        stop_sequences: Payload = "stopSequences",
    }

    ModelPreferencesView {
        hints: Payload = "hints",
        intelligence: Option<f64> = "intelligencePriority",
        speed: Option<f64> = "speedPriority",
        cost: Option<f64> = "costPriority",
    }

    ModelHintView {
        name: Payload = "name",
    }

    /// Also a message of a prompt, and the answer to a sampling request, which adds `model`.
    SamplingMessageView {
        role: Payload = "role",
        content: Payload = "content",
        model: Payload = "model",
    }

    RootView {
        uri: Payload = "uri",
    }
}

impl ElicitationView<'_> {
    pub fn is_link(self) -> bool {
        self.mode().is("url")
    }
}

impl SamplingMessageView<'_> {
    pub fn is_assistant(self) -> bool {
        self.role().is("assistant")
    }
}

impl ElicitResultView<'_> {
    pub fn is_accepted(self) -> bool {
        self.action().is("accept")
    }
}
