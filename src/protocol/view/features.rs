//! Tools, tasks, resources and their content.

use super::define::view;
use crate::js::{JsString, Payload};

view! {
    ToolView {
        name: Payload = "name",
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
        /// Of an embedded resource.
        resource_text: Payload = "resource" / "text",
        audience: Payload = "annotations" / "audience",
        /// Of a `tool_use`.
        id: Payload = "id",
        /// Of a `tool_result`.
        tool_use_id: Payload = "toolUseId",
    }
}
