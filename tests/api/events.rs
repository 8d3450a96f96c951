use crate::server::{Log, Server, result, until};
use mcp_wasm_client::ErrorKind;
use mcp_wasm_client::types::{Direction, LogLevel};
use serde_json::json;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
async fn each_notification_reaches_its_own_listener() {
    let server = Server::with_sessions(|_, _| result(json!({})));
    let client = server.connect().await;
    let heard = Log::new();
    let says = |text: &'static str| {
        let write = heard.writer();
        move || write(text.to_owned())
    };
    let (logs, others) = (Log::new(), Log::new());
    let _listeners = [
        client.on_tools_changed(says("tools")),
        client.on_prompts_changed(says("prompts")),
        client.on_resources_changed(says("resources")),
        client.on_resource_updated(heard.writer()),
        client.on_log(logs.writer()),
        client.on_notification(others.writer()),
    ];
    client.set_log_level(LogLevel::Warning).await.unwrap();
    assert_eq!(server.params("logging/setLevel")[0]["level"], "warning");

    for list in ["resources", "prompts", "tools"] {
        server.notify(&format!("notifications/{list}/list_changed"), json!({}));
    }
    server.notify("notifications/resources/updated", json!({ "uri": "a://b" }));
    server.notify(
        "notifications/message",
        json!({ "level": "error", "data": [1] }),
    );
    server.notify("notifications/acme", json!({ "a": 1 }));
    assert_eq!(heard.read(), ["resources", "prompts", "tools", "a://b"]);
    assert_eq!(
        (logs.read()[0].level, &logs.read()[0].data),
        (LogLevel::Error, &json!([1]))
    );
    assert_eq!(others.read()[0].method, "notifications/acme");
    assert_eq!(others.read()[0].params["a"], 1);
}

#[wasm_bindgen_test]
async fn a_listener_lasts_as_long_as_its_guard_unless_detached() {
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect().await;
    let (guarded, detached) = (Log::new(), Log::new());
    let guard = client.on_log(guarded.writer());
    client.on_log(detached.writer()).detach();
    server.notify("notifications/message", json!({}));
    drop(guard);
    server.notify("notifications/message", json!({}));
    assert_eq!((guarded.read().len(), detached.read().len()), (1, 2));
}

#[wasm_bindgen_test]
async fn a_listener_may_drop_itself_and_the_last_clone() {
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect().await;
    let guard = Rc::new(Cell::new(None));
    let held = (guard.clone(), client.clone());
    guard.set(Some(client.on_tools_changed(move || {
        let (guard, _client) = &held;
        drop(guard.take());
    })));
    drop(client);
    server.notify("notifications/tools/list_changed", json!({}));
    until(|| server.closings() == 1).await;
}

#[wasm_bindgen_test]
async fn dropping_the_guard_ends_the_stream_that_it_opened() {
    let server = Server::stateless(|_, _| None);
    let client = server.connect().await;
    let guard = client.on_tools_changed(|| {});
    until(|| server.params("subscriptions/listen").len() == 1).await;
    drop(guard);
    until(|| server.params("notifications/cancelled").len() == 1).await;
}

#[wasm_bindgen_test]
async fn hears_messages_and_earlier_warnings() {
    let server = Server::with_sessions(|_, _| result(json!({})));
    let client = server.connect().await;
    server.inbox().deliver("Listening on stdio");
    let (warnings, messages) = (Log::new(), Log::new());
    let write = messages.writer();
    let _listeners = [
        client.on_warning(warnings.writer()),
        client.on_message(move |direction, json| write((direction, json))),
    ];
    client.ping().await.unwrap();
    assert_eq!(messages.read()[0], (Direction::Out, server.last_text()));
    assert_eq!(messages.read()[1].0, Direction::In);
    assert_eq!(warnings.read()[0].kind(), ErrorKind::Protocol);
}
