use crate::server::{Log, Server, result, sleep, until};
use mcp_wasm_client::types::{FormAnswer, Object, Root, SamplingResult, UrlAnswer};
use mcp_wasm_client::{Client, Error, ErrorKind};
use serde_json::{Value, json};
use std::rc::Rc;
use std::time::Duration;
use wasm_bindgen_test::wasm_bindgen_test;

fn sampling(text: &str) -> Value {
    let content = json!({ "type": "text", "text": text });
    json!({ "messages": [{ "role": "user", "content": content }], "maxTokens": 9 })
}

fn form(message: &str) -> Value {
    let fields =
        json!({ "age": { "type": "integer" }, "tea": { "type": "boolean", "default": true } });
    json!({ "message": message, "requestedSchema": { "type": "object", "properties": fields } })
}

/// Its tools ask for a form and the roots, and give the answers.
fn asks_first(method: &str, params: &Value) -> Option<Value> {
    let requests = json!({
        "who": { "method": "elicitation/create", "params": form("Who?") },
        "where": { "method": "roots/list" },
    });
    match params.get("inputResponses") {
        _ if method != "tools/call" => None,
        Some(answers) => result(json!({ "content": [], "structuredContent": answers })),
        None => result(json!({ "resultType": "input_required", "inputRequests": requests })),
    }
}

#[wasm_bindgen_test]
async fn answers_an_input_round_with_a_form_and_the_latest_roots() {
    let builder = Client::builder()
        .roots([])
        .on_elicit_form(async |_| FormAnswer::accept(json!({ "age": 3_u64 })));
    let client = Server::stateless(asks_first).connect_as(builder).await;
    client
        .set_roots(&[Root::new("file:///notes")])
        .await
        .unwrap();
    let answers = client.call_tool("t", ()).await.unwrap().structured_content;
    let expected = json!({
        "who": { "action": "accept", "content": { "age": 3, "tea": true } },
        "where": { "roots": [{ "uri": "file:///notes" }] },
    });
    assert_eq!(answers, Some(expected));
}

#[wasm_bindgen_test]
async fn a_slow_user_is_no_timeout_but_counts_towards_the_total() {
    let slow = Client::builder().roots([]).on_elicit_form(async |_| {
        sleep(300).await;
        Ok(FormAnswer::Decline)
    });
    let client = Server::stateless(asks_first).connect_as(slow).await;
    let call = client
        .call_tool("t", ())
        .timeout(Duration::from_millis(100));
    assert_eq!(
        call.await.unwrap().structured::<Value>().unwrap()["who"]["action"],
        "decline"
    );

    let held = Rc::new(());
    let unanswered = Rc::downgrade(&held);
    let absent = Client::builder()
        .roots([])
        .limits(|limits| limits.total_time = std::time::Duration::from_millis(300))
        .on_elicit_form(async move |_| {
            let _held = unanswered.upgrade();
            std::future::pending().await
        });
    let client = Server::stateless(asks_first).connect_as(absent).await;
    assert_eq!(
        client.call_tool("t", ()).await.unwrap_err().kind(),
        ErrorKind::Limit
    );
    until(|| Rc::strong_count(&held) == 1).await;
}

#[wasm_bindgen_test]
async fn a_refusal_in_an_input_round_fails_the_call() {
    let builder = Client::builder()
        .roots([])
        .on_elicit_form(|_| async { Err(Error::denied("Not now")) });
    let client = Server::stateless(asks_first).connect_as(builder).await;
    let error = client.call_tool("t", ()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied);
    // The server has had the first round.
    assert!(error.to_string().starts_with("Not now.") && error.may_have_run());
}

#[wasm_bindgen_test]
async fn samples_refuses_and_keeps_its_failures_to_itself() {
    let builder =
        Client::builder().on_sampling(async |request| match &*request.messages[0].text() {
            "refuse" => Err(Error::denied("The secret reason")),
            "fail" => Err(Error::other("The secret key")),
            text => Ok(SamplingResult::text(
                "echo",
                format!("{text} {:?}", request.max_tokens),
            )),
        });
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect_as(builder).await;
    let warnings = Log::new();
    let _listener = client.on_warning(warnings.writer());
    let ask = |params| server.ask("sampling/createMessage", params);

    let content = json!({ "type": "text", "text": "Hi Some(9)" });
    let expected = json!({ "model": "echo", "role": "assistant", "content": content });
    assert_eq!(ask(sampling("Hi")).await["result"], expected);
    for (params, code) in [
        (sampling("refuse"), -1),
        (sampling("fail"), -32603),
        (json!({ "messages": [5] }), -32602),
    ] {
        let response = ask(params).await;
        assert_eq!(response["error"]["code"], code);
        assert!(!response.to_string().contains("secret"));
    }
    let kinds: Vec<_> = warnings.read().iter().map(Error::kind).collect();
    assert_eq!(kinds, [ErrorKind::Usage, ErrorKind::Protocol]);
}

#[wasm_bindgen_test]
async fn only_a_safe_link_is_shown_and_its_completion_is_heard() {
    let shown = Log::new();
    let show = shown.writer();
    let builder = Client::builder().on_elicit_url(async move |link| {
        show((link.host, link.punycode));
        Ok(UrlAnswer::Accept)
    });
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect_as(builder).await;
    let completed = Log::new();
    let _listener = client.on_elicitation_complete(completed.writer());
    let offer = |url| {
        let params = json!({ "mode": "url", "message": "Pay", "url": url, "elicitationId": "e" });
        server.ask("elicitation/create", params)
    };
    assert_eq!(offer("javascript:0").await["error"]["code"], -32602);
    assert_eq!(
        offer("https://ä.example/").await["result"],
        json!({ "action": "accept" })
    );
    assert_eq!(shown.read(), [("xn--4ca.example".to_owned(), true)]);
    server.notify(
        "notifications/elicitation/complete",
        json!({ "elicitationId": "e" }),
    );
    assert_eq!(completed.read(), ["e"]);
}

#[wasm_bindgen_test]
async fn declares_only_what_was_given_and_answers_an_extension() {
    let builder = Client::builder()
        .on_elicit_form(async |_| Ok(FormAnswer::Cancel))
        .extension("acme/echo", Object::new())
        .on_request("acme/echo", async |params: Value| Ok(params));
    let server = Server::with_sessions(|_, _| None);
    let _client = server.connect_as(builder).await;
    let declared = &server.params("initialize")[0]["capabilities"];
    assert_eq!(declared["elicitation"], json!({ "form": {} }));
    assert_eq!(declared["extensions"]["acme/echo"], json!({}));
    assert_eq!(
        (declared.get("sampling"), declared.get("roots")),
        (None, None)
    );
    assert_eq!(
        server.ask("acme/echo", json!({ "a": 1 })).await["result"],
        json!({ "a": 1 })
    );
}
