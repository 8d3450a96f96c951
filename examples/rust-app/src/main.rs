//! A page that lists and calls the tools of an MCP server, and puts the server's questions to the user.

mod dialog;
mod page;

use dialog::{Reply, ask};
use mcp_wasm_client::types::{FormAnswer, FormRequest, SamplingRequest, SamplingResult};
use mcp_wasm_client::{Client, Error, Result};
use serde_json::Value;
use std::cell::RefCell;

thread_local! {
    static CLIENT: RefCell<Option<Client>> = const { RefCell::new(None) };
}

fn main() {
    console_error_panic_hook::set_once();
    page::on_click("connect", connect);
    page::on_click("call", call_tool);
    page::show("status", "Not connected");
}

async fn connect() -> Result<()> {
    let mut builder = Client::builder()
        .on_elicit_form(fill_in_form)
        .on_sampling(play_the_model);
    let token = page::value("token");
    if !token.is_empty() {
        builder = builder.header("authorization", format!("Bearer {token}"));
    }
    let client = builder.connect(page::value("url")).await?;
    client.on_tools_changed(|| page::run(list_tools())).detach();
    let name = client.server_info().unwrap_or_default().name;
    let version = client.protocol_version();
    page::show("status", &format!("Connected to {name} ({version})"));
    // This drops the last client, which closes it.
    CLIENT.set(Some(client));
    list_tools().await
}

fn client() -> Result<Client> {
    let client = CLIENT.with_borrow(Clone::clone);
    client.ok_or_else(|| Error::other("Connect first."))
}

async fn list_tools() -> Result<()> {
    let tools = client()?.list_tools().await?;
    page::show_list("tools", tools.iter().map(|tool| tool.name.as_str()))
}

async fn call_tool() -> Result<()> {
    let arguments: Value = serde_json::from_str(&page::value("arguments"))?;
    let result = client()?
        .call_tool(&page::value("tool"), arguments)
        .on_progress(|report| page::show("progress", &report.message.unwrap_or_default()))
        .await?;
    let prefix = if result.is_error { "Failed: " } else { "" };
    page::show("output", &format!("{prefix}{}", result.text()));
    Ok(())
}

async fn fill_in_form(form: FormRequest) -> Result<FormAnswer> {
    let schema = serde_json::to_string_pretty(&form.requested_schema)?;
    let question = format!("{}\nAnswer in JSON that fits:\n{schema}", form.message);
    Ok(match ask(&question).await? {
        Reply::Sent(json) => FormAnswer::Accept(serde_json::from_str(&json)?),
        Reply::Declined => FormAnswer::Decline,
        Reply::Dismissed => FormAnswer::Cancel,
    })
}

/// A real app would call a model here, once the user has agreed.
async fn play_the_model(request: SamplingRequest) -> Result<SamplingResult> {
    let texts: Vec<String> = request.messages.iter().map(|said| said.text()).collect();
    match ask(&texts.join("\n")).await? {
        Reply::Sent(text) => Ok(SamplingResult::text("the user", text)),
        _ => Err(Error::denied("You did not answer the server.")),
    }
}
