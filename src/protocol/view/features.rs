//! Tools, tasks, resources and their content.

use crate::js::{JsString, Payload, view};

view! {
    ToolView {
        name: Payload = "name",
        own_title: Payload = "title",
        annotated_title: Payload = "annotations" / "title",
        description: Payload = "description",
        input_schema: Payload = "inputSchema",
        output_schema: Payload = "outputSchema",
        task_support: Payload = "execution" / "taskSupport",
    }

    ToolResultView {
        content: Payload = "content",
        structured_content: Payload = "structuredContent",
        is_error: bool = "isError",
        /// In 2025-11-25, in place of the rest.
        task: Payload = "task",
    }

    /// A task of either era.
    TaskView {
        id: Option<JsString> = "taskId",
        status: Payload = "status",
        status_message: Payload = "statusMessage",
        poll_interval_ms: Option<f64> = "pollIntervalMs",
        /// 2025-11-25's name for it.
        poll_interval: Option<f64> = "pollInterval",
        /// These three come only with the extension's polls.
        result: Payload = "result",
        error: Payload = "error",
        input_requests: Payload = "inputRequests",
    }

    /// A block of any type, in a result or in a sampling message.
    ContentView {
        kind: Payload = "type",
        text: Payload = "text",
        meta: Payload = "_meta",
        /// Of an image or a sound.
        data: Payload = "data",
        mime_type: Payload = "mimeType",
        /// Of a link.
        uri: Payload = "uri",
        name: Payload = "name",
        description: Payload = "description",
        /// Of an embedded resource.
        resource: Payload = "resource",
        audience: Payload = "annotations" / "audience",
        /// Of a `tool_use`.
        id: Payload = "id",
        input: Payload = "input",
        /// Of a `tool_result`.
        tool_use_id: Payload = "toolUseId",
    }

    PromptResultView {
        messages: Payload = "messages",
    }

    ReadResultView {
        contents: Payload = "contents",
    }

    /// As read, or as embedded in a block.
    ResourceContentsView {
        uri: Payload = "uri",
        mime_type: Payload = "mimeType",
        text: Option<JsString> = "text",
        blob: Payload = "blob",
    }
}

impl ToolView<'_> {
    pub fn title(self) -> Payload {
        self.own_title().or(self.annotated_title())
    }
}
