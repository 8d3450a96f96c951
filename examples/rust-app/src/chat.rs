//! One message to a model that speaks the Chat Completions API, and the calls that it makes to answer.

use crate::page;
use gloo_net::http::Request;
use mcp_wasm_client::{Error, Host, ModelFormat, Result};
use serde_json::{Value, json};

const FORMAT: ModelFormat = ModelFormat::OpenAiChat;
const MOST_TURNS: usize = 10;

pub async fn send(host: Host) -> Result<()> {
    let mut messages = vec![
        json!({ "role": "system", "content": host.instructions().await? }),
        json!({ "role": "user", "content": page::value("message") }),
    ];
    for _ in 0..MOST_TURNS {
        let response = ask_model(&messages, host.tools(FORMAT).await?).await?;
        let reply = &response["choices"][0]["message"];
        messages.push(reply.clone());
        let results = host
            .run_tool_calls(FORMAT, &response)
            .on_call(page::show_progress)
            .await?;
        if results.is_empty() {
            page::show("output", reply["content"].as_str().unwrap_or_default());
            return Ok(());
        }
        messages.extend(results);
    }
    Err(Error::other("The model has not come to an answer."))
}

async fn ask_model(messages: &[Value], tools: Vec<Value>) -> Result<Value> {
    let mut body = json!({ "model": page::value("model"), "messages": messages });
    if !tools.is_empty() {
        body["tools"] = tools.into();
    }
    let request = Request::post(&page::value("model-url")).json(&body);
    let sending = request.map_err(Error::other)?.send();
    let response = sending.await.map_err(Error::other)?;
    if !response.ok() {
        let status = response.status();
        return Err(Error::other(format!("The model's API answered {status}.")));
    }
    response.json().await.map_err(Error::other)
}
