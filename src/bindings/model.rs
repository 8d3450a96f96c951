//! The exports through which a model, or a framework around one, uses the host.

use super::host::HostHandle;
use crate::host::model::api::{ModelTurn, WrittenCall};
use crate::host::model::content::ContentOptions;
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::format::ModelFormat;
use crate::host::model::framework::model_content;
use crate::host::model::schema::Quirks;
use crate::host::model_calls::ModelCalls;
use crate::host::model_tools::ToolSelection;
use crate::js::to_promise::promise;
use crate::js::{Fields, Payload, Result};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl HostHandle {
    pub fn tools(&self, format: &Payload, options: &JsValue) -> JsValue {
        let host = self.host();
        let (format, selection) = (ModelFormat::read(format), ToolSelection::read(options));
        promise(Box::pin(async move {
            let api = format?.api();
            let tools = host
                .declare_tools(selection?, api.profile().quirks, &|tool| api.tool(tool))
                .await?;
            Ok(api.tools_field(tools).into())
        }))
    }

    #[wasm_bindgen(js_name = runToolCalls)]
    pub fn run_tool_calls(&self, format: &Payload, turn: Payload, options: &JsValue) -> JsValue {
        let (format, calls) = (
            ModelFormat::read(format),
            ModelCalls::new(&self.host(), options),
        );
        promise(Box::pin(async move {
            let format = format?;
            Ok(calls?
                .run_turn(format.api(), format.read_turn(&turn)?)
                .await?
                .into())
        }))
    }

    #[wasm_bindgen(js_name = pendingApprovals)]
    pub fn pending_approvals(
        &self,
        format: &Payload,
        turn: &Payload,
        options: &JsValue,
    ) -> JsValue {
        let turn = ModelFormat::read(format).and_then(|format| format.read_turn(turn));
        self.promise_of_pending(turn, options)
    }

    /// `{ name, description, parameters }` for each tool.
    pub fn functions(&self, options: &JsValue) -> JsValue {
        let (host, selection) = (self.host(), ToolSelection::read(options));
        promise(Box::pin(async move {
            Ok(host
                .declare_tools(selection?, Quirks::ALL, &ToolDeclaration::to_json)
                .await?
                .into())
        }))
    }

    /// `call` is `{ id, name, arguments }`.
    #[wasm_bindgen(js_name = runFunction)]
    pub fn run_function(&self, call: &Payload, options: &JsValue) -> JsValue {
        let (call, calls) = (written_call(call), ModelCalls::new(&self.host(), options));
        promise(Box::pin(
            async move { Ok(calls?.run_one(&call).await?.into()) },
        ))
    }

    /// As `pendingApprovals`, for the one call that `runFunction` would run.
    #[wasm_bindgen(js_name = previewFunction)]
    pub fn preview_function(&self, call: &Payload, options: &JsValue) -> JsValue {
        let turn = ModelTurn {
            calls: vec![written_call(call)],
            ..ModelTurn::default()
        };
        self.promise_of_pending(Ok(turn), options)
    }
}

impl HostHandle {
    fn promise_of_pending(&self, turn: Result<ModelTurn>, options: &JsValue) -> JsValue {
        let calls = ModelCalls::new(&self.host(), options);
        promise(Box::pin(async move {
            let pending = calls?.pending_approvals(turn?).await?;
            Ok(pending.iter().collect::<Payload>().into())
        }))
    }
}

#[wasm_bindgen(js_name = modelContent)]
pub fn content_for_model(result: &Payload, options: &JsValue) -> Result<JsValue> {
    let options = ContentOptions::read(&Fields::of(options, "options")?)?;
    Ok(model_content(result, options).into())
}

fn written_call(call: &Payload) -> WrittenCall {
    WrittenCall {
        id: call.get("id"),
        name: call.get("name"),
        arguments: call.get("arguments"),
        ..WrittenCall::default()
    }
}
