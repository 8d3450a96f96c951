//! The exports of the code module. They keep nothing between calls, so an offer has nothing to free.

use crate::code::{self, HostTools};
use crate::js::to_promise::promise;
use crate::js::{Payload, Result, copy_json, error};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = toolTypes)]
pub fn tool_types(tools: &JsValue) -> Result<String> {
    let tools = copy_json(tools, "tools")?;
    if !tools.is_array() {
        return Err(error!(
            Usage,
            "tools must be an array, such as the tools of listTools()."
        ));
    }
    Ok(code::tools_module(&tools))
}

/// Checks what `offerCode()` was given. `run` and `types` become the `execute` of the server's `functions`.
#[wasm_bindgen(js_name = codeServer, unchecked_return_type = "{ name: string, functions: any }")]
pub fn code_server(
    host: &JsValue,
    options: &JsValue,
    run: &JsValue,
    types: &JsValue,
) -> Result<Payload> {
    HostTools::of(host)?;
    code::read_limits(options)?;
    Ok(code::server(run, types))
}

#[wasm_bindgen(js_name = runScript, unchecked_return_type = "Promise<any>")]
pub fn run_script(
    host: JsValue,
    options: JsValue,
    sandbox: JsValue,
    arguments: JsValue,
    context: JsValue,
) -> JsValue {
    promise(async move {
        let (tools, limits) = (HostTools::of(&host)?, code::read_limits(&options)?);
        code::run(&tools, limits, &sandbox, &arguments, &context).await
    })
}

#[wasm_bindgen(js_name = scriptTypes)]
pub fn script_types(host: &JsValue, arguments: &JsValue) -> Result<String> {
    code::types(&HostTools::of(host)?, arguments)
}
