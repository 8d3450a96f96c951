//! What a server asks of a client, and the answers.

use super::define::view;
use super::messages::RELATED_TASK;
use crate::js::{JsString, Payload};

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
        content: Payload = "content",
    }

    SamplingView {
        messages: Payload = "messages",
        tools: Payload = "tools",
        tool_choice: Payload = "toolChoice",
    }

    /// Also the answer to a sampling request, which adds `model`.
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

impl ElicitResultView<'_> {
    pub fn is_accepted(self) -> bool {
        self.action().is("accept")
    }
}
