//! The app whose size is measured. With no feature it only awaits a promise, and reads and writes JSON.

#[cfg(feature = "timed")]
mod timed;

use js_sys::Promise;
#[cfg(feature = "client")]
use mcp_wasm_client as mcp;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
pub async fn run(input: Promise) -> Result<String, JsError> {
    let text = JsFuture::from(input).await.unwrap_or_default().as_string();
    let input: Value = serde_json::from_str(&text.unwrap_or_default())?;
    #[cfg(feature = "client")]
    let input = use_server(input).await?;
    Ok(input.to_string())
}

#[cfg(feature = "client")]
async fn use_server(input: Value) -> mcp::Result<Value> {
    let url = input["url"].as_str().unwrap_or_default();
    let options = mcp::Client::builder();
    #[cfg(feature = "auth")]
    let options = {
        mcp::complete_sign_in().await?;
        let auth = mcp::OAuth::builder("/").build();
        auth.sign_in(url).await?;
        options.auth(auth)
    };
    let client = options.clone().connect(url).await?;
    let tools = client.list_tools().await?;
    let result = client.call_tool("small", &input).await?;
    let output = vec![Value::from(tools.len()), result.text().into()];
    #[cfg(feature = "host")]
    let output = {
        let host = mcp::Host::builder()
            .server("bench", url)
            .client_options(move |_| options.clone())
            .approve(async |_| mcp::Decision::Once);
        let (host, format) = (host.build().await?, mcp::ModelFormat::Anthropic);
        let tools = host.tools(format).await?;
        [output, tools, host.run_tool_calls(format, &input).await?].concat()
    };
    Ok(output.into())
}
