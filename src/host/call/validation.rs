//! Holding a call against its tool's schemas.

use super::lookup::FoundTool;
use super::request::CallRequest;
use super::tracker::CallTracker;
use crate::error::Kind;
use crate::host::client::SchemaCheck;
use crate::host::rules::consent::CallStage;
use crate::js::{JsString, JsValue, Payload, Result, error, object, text};
use crate::protocol::view::{ToolResultView, ToolView};
use std::cell::OnceCell;

const MAX_PROBLEMS_TOLD: usize = 10;

/// The arguments to send. The app sees only copies of them, so what is sent is what was validated.
pub async fn valid_arguments(
    tool: &FoundTool,
    request: &CallRequest,
    tracker: &CallTracker,
) -> Result<Payload> {
    tracker.stage.set(CallStage::Validating);
    let schema = ToolView(&tool.entry.definition).input_schema().record();
    let schema = schema.unwrap_or_else(Payload::object);
    let arguments = request.arguments.for_schema(&schema)?;
    let shown = Payload::copy_of(&arguments)?;
    tracker.state.borrow_mut().arguments = shown;
    let problems = find_problems(tool, &schema, &tool.entry.input_check, &arguments).await?;
    let Some(told) = describe(&problems, "arguments") else {
        return Ok(arguments);
    };
    let name = request.target.name();
    Err(error!(Validation, "Invalid arguments for \"{}\": {}", name, told).with_data(problems))
}

/// For the app's own functions. A client checks its server's results.
pub async fn valid_result(tool: &FoundTool, result: Payload) -> Result<Payload> {
    let schema = ToolView(&tool.entry.definition).output_schema().record();
    let Some(schema) = schema.filter(|_| !ToolResultView(&result).is_error()) else {
        return Ok(result);
    };
    let data = ToolResultView(&result)
        .structured_content()
        .or(JsValue::NULL);
    let problems = find_problems(tool, &schema, &tool.entry.output_check, &data).await?;
    let Some(told) = describe(&problems, "structuredContent") else {
        return Ok(result);
    };
    let name = &tool.entry.own_name;
    let error = error!(
        Validation,
        "The result of {} does not match its outputSchema: {}", name, told
    );
    let data = object! { "issues" => problems, "result" => result };
    Err(error.with_data(data).with_may_have_run(true))
}

async fn find_problems(
    tool: &FoundTool,
    schema: &Payload,
    compiled: &OnceCell<Result<SchemaCheck>>,
    value: &Payload,
) -> Result<Payload> {
    let server = &tool.live.server;
    let check = match compiled.get() {
        Some(check) => check,
        None => {
            let check = server.context.connector.compile(schema).await;
            compiled.get_or_init(|| check)
        }
    };
    match check.clone().and_then(|check| check(value)) {
        // The schema is at fault, not the call. The user is still asked, and the server still checks.
        Err(error) if !error.is(Kind::Limit) => {
            server.warn(error);
            Ok(Payload::default())
        }
        problems => problems,
    }
}

/// `None` if there are no problems.
fn describe(problems: &Payload, root: &'static str) -> Option<JsString> {
    let line = |problem: Payload| {
        text!(
            "{}{}: {}",
            root,
            problem.get("path"),
            problem.get("message")
        )
    };
    let lines = problems.items().take(MAX_PROBLEMS_TOLD).map(line);
    lines.reduce(|earlier, line| text!("{}; {}", earlier, line))
}
