use crate::server::{Log, Server, result, sleep, until};
use mcp_wasm_client::types::{Implementation, Root};
use mcp_wasm_client::{Client, Error, ErrorKind, Inbox, Result, Status, Transport};
use serde_json::json;
use std::error::Error as _;
use std::time::Duration;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn falls_back_to_the_handshake() {
    let server = Server::with_sessions(|_, _| None);
    let named = Client::builder().client_info(Implementation::new("notes", "2"));
    let client = server.connect_as(named).await;
    assert_eq!(
        server.methods(),
        ["server/discover", "initialize", "notifications/initialized"]
    );
    assert_eq!(
        server.params("initialize")[0]["clientInfo"],
        json!({ "name": "notes", "version": "2" })
    );
    assert_eq!(client.protocol_version(), "2025-11-25");
    assert_eq!(
        client.server_info(),
        Some(Implementation::new("scripted", "1"))
    );
    assert_eq!(client.capabilities()["tools"]["listChanged"], true);
    assert_eq!(client.instructions().unwrap(), "Measure twice.");
}

#[wasm_bindgen_test]
async fn a_wrong_option_is_refused_before_anything_is_sent() {
    let server = Server::stateless(|_, _| None);
    for builder in [
        Client::builder().timeout(Duration::ZERO),
        Client::builder().protocol_version("1999-01-01"),
        Client::builder().roots([Root::new("/notes")]),
        Client::builder().header("x-key", "secret\nline"),
    ] {
        let error = builder.connect_transport(server.clone()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
        assert!(!format!("{error:?}").contains("secret"));
    }
    assert!(server.methods().is_empty());
    assert_eq!(
        Client::connect("ftp://127.0.0.1").await.unwrap_err().kind(),
        ErrorKind::Usage
    );
}

#[wasm_bindgen_test]
async fn the_last_clone_closes_the_client() {
    let server = Server::with_sessions(|_, _| result(json!({})));
    let client = server.connect().await;
    let statuses = Log::new();
    let _listener = client.on_status(statuses.writer());
    let clone = client.clone();
    assert_eq!(clone, client);
    drop(client);
    clone.ping().await.unwrap();
    drop(clone);
    assert_eq!(statuses.read(), [Status::Closed]);
    until(|| server.closings() == 1).await;
}

#[wasm_bindgen_test]
async fn a_client_closes_when_its_only_transport_ends() {
    let server = Server::stateless(|_, _| None);
    let client = server.connect().await;
    server.inbox().close("the worker left");
    until(|| client.status() == Status::Closed).await;
    let error = client.ping().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Closed);
    assert!(error.to_string().contains("the worker left"), "{error}");
}

#[wasm_bindgen_test]
async fn reconnects_over_a_new_transport_and_subscribes_again() {
    let server = Server::with_sessions(|_, _| result(json!({})));
    let made = server.clone();
    let client = Client::builder()
        .connect_with(move || made.clone())
        .await
        .unwrap();
    let statuses = Log::new();
    let _listener = client.on_status(statuses.writer());
    client.subscribe_resource("a://b").await.unwrap();
    server.inbox().close("the worker left");
    until(|| statuses.read() == [Status::Reconnecting, Status::Connected]).await;
    assert_eq!(server.params("resources/subscribe").len(), 2);
    client.unsubscribe_resource("a://b").await.unwrap();
    assert_eq!(server.params("resources/unsubscribe")[0]["uri"], "a://b");
}

/// Cannot start without a server, and takes its time over a tool call.
struct Awkward(Option<Server>);

impl Transport for Awkward {
    async fn start(&self, inbox: Inbox) -> Result<()> {
        let server = self.0.as_ref().ok_or(Error::other("no port"))?;
        server.start(inbox).await
    }

    async fn send(&self, message: String) -> Result<()> {
        if message.contains("tools/call") {
            sleep(200).await;
        } else if message.contains("prompts/get") {
            return Err(Error::other("the pipe broke"));
        }
        self.0.as_ref().unwrap().send(message).await
    }

    async fn close(&self) {}
}

#[wasm_bindgen_test]
async fn a_transports_failure_is_a_network_error_with_its_source() {
    let error = Client::builder()
        .connect_transport(Awkward(None))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Network);
    assert_eq!(error.source().unwrap().to_string(), "no port");

    let transport = Awkward(Some(Server::stateless(|_, _| None)));
    let client = Client::builder()
        .connect_transport(transport)
        .await
        .unwrap();
    let error = client.get_prompt("p", ()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Network);
    assert!(error.to_string().contains("the pipe broke"), "{error}");
}

#[wasm_bindgen_test]
async fn a_send_outlasts_its_call() {
    let server = Server::stateless(|_, _| None);
    let transport = Awkward(Some(server.clone()));
    let client = Client::builder()
        .connect_transport(transport)
        .await
        .unwrap();
    let call = client.call_tool("t", ()).timeout(Duration::from_millis(20));
    assert_eq!(call.await.unwrap_err().kind(), ErrorKind::Timeout);
    until(|| server.params("tools/call").len() == 1).await;
}
