//! The client and the runtime layer in a real browser, against a scripted server. Run by `wasm-pack test`.
#![cfg(target_family = "wasm")]

use js_sys::Uint8Array;
use mcp_wasm_client::client::{Client, Handling};
use mcp_wasm_client::error::Kind;
use mcp_wasm_client::js::{self, Deadline, JsValue, Json, Table};
use mcp_wasm_client::transport::Framer;
use mcp_wasm_client::wire::Lines;
use mcp_wasm_client::{array, object};
use std::rc::Rc;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn json(text: &str) -> JsValue {
    js::parse_json(&text.into()).unwrap()
}

/// A transport whose server gives the JSON that `script` has for each request, or stays silent.
fn scripted(script: fn(&str, &JsValue) -> Option<&'static str>) -> JsValue {
    let transport = object! { "start" => js::function(drop), "close" => js::function(drop), "sent" => array![] };
    let this = transport.clone();
    let send = js::function(move |message| {
        this.get("sent").push(&message);
        let method = message.get("method").as_string().unwrap_or_default();
        if let Some(reply) = script(&method, &message.get("params")) {
            this.ask(
                "onmessage",
                array![
                    json(reply).merged(&object! { "jsonrpc" => "2.0", "id" => message.get("id") })
                ],
            );
        }
    });
    transport.set("send", &send);
    transport
}

fn methods_sent(transport: &JsValue) -> Vec<String> {
    transport
        .get("sent")
        .items()
        .filter_map(|message| message.get("method").as_string())
        .collect()
}

async fn call_tool(client: &Rc<Client>, options: JsValue) -> js::Result {
    client
        .call(
            "tools/call".into(),
            &object! { "name" => "add" },
            &options,
            Handling::Full,
        )?
        .await
}

const DISCOVERED: &str = r#"{"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}"#;

#[wasm_bindgen_test]
async fn falls_back_to_the_handshake_and_cancels_a_silent_call() {
    let transport = scripted(|method, _| match method {
        "server/discover" => Some(r#"{"error":{"code":-32601,"message":"Method not found"}}"#),
        "initialize" => Some(r#"{"result":{"protocolVersion":"2025-06-18","capabilities":{}}}"#),
        _ => None,
    });
    let client = Client::connect(transport.clone(), JsValue::UNDEFINED)
        .await
        .unwrap();
    assert!(
        client
            .session
            .server()
            .get("protocolVersion")
            .is("2025-06-18")
    );

    assert!(
        call_tool(&client, object! { "timeout" => 20 })
            .await
            .unwrap_err()
            .is(Kind::Timeout)
    );
    client.session.close().await;
    let expected = [
        "server/discover",
        "initialize",
        "notifications/initialized",
        "tools/call",
        "notifications/cancelled",
    ];
    assert_eq!(methods_sent(&transport), expected);
}

#[wasm_bindgen_test]
async fn answers_an_input_round_with_the_roots() {
    let transport = scripted(|method, params| match method {
        "server/discover" => Some(DISCOVERED),
        _ if params.get("requestState").is("asked") => {
            Some(r#"{"result":{"content":[],"done":true}}"#)
        }
        _ => Some(
            r#"{"result":{"resultType":"input_required","requestState":"asked","inputRequests":{"where":{"method":"roots/list"}}}}"#,
        ),
    });
    let client = Client::connect(
        transport.clone(),
        json(r#"{"roots":[{"uri":"file:///notes"}]}"#),
    )
    .await
    .unwrap();
    assert!(
        call_tool(&client, JsValue::UNDEFINED)
            .await
            .unwrap()
            .get("done")
            .is_true()
    );
    let answers = transport
        .get("sent")
        .at(2)
        .get("params")
        .get("inputResponses");
    assert_eq!(
        js::stringify(&answers).unwrap(),
        r#"{"where":{"roots":[{"uri":"file:///notes"}]}}"#
    );
}

#[wasm_bindgen_test]
async fn checks_structured_content_without_a_listing_by_the_app() {
    let transport = scripted(|method, _| match method {
        "server/discover" => Some(DISCOVERED),
        "tools/list" => Some(
            r#"{"result":{"tools":[{"name":"add","inputSchema":{},"outputSchema":{"type":"number"}}]}}"#,
        ),
        _ => Some(r#"{"result":{"content":[],"structuredContent":"three"}}"#),
    });
    let client = Client::connect(transport, JsValue::UNDEFINED)
        .await
        .unwrap();
    let error = call_tool(&client, JsValue::UNDEFINED).await.unwrap_err();
    assert!(error.is(Kind::Validation));
    assert!(
        error
            .0
            .get("data")
            .get("result")
            .get("structuredContent")
            .is("three")
    );
}

#[wasm_bindgen_test]
fn an_oversized_line_names_its_call_and_spares_the_next() {
    let text = format!(
        "{{\"result\":\"{}\",\"id\":7}}\nnext\n",
        "x".repeat(100_000)
    );
    let (mut framer, mut frames) = (Framer::new(1000.0, true), Vec::new());
    for chunk in text.as_bytes().chunks(700) {
        framer.push(&mut Lines, &Uint8Array::from(chunk), &mut |frame| {
            frames.push(frame)
        });
    }
    let [Err(error), Ok((_, next))] = frames.as_slice() else {
        panic!("{frames:?}")
    };
    assert_eq!(error.0.get("data").get("requestId"), 7);
    assert_eq!(next, "next");
}

#[wasm_bindgen_test]
async fn a_paused_deadline_ends_only_at_its_total() {
    let deadline = Deadline::new(5.0);
    let paused = deadline.paused();
    assert!(!deadline.expiry(5.0, 40.0).await);
    drop(paused);
    assert!(deadline.expiry(5.0, f64::INFINITY).await);
}

#[wasm_bindgen_test]
fn a_table_keeps_its_order_through_removals() {
    let table = Table::new();
    let ids: Vec<u32> = (0..100).map(|value| table.insert(value)).collect();
    for id in ids.iter().filter(|id| *id % 10 != 0) {
        assert!(table.remove(*id));
    }
    assert_eq!(
        table.values().collect::<Vec<i32>>(),
        (9..100).step_by(10).collect::<Vec<_>>()
    );
    assert_eq!(
        (table.get(ids[0]), table.get(ids[9]), table.len()),
        (None, Some(9), 10)
    );
}
