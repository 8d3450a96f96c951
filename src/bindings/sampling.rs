//! The exports that turn a sampling request into a model's, and back.

use crate::host::model::format::ModelFormat;
use crate::host::model::sampling::{self, SamplingOptions};
use crate::js::{Payload, Result, copy_json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = toModelRequest)]
pub fn to_model_request(format: &Payload, request: &JsValue, options: &JsValue) -> Result<JsValue> {
    let api = ModelFormat::read(format)?.api();
    let request = copy_json(request, "The request")?;
    sampling::to_request(api, &request, SamplingOptions::read(options)?).map(JsValue::from)
}

#[wasm_bindgen(js_name = fromModelReply)]
pub fn from_model_reply(format: &Payload, reply: &Payload, request: &Payload) -> Result<JsValue> {
    sampling::to_result(ModelFormat::read(format)?.api(), reply, request).map(JsValue::from)
}

#[wasm_bindgen(js_name = pickModel)]
pub fn pick_model(models: &Payload, preferences: &Payload) -> Result<JsValue> {
    sampling::pick_model(models, preferences).map(JsValue::from)
}
