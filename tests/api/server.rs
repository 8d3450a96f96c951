//! A scripted server behind the `Transport` trait.

use js_sys::Promise;
use mcp_wasm_client::{Client, ClientBuilder, Inbox, Result, Transport};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &JsValue, ms: u32);
}

pub async fn sleep(ms: u32) {
    let timer = Promise::new(&mut |resolve, _| set_timeout(&resolve, ms));
    JsFuture::from(timer).await.unwrap();
}

pub async fn until(condition: impl Fn() -> bool) {
    for _ in 0..2000 {
        if condition() {
            return;
        }
        sleep(1).await;
    }
    panic!("the condition never held");
}

/// A list that a test and its closures share.
pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T: Clone + 'static> Log<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn writer(&self) -> impl Fn(T) + use<T> {
        let entries = self.0.clone();
        move |entry| entries.borrow_mut().push(entry)
    }

    pub fn read(&self) -> Vec<T> {
        self.0.borrow().clone()
    }
}

/// Gives the `result` or `error` part of the reply to a method and its params, or stays silent.
type Script = fn(&str, &Value) -> Option<Value>;

#[derive(Clone)]
pub struct Server(Rc<State>);

struct State {
    has_sessions: bool,
    script: Script,
    received: RefCell<Vec<String>>,
    inbox: RefCell<Option<Inbox>>,
    closings: Cell<u32>,
}

pub fn result(value: Value) -> Option<Value> {
    Some(json!({ "result": value }))
}

impl Server {
    /// Speaks 2026-07-28.
    pub fn stateless(script: Script) -> Self {
        Self::new(false, script)
    }

    /// Speaks 2025-11-25.
    pub fn with_sessions(script: Script) -> Self {
        Self::new(true, script)
    }

    fn new(has_sessions: bool, script: Script) -> Self {
        Self(Rc::new(State {
            has_sessions,
            script,
            received: RefCell::default(),
            inbox: RefCell::default(),
            closings: Cell::new(0),
        }))
    }

    pub async fn connect(&self) -> Client {
        self.connect_as(Client::builder()).await
    }

    pub async fn connect_as(&self, builder: ClientBuilder) -> Client {
        builder.connect_transport(self.clone()).await.unwrap()
    }

    pub fn inbox(&self) -> Inbox {
        self.0.inbox.borrow().clone().unwrap()
    }

    pub fn closings(&self) -> u32 {
        self.0.closings.get()
    }

    pub fn last_text(&self) -> String {
        self.0.received.borrow().last().unwrap().clone()
    }

    pub fn methods(&self) -> Vec<String> {
        let method = |message: Value| Some(message["method"].as_str()?.to_owned());
        self.messages().into_iter().filter_map(method).collect()
    }

    /// The params of each message with this method.
    pub fn params(&self, method: &str) -> Vec<Value> {
        let messages = self.messages().into_iter();
        let matching = messages.filter(|message| message["method"] == method);
        matching.map(|message| message["params"].clone()).collect()
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.say(json!({ "method": method, "params": params }));
    }

    /// Sends a request, and gives the client's response.
    pub async fn ask(&self, method: &str, params: Value) -> Value {
        let id = format!("question {}", self.messages().len());
        self.say(json!({ "id": id, "method": method, "params": params }));
        let response = || self.messages().into_iter().find(|sent| sent["id"] == id);
        until(|| response().is_some()).await;
        response().unwrap()
    }

    pub fn say(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.inbox().deliver(&message.to_string());
    }

    fn messages(&self) -> Vec<Value> {
        let parse = |text: &String| serde_json::from_str(text).unwrap();
        self.0.received.borrow().iter().map(parse).collect()
    }

    fn reply(&self, method: &str, params: &Value) -> Option<Value> {
        let capabilities = json!({ "tools": { "listChanged": true }, "logging": {} });
        let info = json!({ "name": "scripted", "version": "1" });
        let not_found = json!({ "error": { "code": -32601, "message": "Method not found" } });
        match method {
            "server/discover" if self.0.has_sessions => Some(not_found),
            "server/discover" => result(json!({
                "supportedVersions": ["2026-07-28"],
                "capabilities": capabilities,
                "_meta": { "io.modelcontextprotocol/serverInfo": info },
            })),
            "initialize" => result(json!({
                "protocolVersion": "2025-11-25",
                "capabilities": capabilities,
                "serverInfo": info,
                "instructions": "Measure twice.",
            })),
            "tools/list" => (self.0.script)(method, params).or(result(json!({ "tools": [] }))),
            _ => (self.0.script)(method, params),
        }
    }
}

impl Transport for Server {
    async fn start(&self, inbox: Inbox) -> Result<()> {
        self.0.inbox.replace(Some(inbox));
        Ok(())
    }

    async fn send(&self, text: String) -> Result<()> {
        let message: Value = serde_json::from_str(&text)?;
        self.0.received.borrow_mut().push(text);
        if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id"))
            && let Some(mut reply) = self.reply(method, &message["params"])
        {
            reply["id"] = id.clone();
            self.say(reply);
        }
        Ok(())
    }

    async fn close(&self) {
        self.0.closings.set(self.closings() + 1);
    }
}
