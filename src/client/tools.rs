//! Calling a tool. Its definition is fetched only when the reply shows that it is needed.

use super::{Client, param_headers};
use crate::app::mismatch;
use crate::error::Kind;
use crate::js::{self, Boxed, JsValue, Json, Result};
use crate::protocol::{Request, code};
use crate::rpc::Call;
use crate::{array, error, object, text};
use std::rc::Rc;
use wasm_bindgen::JsCast;

/// A result that has arrived is not held back for longer than this while its schema is looked up.
const LOOKUP_PATIENCE_MS: f64 = 5000.0;

impl Client {
    pub(super) async fn call_tool(&self, call: &Rc<Call>, request: Request) -> Result {
        let (name, listings) = (request.params.get("name"), self.tools.listings());
        // An app that wants a task's id needs to know first whether the tool can be one.
        if call.on_task.is_function() && self.session.offers_tasks() && !self.are_tools_known() {
            self.relist_tools(call, listings).await.ok();
        }
        let mut as_task = self.wants_task(call, &name) || request.params.has("task");
        let mut outcome = self
            .send_tool_call(call, with_task(&request, as_task))
            .await;
        if !as_task && self.may_need_task(&outcome) {
            // A tool that requires a task refuses a plain call without running.
            self.relist_tools(call, listings).await.ok();
            as_task = self.tools.note(&name).get("taskSupport").is("required");
            if as_task {
                outcome = self.send_tool_call(call, with_task(&request, true)).await;
            }
        }
        let mut result = outcome?;
        if result.get("resultType").is("task") && self.session.has_inline_tasks() {
            result = self.follow_task(call, result).await?;
        } else if as_task && result.get("task").is_record() {
            result = self.follow_task(call, result.get("task")).await?;
        }
        self.check_result(call, &name, result, listings).await
    }

    fn wants_task(&self, call: &Call, name: &JsValue) -> bool {
        let support = self.tools.note(name).get("taskSupport");
        (support.is("required") || call.on_task.is_function() && support.is("optional"))
            && self.session.offers_tasks()
    }

    /// The specification's refusal is -32601, and the official server's is an error result.
    fn may_need_task(&self, outcome: &Result) -> bool {
        let is_refused = match outcome {
            Ok(result) => {
                result.get("isError").is_true()
                    && result
                        .get("content")
                        .items()
                        .next()
                        .unwrap_or_default()
                        .get("text")
                        .matches("task")
            }
            Err(error) => {
                error.has_code(code::METHOD_NOT_FOUND)
                    || error.is(Kind::Rpc) && error.message().matches("task")
            }
        };
        is_refused && self.session.offers_tasks()
    }

    /// A server refuses a call whose `Mcp-Param-*` headers are missing, without running it.
    pub(super) fn send_tool_call<'a>(
        &'a self,
        call: &'a Rc<Call>,
        request: Request,
    ) -> Boxed<'a, Result> {
        if !self.session.mirrors_params() {
            return self.session.request(call, request);
        }
        Box::pin(async move {
            let with_headers = || {
                let paths = self.tools.note(&request.params.get("name")).get("headers");
                Request {
                    headers: param_headers::values(&paths, &request.params.get("arguments")),
                    ..request.clone()
                }
            };
            let (first, listings) = (with_headers(), self.tools.listings());
            let sent = first.headers.clone();
            match self.session.request(call, first).await {
                Err(error) if error.has_code(code::HEADER_MISMATCH) => {
                    self.relist_tools(call, listings).await.ok();
                    let second = with_headers();
                    if js::stringify(&second.headers)?.same(&js::stringify(&sent)?) {
                        return Err(error);
                    }
                    self.session.request(call, second).await
                }
                outcome => outcome,
            }
        })
    }

    /// The tool has run by now, so an error carries the result in its data.
    pub(super) async fn check_result(
        &self,
        call: &Rc<Call>,
        name: &JsValue,
        result: JsValue,
        listings: u32,
    ) -> Result {
        if !result.has("content") {
            result.set("content", &array![]);
        }
        if result.get("isError").is_true() || !name.is_string() {
            return Ok(result);
        }
        let structured = result.get("structuredContent");
        let is_unknown = structured.is_present()
            && !(self.are_tools_known() && self.tools.note(name).is_present());
        if !is_unknown && self.check_output(name, &structured).is_ok() {
            return Ok(result);
        }
        // Either the schema was never seen, or it may have changed since.
        let patience = LOOKUP_PATIENCE_MS.min(call.deadline.silence_ms / 2.0);
        let listed = js::within(patience, self.relist_tools(call, listings)).await;
        let listed = listed.unwrap_or_else(|| {
            Err(error!(
                Timeout,
                "The server did not list its tools in time."
            ))
        });
        self.check_output(name, &structured).map_err(|error| {
            let data =
                object! { "issues" => error.old().get("data").get("issues"), "result" => result };
            error.with("data", &data)
        })?;
        match listed {
            Ok(()) => self.tools.note_unlisted(name),
            Err(cause) => self.warn_unchecked(name, &cause),
        }
        Ok(result)
    }

    fn check_output(&self, name: &JsValue, structured: &JsValue) -> Result<()> {
        let Some(schema) = self.output_schema(name)? else {
            return Ok(());
        };
        if structured.is_undefined() {
            return Err(error!(
                Validation,
                "The tool {} has an outputSchema, but its result has no structuredContent.", name
            ));
        }
        mismatch(
            &|| text!("The structuredContent of the tool {}", name),
            &schema.validate(structured.unchecked_ref())?.into(),
        )
    }
}

fn with_task(request: &Request, as_task: bool) -> Request {
    let params = if as_task {
        object! { "task" => object! {} }.merged(&request.params)
    } else {
        request.params.clone()
    };
    Request {
        params,
        ..request.clone()
    }
}
