//! JSON-RPC messages, and what the handshakes carry.

use crate::js::{JsString, Payload, view};

pub const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";
pub const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";

view! {
    /// A tool's result, from a server that lets anyone in and refuses single calls.
    RefusedCallView {
        /// Values of `WWW-Authenticate`.
        challenges: Payload = "_meta" / "mcp/www_authenticate",
    }

    /// Also one of a result's `inputRequests`.
    MessageView {
        id: Payload = "id",
        method: Payload = "method",
        params: Payload = "params",
        result: Payload = "result",
        error: Payload = "error",
    }

    RpcErrorView {
        code: Payload = "code",
        message: Payload = "message",
        data: Payload = "data",
    }

    /// The `data` of an error: a server's, or one of this package's.
    ErrorDataView {
        supported_versions: Payload = "supported",
        elicitations: Payload = "elicitations",
        /// Of the request whose answer was too large.
        request_id: Payload = "requestId",
        /// Where a value breaks its schema.
        issues: Payload = "issues",
        /// The result of a tool, which broke its schema.
        result: Payload = "result",
    }

    /// The params of a client's request.
    ParamsView {
        meta: Payload = "_meta",
        name: Payload = "name",
        arguments: Payload = "arguments",
        uri: Payload = "uri",
        cursor: Payload = "cursor",
        level: Payload = "level",
        task: Payload = "task",
        task_id: Payload = "taskId",
        reference: Payload = "ref",
        argument: Payload = "argument",
        input_responses: Payload = "inputResponses",
        request_state: Payload = "requestState",
    }

    /// The params of a server's notification.
    NotificationView {
        uri: Payload = "uri",
        request_id: Payload = "requestId",
        progress_token: Payload = "progressToken",
        subscription_id: Payload = "_meta" / "io.modelcontextprotocol/subscriptionId",
        /// What the server has agreed to send.
        filter: Payload = "notifications",
    }

    /// What a notification stream is for.
    SubscriptionFilterView {
        resources: Payload = "resourceSubscriptions",
    }

    /// What a result of any method may have.
    ResultView {
        meta: Payload = "_meta",
        result_type: Payload = "resultType",
        input_requests: Payload = "inputRequests",
        request_state: Payload = "requestState",
        ttl_ms: Option<f64> = "ttlMs",
        cache_scope: Payload = "cacheScope",
        next_cursor: Payload = "nextCursor",
    }

    /// The result of `initialize` or of `server/discover`.
    HandshakeView {
        protocol_version: Payload = "protocolVersion",
        supported_versions: Payload = "supportedVersions",
        server_info: Payload = "serverInfo",
        server_info_in_meta: Payload = "_meta" / "io.modelcontextprotocol/serverInfo",
        capabilities: Payload = "capabilities",
        instructions: Option<JsString> = "instructions",
    }

    /// A `clientInfo` or a `serverInfo`.
    ImplementationView {
        name: Option<JsString> = "name",
        version: Option<JsString> = "version",
    }

    /// A client's or a server's.
    CapabilitiesView {
        tools: Payload = "tools",
        sampling: Payload = "sampling",
        extensions: Payload = "extensions",
        tasks_extension: Payload = "extensions" / TASKS_EXTENSION,
        tool_call_tasks: Payload = "tasks" / "requests" / "tools" / "call",
    }
}
