//! The work that is timed beside the npm package's. `../page.mjs` has the other side.

use js_sys::Function;
use mcp_wasm_client::{Client, Decision, Host, Inbox, ModelFormat, Result, Transport};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Pair {
    a: u32,
    b: u32,
}

#[derive(Serialize)]
struct Size {
    size: u32,
}

#[derive(Deserialize)]
struct Table {
    rows: Vec<Row>,
}

#[derive(Deserialize, Serialize)]
struct Row {
    id: u64,
    name: String,
    email: String,
    score: f64,
    active: bool,
    tags: Vec<String>,
}

/// To a function `(message, reply)` that is a server in the same thread.
struct InMemory {
    server: Function,
    reply: OnceCell<JsValue>,
}

impl Transport for InMemory {
    async fn start(&self, inbox: Inbox) -> Result<()> {
        let reply = Closure::<dyn Fn(String)>::new(move |text: String| inbox.deliver(&text));
        self.reply.get_or_init(|| reply.into_js_value());
        Ok(())
    }

    async fn send(&self, message: String) -> Result<()> {
        if let Some(reply) = self.reply.get() {
            self.server.call2(&JsValue::NULL, &message.into(), reply)?;
        }
        Ok(())
    }

    async fn close(&self) {}
}

/// Each method does its work `count` times, and gives what the last came to.
#[wasm_bindgen]
pub struct Session {
    client: Client,
    host: OnceCell<Host>,
}

#[wasm_bindgen]
impl Session {
    /// `server` is a URL or a function.
    pub async fn open(server: JsValue) -> Result<Session, JsError> {
        let client = match server.as_string() {
            Some(url) => Client::connect(url).await?,
            None => {
                let (server, reply) = (server.unchecked_into(), OnceCell::new());
                let transport = InMemory { server, reply };
                Client::builder().connect_transport(transport).await?
            }
        };
        client.list_tools().await?;
        let host = OnceCell::new();
        Ok(Self { client, host })
    }

    pub async fn call(&self, count: u32) -> Result<String, JsError> {
        let mut text = String::new();
        for _ in 0..count {
            let call = self.client.call_tool("small", Pair { a: 1, b: 2 });
            text = call.await?.text();
        }
        Ok(text)
    }

    pub async fn rows(&self, count: u32, size: u32) -> Result<String, JsError> {
        let mut last = None;
        for _ in 0..count {
            let call = self.client.call_tool("rows", Size { size });
            last = call.structured::<Table>().await?.rows.pop();
        }
        Ok(last.map(|row| row.email).unwrap_or_default())
    }

    pub async fn turn(&self, count: u32, turn: String) -> Result<String, JsError> {
        let (host, turn) = (self.host().await?, serde_json::from_str::<Value>(&turn)?);
        let mut results = Vec::new();
        for _ in 0..count {
            results = host.run_tool_calls(ModelFormat::OpenAiChat, &turn).await?;
        }
        let text = results.last().and_then(|last| last["content"].as_str());
        Ok(text.unwrap_or_default().to_owned())
    }

    async fn host(&self) -> Result<&Host> {
        if let Some(host) = self.host.get() {
            return Ok(host);
        }
        let builder = Host::builder().server("bench", self.client.clone());
        let host = builder.approve(async |_| Decision::Once).build().await?;
        Ok(self.host.get_or_init(|| host))
    }
}
