//! The exports through which a model, or a framework around one, uses the host.

use super::host::HostHandle;
use crate::host::model::answers::AnswerOptions;
use crate::host::model::api::{ModelTurn, WrittenCall};
use crate::host::model::attached::to_messages;
use crate::host::model::content::ContentOptions;
use crate::host::model::declaration::ToolDeclaration;
use crate::host::model::format::ModelFormat;
use crate::host::model::framework::{FrameworkTurn, model_content};
use crate::host::model::schema::Quirks;
use crate::host::model::stop::StopReason;
use crate::host::model_calls::ModelCalls;
use crate::host::model_tools::ToolSelection;
use crate::js::to_promise::promise;
use crate::js::{Fields, Payload, Result, copy_json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl HostHandle {
    pub fn tools(&self, format: &Payload, options: &JsValue) -> JsValue {
        let host = self.host();
        let (format, selection) = (ModelFormat::read(format), ToolSelection::read(options));
        promise(async move {
            let api = format?.api();
            let (quirks, write) = (api.profile().quirks, |tool: &_| api.tool(tool));
            let tools = host.declare_tools(selection?, quirks, &write).await?;
            Ok(api.tools_field(tools))
        })
    }

    pub fn instructions(&self) -> JsValue {
        let host = self.host();
        promise(async move { host.instructions().await })
    }

    #[wasm_bindgen(js_name = runToolCalls)]
    pub fn run_tool_calls(&self, format: &Payload, turn: Payload, options: &JsValue) -> JsValue {
        let format = ModelFormat::read(format);
        let calls = ModelCalls::new(&self.host(), options);
        promise(async move {
            let (format, calls) = (format?, calls?);
            calls.run_turn(format.api(), format.read_turn(&turn)?).await
        })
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
        let write = &ToolDeclaration::to_json;
        promise(async move { host.declare_tools(selection?, Quirks::ALL, write).await })
    }

    /// `call` is `{ id, name, arguments }`. The calls of one turn are given the same array, at first empty.
    #[wasm_bindgen(js_name = runFunction)]
    pub fn run_function(&self, call: &Payload, options: &JsValue, turn: Payload) -> JsValue {
        let turn = FrameworkTurn(turn);
        let place = turn.join();
        let (call, calls) = (written_call(call), ModelCalls::new(&self.host(), options));
        promise(async move { calls?.run_one(&call, &turn, place).await })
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
        promise(async move {
            let pending = calls?.pending_approvals(turn?).await?;
            Ok(pending.iter().collect::<Payload>())
        })
    }
}

#[wasm_bindgen(js_name = modelContent)]
pub fn content_for_model(result: &Payload, options: &JsValue, turn: Payload) -> Result<JsValue> {
    let options = ContentOptions::read(&Fields::of(options, "options")?)?;
    Ok(model_content(result, options, &FrameworkTurn(turn)).into())
}

#[wasm_bindgen(js_name = toModelMessages)]
pub fn to_model_messages(format: &Payload, result: &JsValue, options: &JsValue) -> Result<JsValue> {
    let api = ModelFormat::read(format)?.api();
    let options = AnswerOptions::read(&Fields::of(options, "options")?)?;
    to_messages(api, &copy_json(result, "The result")?, &options).map(JsValue::from)
}

#[wasm_bindgen(js_name = replyEnding)]
pub fn reply_ending(reason: &JsValue) -> String {
    StopReason::read(reason).ending().to_owned()
}

fn written_call(call: &Payload) -> WrittenCall {
    WrittenCall {
        id: call.get("id"),
        name: call.get("name"),
        arguments: call.get("arguments"),
        ..WrittenCall::default()
    }
}
