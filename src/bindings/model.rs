//! The host's exports that speak a model's format.

use super::host::HostHandle;
use super::promise::promise;
use crate::host::call::CallBatch;
use crate::host::model::format::ModelFormat;
use crate::host::query::ToolQuery;
use crate::host::turn;
use crate::js::Payload;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl HostHandle {
    pub fn tools(&self, format: &Payload, options: &JsValue) -> JsValue {
        let (host, format, query) = (
            self.host(),
            ModelFormat::read(format),
            ToolQuery::read(options),
        );
        promise(Box::pin(async move {
            Ok(turn::tools(&host, format?, &query?).await?.into())
        }))
    }

    #[wasm_bindgen(js_name = runToolCalls)]
    pub fn run_tool_calls(&self, format: &Payload, said: Payload, options: &JsValue) -> JsValue {
        let (format, batch) = (
            ModelFormat::read(format),
            CallBatch::new(&self.host(), options),
        );
        promise(Box::pin(async move {
            Ok(turn::run_tool_calls(batch?, format?, &said).await?.into())
        }))
    }

    #[wasm_bindgen(js_name = pendingApprovals)]
    pub fn pending_approvals(&self, format: &Payload, said: Payload, options: &JsValue) -> JsValue {
        let (format, batch) = (
            ModelFormat::read(format),
            CallBatch::new(&self.host(), options),
        );
        promise(Box::pin(async move {
            Ok(turn::pending_approvals(batch?, format?, &said)
                .await?
                .into())
        }))
    }
}
