//! Calling a tool. Its definition is fetched only when the reply shows that it is needed.

use super::lists::relist_tools;
use super::state::Core;
use super::tool_index::TaskSupport;
use super::{param_headers, tasks};
use crate::error::Kind;
use crate::js::{self, Error, JsString, Payload, Result, error, object, text};
use crate::protocol::view::{ContentView, ErrorDataView, ParamsView, ResultView, ToolResultView};
use crate::protocol::{Request, code, ensure_list, is_empty_json, method};
use crate::rpc::resend::may_lack_param_headers;
use crate::rpc::{Call, CallTask};
use crate::schema::mismatch;
use crate::session::{TaskStyle, rounds, send};
use crate::transport::Effect;
use std::rc::Rc;

/// A result that has arrived is not held back for longer than this while its schema is looked up.
const LOOKUP_PATIENCE_MS: f64 = 5000.0;

pub async fn call_tool(core: &Core, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let session = &core.session;
    let listings = core.tools.listings();
    let style = session.task_style();
    // A failure to list is left for the call to meet for itself.
    if style == TaskStyle::OnRequest && call.options.on_task.is_some() && !core.are_tools_known() {
        _ = js::out_of_line(relist_tools(core, call, listings)).await;
    }
    let mut result = send_tool_call(core, call, request, style).await?;
    let task = match session.task_style() {
        TaskStyle::ServerDecides { .. } => ResultView(&result)
            .result_type()
            .is("task")
            .then(|| result.clone()),
        _ if call.expects_task() => ToolResultView(&result).task().record(),
        _ => None,
    };
    call.task.take();
    if let Some(task) = task {
        result = js::out_of_line(tasks::follow(session, call, task)).await?;
    }
    check_result(core, call, call.tool.as_ref(), result, listings).await
}

/// A server refuses, without running it, a call that lacks what its tool's definition asks for: `Mcp-Param-*`
/// headers, or in 2025-11-25 a task. That call is sent once more, if a fresh definition changes it.
pub async fn send_tool_call(
    core: &Core,
    call: &Rc<Call>,
    request: Request,
    style: TaskStyle,
) -> Result<Payload> {
    let session = &core.session;
    let listings = core.tools.listings();
    let mirrors_params = session.mirrors_params();
    let send = |request: Request| {
        let may_be_task = match style {
            TaskStyle::OnRequest => ParamsView(&request.params).task().is_present(),
            // Over HTTP an abort hangs up, and no task's id can arrive after that.
            TaskStyle::ServerDecides { is_declared } => is_declared && !mirrors_params,
            TaskStyle::Never => false,
        };
        if may_be_task {
            call.task.replace(CallTask::Expected);
        }
        rounds::request(session, call, request)
    };
    if !mirrors_params && style != TaskStyle::OnRequest {
        return send(request).await;
    }
    let first = fit_to_definition(core, &request, style, call.options.on_task.is_some());
    let outcome = send(first.clone()).await;
    let may_lack_something = match &outcome {
        Err(error) if mirrors_params => {
            may_lack_param_headers(error.kind(), error.status(), error.code())
        }
        _ => !mirrors_params && !call.expects_task() && may_need_task(&outcome),
    };
    if !may_lack_something {
        return outcome;
    }
    _ = js::out_of_line(relist_tools(core, call, listings)).await;
    let second = fit_to_definition(core, &request, style, false);
    if second.headers.equals(&first.headers) && js::same(&second.params, &first.params) {
        return outcome;
    }
    send(second).await
}

fn fit_to_definition(
    core: &Core,
    request: &Request,
    style: TaskStyle,
    prefers_task: bool,
) -> Request {
    let params = ParamsView(&request.params);
    let mut fitted = request.clone();
    let Some(note) = core.tools.note(&params.name()) else {
        return fitted;
    };
    if style != TaskStyle::OnRequest {
        fitted.headers = param_headers::values(&note.header_paths, &params.arguments());
    } else if note.task_support == TaskSupport::Required
        || prefers_task && note.task_support == TaskSupport::Optional
    {
        fitted.params = object! { "task" => object! {} }.merged(&request.params);
    }
    fitted
}

