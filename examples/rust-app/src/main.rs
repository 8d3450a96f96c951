//! A page that signs in to MCP servers, calls their tools, and offers them to a model.

mod chat;
mod dialog;
mod page;
mod questions;
mod storage;

use mcp_wasm_client::{Client, Host, OAuth, Result, SignInMode, complete_sign_in};
use serde_json::Value;
use storage::LocalStore;

fn main() {
    console_error_panic_hook::set_once();
    page::run(start());
}

async fn start() -> Result<()> {
    // This page is also the one that the popup comes back to.
    if complete_sign_in().await?.is_some() {
        return Ok(());
    }
    let auth = OAuth::builder("/")
        .client_name("MCP from Rust")
        .mode(SignInMode::Manual)
        .build();
    let mut builder = Host::builder()
        .auth(auth.clone())
        .approve(questions::approve)
        .approvals(LocalStore)
        .client_options(|_server| {
            Client::builder()
                .on_elicit_form(questions::fill_in_form)
                .on_sampling(questions::play_the_model)
        });
    for (name, url) in storage::servers()? {
        builder = builder.server(name, url);
    }
    let host = builder.build().await?;

    // These listeners hold clones of the host, which so stays open as long as the page.
    let shown = host.clone();
    host.on_status(move |_| page::report(show(&shown))).detach();
    let shown = host.clone();
    host.on_tools_changed(move |_| page::report(show(&shown)))
        .detach();
    page::on_click("add", &host, add_server);
    page::on_click("call", &host, call_tool);
    page::on_click("send", &host, chat::send);
    // The popup opens within the click, and the host connects by itself afterwards.
    page::on_click("sign-in", &auth, |auth| auth.sign_in(page::value("url")));
    page::on_click("sign-out", &auth, sign_out);
    show(&host)
}

fn show(host: &Host) -> Result<()> {
    let servers = host.servers().into_iter().map(|server| {
        let cause = server.error.map(|error| error.to_string());
        let (name, status) = (server.name, server.status);
        format!("{name}: {status:?} {}", cause.unwrap_or_default())
    });
    page::show_list("servers", servers)?;
    let tools = host.catalogue()?.into_iter();
    page::show_list("tools", tools.map(|entry| entry.name))
}

async fn add_server(host: Host) -> Result<()> {
    let (name, url) = (page::value("name"), page::value("url"));
    storage::save_server(&name, &url)?;
    host.add_server(name, url).await.map(drop)
}

async fn sign_out(auth: OAuth) -> Result<()> {
    auth.sign_out(page::value("url")).await
}

async fn call_tool(host: Host) -> Result<()> {
    let arguments: Value = serde_json::from_str(&page::value("arguments"))?;
    let result = host
        .call_tool(&page::value("name"), &page::value("tool"), arguments)
        .on_call(page::show_progress)
        .await?;
    let prefix = if result.is_error { "Failed: " } else { "" };
    page::show("output", &format!("{prefix}{}", result.text()));
    Ok(())
}