/// The specification's refusal is -32601, and the official server's is an error result.
fn may_need_task(outcome: &Result<Payload>) -> bool {
    match outcome {
        Ok(result) => {
            let result = ToolResultView(result);
            result.is_error() && js::matches(&ContentView(&result.content().at(0)).text(), "task")
        }
        Err(error) => {
            error.has_code(code::METHOD_NOT_FOUND)
                || error.is(Kind::Rpc) && js::matches(error.message(), "task")
        }
    }
}

pub async fn resume_task(core: &Core, call: &Rc<Call>, params: Payload) -> Result<Payload> {
    let listings = core.tools.listings();
    let request = Request::new(
        &method::GET_TASK,
        object! { "taskId" => ParamsView(&params).task_id() },
    );
    // The tool was started by an earlier call.
    call.effects.settled.set(Effect::Unknown);
    let state = send::send(&core.session, call, &request).await?;
    let result = tasks::follow(&core.session, call, state).await?;
    let name = ParamsView(&params).name().text();
    check_result(core, call, name.as_ref(), result, listings).await
}

/// The tool has run by now, so an error carries the result in its data.
async fn check_result(
    core: &Core,
    call: &Rc<Call>,
    name: Option<&JsString>,
    result: Payload,
    listings: u32,
) -> Result<Payload> {
    ensure_list(&result, "content");
    let Some(name) = name.filter(|_| !ToolResultView(&result).is_error() && call.is_running())
    else {
        return Ok(result);
    };
    let is_unknown = ToolResultView(&result).structured_content().is_present()
        && !(core.are_tools_known() && core.tools.has(name));
    if is_unknown || check_output(core, name, &result).is_err() {
        js::out_of_line(check_with_new_schema(core, call, name, &result, listings)).await?;
    }
    Ok(result)
}

/// Either the schema was never seen, or it may have changed since.
async fn check_with_new_schema(
    core: &Core,
    call: &Rc<Call>,
    name: &JsString,
    result: &Payload,
    listings: u32,
) -> Result<()> {
    let patience = LOOKUP_PATIENCE_MS.min(call.deadline.silence_ms / 2.0);
    let listed = js::within(patience, relist_tools(core, call, listings)).await;
    if let Err(error) = check_output(core, name, result) {
        let data = object! { "issues" => ErrorDataView(error.data()).issues(), "result" => result };
        return Err(error.with_data(data));
    }
    let too_late = || {
        Err(error!(
            Timeout,
            "The server did not list its tools in time."
        ))
    };
    match listed.unwrap_or_else(too_late) {
        // The server runs a tool that it does not list. Noting it spares listing at every call.
        Ok(()) if !core.tools.has(name) => core.tools.set(name, None),
        Ok(()) => {}
        Err(cause) => warn_unchecked(core, name, &cause),
    }
    Ok(())
}

fn check_output(core: &Core, name: &JsString, result: &Payload) -> Result<()> {
    let warn = |cause: &Error| warn_unchecked(core, name, cause);
    let note = core.tools.note(name);
    let Some(schema) = note.as_ref().and_then(|note| note.schema(&warn)) else {
        return Ok(());
    };
    let structured = ToolResultView(result).structured_content();
    if structured.is_undefined() {
        return Err(error!(
            Validation,
            "The tool {} has an outputSchema, but its result has no structuredContent.", name
        ));
    }
    // A check that is too much work says nothing against the result.
    let issues = schema
        .validate(&structured)
        .inspect_err(warn)
        .unwrap_or_default();
    if issues.count() == 0 {
        return Ok(());
    }
    let empty = Payload::object();
    if is_empty_json(&structured) && schema.validate(&empty)?.count() == 0 {
        result.set("structuredContent", &empty);
        return Ok(());
    }
    mismatch(&text!("The structuredContent of the tool {}", name), issues)
}

fn warn_unchecked(core: &Core, name: &JsString, cause: &Error) {
    let template = "Results of the tool {} are not checked against an outputSchema. {}";
    let warning = error!(Validation, template, name, cause.message()).with_cause(cause);
    core.session.context.warn(warning);
}
