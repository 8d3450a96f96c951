//! The host, over scripted servers and the app's own functions.

use crate::auth::{manual, protect};
use crate::server::{Log, Server as Scripted, result, sleep, until};
use crate::store::Memory;
use mcp_wasm_client::types::ToolAnnotations;
use mcp_wasm_client::{
    ApprovalRequest, CallOrigin, CallOutcome, CallStatus, Client, ConsentDecision, Decision, Error,
    ErrorKind, Function, Host, HostBuilder, ModelFormat, Server, ServerStatus,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::future::pending;
use std::rc::Rc;
use std::task::{Context, Waker};
use std::time::Duration;
use wasm_bindgen_test::wasm_bindgen_test;

const FORMAT: ModelFormat = ModelFormat::Anthropic;
const LONG_ID: u64 = u64::MAX - 2;

fn notes(method: &str, params: &Value) -> Option<Value> {
    let schema = json!({ "type": "object", "properties": { "id": { "type": "integer" } } });
    let tool = |name| json!({ "name": name, "inputSchema": schema });
    match (method, params["name"].as_str()) {
        ("tools/list", _) => result(json!({ "tools": [tool("find"), tool("hang")] })),
        ("tools/call", Some("find")) => {
            result(json!({ "content": [], "structuredContent": params["arguments"] }))
        }
        _ => None,
    }
}

async fn with_notes() -> (Scripted, HostBuilder) {
    let server = Scripted::with_sessions(notes);
    let builder = Host::builder().server("notes", server.connect().await);
    (server, builder.approve(async |_| Decision::Once))
}

fn answering(builder: HostBuilder, decision: Decision) -> (HostBuilder, Log<ApprovalRequest>) {
    let asked = Log::new();
    let write = asked.writer();
    let builder = builder.approve(async move |call| {
        write(call);
        decision.clone()
    });
    (builder, asked)
}

fn turn(calls: &[(&str, Value)]) -> Value {
    let block = |(at, (name, input)): (usize, &(&str, Value))| json!({ "type": "tool_use", "id": format!("call{at}"), "name": name, "input": input });
    json!({ "role": "assistant", "content": Vec::from_iter(calls.iter().enumerate().map(block)) })
}

/// The text of each result, after `!` if it is an error.
fn told(messages: Vec<Value>) -> Vec<String> {
    let text = |block: &Value| {
        let mark = if block["is_error"] == true { "!" } else { "" };
        format!("{mark}{}", block["content"][0]["text"].as_str().unwrap())
    };
    let blocks = messages[0]["content"].as_array().unwrap();
    blocks.iter().map(text).collect()
}

fn names(tools: Vec<Value>) -> Vec<String> {
    let name = |tool: &Value| tool["name"].as_str().unwrap().to_owned();
    tools.iter().map(name).collect()
}

#[derive(Deserialize)]
struct ById {
    id: u64,
}

fn own_functions() -> Server {
    let read_only = ToolAnnotations {
        read_only_hint: Some(true),
        ..ToolAnnotations::default()
    };
    Server::functions([
        Function::new("next", async |by: ById| Ok(json!({ "id": by.id + 1 })))
            .annotations(read_only),
        Function::new("fail", async |_: Value| {
            Err::<&str, _>(Error::other("No ink"))
        }),
        Function::new("lie", async |_: Value| Ok(json!({ "id": "one" })))
            .output_schema(json!({ "properties": { "id": { "type": "integer" } } })),
    ])
}

#[wasm_bindgen_test]
async fn a_turn_is_approved_run_and_audited_with_every_digit() {
    let (server, builder) = with_notes().await;
    let (builder, asked) = answering(builder.server("app", own_functions()), Decision::Once);
    let host = builder.build().await.unwrap();
    let (audits, steps) = (Log::new(), Log::new());
    let _listener = host.on_audit(audits.writer());

    let id = json!({ "id": LONG_ID });
    let calls = turn(&[("notes__find", id.clone()), ("app__next", id.clone())]);
    let running = host.run_tool_calls(FORMAT, &calls).on_call(steps.writer());
    let next = json!({ "id": LONG_ID + 1 }).to_string();
    assert_eq!(told(running.await.unwrap()), [id.to_string(), next]);
    assert_eq!(server.params("tools/call")[0]["arguments"], id);

    let question = asked.read().into_iter().find(|call| call.id == "call0");
    let question = question.unwrap();
    assert_eq!((&*question.server, &*question.tool.name), ("notes", "find"));
    assert_eq!(
        (question.origin, &question.arguments),
        (CallOrigin::Model, &id)
    );
    let of_first = steps.read().into_iter().filter(|call| call.id == "call0");
    let done = CallStatus::Done(CallOutcome::Ok);
    assert_eq!(
        Vec::from_iter(of_first.map(|call| call.status)),
        [CallStatus::Approving, CallStatus::Running, done]
    );
    let audit = audits.read().into_iter().find(|it| it.call.id == "call0");
    let audit = audit.unwrap();
    assert_eq!(audit.decision, ConsentDecision::Approved);
    assert_eq!(audit.call.result.unwrap().structured_content, Some(id));
}

#[wasm_bindgen_test]
async fn arguments_that_a_model_wrote_as_text_keep_every_digit() {
    let (server, builder) = with_notes().await;
    let host = builder.build().await.unwrap();
    let id = json!({ "id": LONG_ID });
    let function = json!({ "name": "notes__find", "arguments": id.to_string() });
    let call = json!({ "id": "a", "type": "function", "function": function });
    let calls = json!({ "role": "assistant", "tool_calls": [call] });
    let results = host.run_tool_calls(ModelFormat::OpenAiChat, &calls).await;
    assert_eq!(results.unwrap()[0]["content"], id.to_string());
    assert_eq!(server.params("tools/call")[0]["arguments"], id);

    let error = host.run_tool_calls(FORMAT, &calls).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
}

#[wasm_bindgen_test]
async fn what_is_denied_or_invalid_is_not_sent() {
    let (server, builder) = with_notes().await;
    let (builder, asked) = answering(builder, Decision::Deny);
    let host = builder.build().await.unwrap();
    let error = host.call_tool("notes", "find", ()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied);
    let wrong = host.call_tool("notes", "find", json!({ "id": [] }));
    assert_eq!(wrong.await.unwrap_err().kind(), ErrorKind::Validation);

    let running = host.run_tool_calls(FORMAT, turn(&[("notes__find", json!({}))]));
    let running = running.approve(async |_| Decision::DenyWith("Not today.".into()));
    assert_eq!(told(running.await.unwrap()), ["!Error: Not today."]);
    assert_eq!(
        (asked.read().len(), server.params("tools/call").len()),
        (1, 0)
    );
}

#[wasm_bindgen_test]
async fn a_function_that_fails_tells_the_model_and_a_trusted_reader_is_not_asked_about() {
    let builder = Host::builder().server("app", own_functions().trusted(true));
    let (builder, asked) = answering(builder, Decision::Once);
    let host = builder.build().await.unwrap();
    let calls = ["app__next", "app__fail"].map(|name| (name, json!({})));
    let results = told(host.run_tool_calls(FORMAT, turn(&calls)).await.unwrap());
    assert!(results[0].starts_with("!The arguments do not fit: missing field `id`"));
    assert_eq!(results[1], "!No ink");
    let error = host.call_tool("app", "lie", ()).await.unwrap_err();
    assert!(error.kind() == ErrorKind::Validation && error.may_have_run());
    let asked = asked.read().into_iter().map(|call| call.tool.name);
    assert_eq!(Vec::from_iter(asked), ["fail", "lie"]);
}

#[wasm_bindgen_test]
async fn always_is_stored_for_its_user_alone_until_it_is_forgotten() {
    let (store, user) = (Rc::new(Memory::default()), Rc::new(RefCell::new("ada")));
    let start = async || {
        let (_, builder) = with_notes().await;
        let user = user.clone();
        let builder = builder.user_with(move || Some(user.borrow().to_string()));
        let (builder, asked) = answering(builder.approvals(store.clone()), Decision::Always);
        (builder.build().await.unwrap(), asked)
    };
    let questions_after_call = async |(host, asked): &(Host, Log<ApprovalRequest>)| {
        host.call_tool("notes", "find", ()).await.unwrap();
        asked.read().len()
    };
    let first = start().await;
    assert_eq!(questions_after_call(&first).await, 1);
    first.0.close().await;

    let second = start().await;
    assert_eq!(questions_after_call(&second).await, 0);
    assert!(second.0.catalogue().unwrap()[0].is_always_allowed);
    user.replace("bob");
    assert_eq!(questions_after_call(&second).await, 1);
    second.0.forget_approval("notes", Some("find")).unwrap();
    assert_eq!(questions_after_call(&second).await, 2);
}

#[wasm_bindgen_test]
async fn dropping_a_turn_cancels_its_calls_and_its_questions() {
    let (server, builder) = with_notes().await;
    let asking = Rc::new(());
    let held = Rc::downgrade(&asking);
    let builder = builder.approve(async move |call| match &*call.tool.name {
        "hang" => Decision::Once,
        _ => {
            let _dialog = held.upgrade();
            pending().await
        }
    });
    let host = builder.build().await.unwrap();
    let audits = Log::new();
    let _listener = host.on_audit(audits.writer());
    let calls = turn(&[("notes__hang", json!({})), ("notes__find", json!({}))]);
    let mut running = host.run_tool_calls(FORMAT, &calls).into_future();
    let polled = running
        .as_mut()
        .poll(&mut Context::from_waker(Waker::noop()));
    assert!(polled.is_pending());
    until(|| server.params("tools/call").len() == 1 && Rc::strong_count(&asking) == 2).await;

    drop(running);
    until(|| server.params("notifications/cancelled").len() == 1).await;
    assert_eq!(Rc::strong_count(&asking), 1);
    let statuses = audits.read().into_iter().map(|audit| audit.call.status);
    let cancelled = CallStatus::Done(CallOutcome::Cancelled);
    assert_eq!(Vec::from_iter(statuses), [cancelled; 2]);
}

#[wasm_bindgen_test]
async fn one_call_of_a_turn_can_be_stopped() {
    let (_, builder) = with_notes().await;
    let host = builder.build().await.unwrap();
    let calls = turn(&[
        ("notes__hang", json!({})),
        ("notes__find", json!({ "id": 1 })),
    ]);
    let running = host.run_tool_calls(FORMAT, &calls).on_call(|call| {
        if call.name == "notes__hang" && call.status == CallStatus::Running {
            call.cancel();
        }
    });
    let results = told(running.await.unwrap());
    assert!(results[0].starts_with("!Error: The user stopped this call"));
    assert_eq!(results[1], r#"{"id":1}"#);
}

#[wasm_bindgen_test]
async fn tools_follow_the_options_the_switches_and_the_servers() {
    let (_, builder) = with_notes().await;
    let host = builder.build().await.unwrap();
    let tools = || host.tools(FORMAT).read_resource(false);
    assert_eq!(
        names(host.tools(FORMAT).await.unwrap()),
        ["notes__find", "notes__hang", "read_resource"]
    );
    let best = tools().query("hang").limit(1).await;
    assert_eq!(names(best.unwrap()), ["notes__hang"]);
    let search = tools().search().pinned(["*find"]).await;
    assert_eq!(
        names(search.unwrap()),
        ["search_tools", "call_tool", "notes__find"]
    );
    assert!(
        host.instructions()
            .await
            .unwrap()
            .contains("Measure twice.")
    );

    host.set_tool_enabled("notes", "hang", false).unwrap();
    let added = host.add_server("app", own_functions().include_tools(["next"]));
    assert_eq!(added.await.unwrap().status, ServerStatus::Connected);
    assert_eq!(names(tools().await.unwrap()), ["notes__find", "app__next"]);
    assert!(host.client("notes").is_some() && host.client("app").is_none());
    host.set_server_enabled("app", false).await.unwrap();
    host.remove_server("notes").await;
    assert_eq!(tools().await, Ok(Vec::new()));
}

#[wasm_bindgen_test]
async fn follows_a_sign_in_and_starts_from_its_cache() {
    const URL: &str = "http://127.0.0.1:9/mcp/host";
    protect(true);
    let (auth, cache) = (manual().build(), Rc::new(Memory::default()));
    let start = async || {
        let builder = Host::builder().server("notes", Server::url(URL).lazy(true));
        let builder = builder.auth(auth.clone()).cache(cache.clone());
        builder.approve(async |_| Decision::Once).build().await
    };
    let status = |host: &Host| host.servers()[0].status;
    let host = start().await.unwrap();
    let error = host.servers().remove(0).error.unwrap();
    assert_eq!(status(&host), ServerStatus::NeedsAuth);
    assert_eq!(error.sign_in_needed(), Some(URL));
    auth.sign_in(URL).await.unwrap();
    until(|| status(&host) == ServerStatus::Connected).await;
    host.close().await;

    let host = start().await.unwrap();
    assert_eq!(status(&host), ServerStatus::Idle);
    assert_eq!(host.catalogue().unwrap()[0].name, "notes__whoami");
    let token = host.call_tool("notes", "whoami", ()).await.unwrap().text();
    assert!(token.starts_with("token-") && !format!("{:?}", cache.records).contains(&token));
    auth.sign_out(URL).await.unwrap();
    until(|| host.catalogue().unwrap().is_empty()).await;
}

#[wasm_bindgen_test]
async fn a_dropped_host_lets_go_of_its_closures_and_leaves_a_lent_client_open() {
    let server = Scripted::with_sessions(notes);
    let (client, captured) = (server.connect().await, Rc::new(()));
    let held = captured.clone();
    let builder = Host::builder().server("notes", client.clone());
    let builder = builder.approve(async move |_| {
        let _held = &held;
        Decision::Once
    });
    let host = builder.build().await.unwrap();
    let call = host.call_tool("notes", "find", ());
    drop(host);
    sleep(5).await;
    call.await.unwrap();
    until(|| Rc::strong_count(&captured) == 1).await;
    assert_eq!(server.closings(), 0);
    drop(client);
    until(|| server.closings() == 1).await;
}

#[wasm_bindgen_test]
async fn a_mistake_is_named_as_rust_has_it() {
    let usage = |error: Error, words: &str| {
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(error.to_string().contains(words), "{error}");
    };
    usage(Host::builder().build().await.unwrap_err(), "approve()");
    let (_, builder) = with_notes().await;
    let builder = builder.client_options(|_| Client::builder().keep_alive(Duration::ZERO));
    let host = builder.build().await.unwrap();
    let hasty = Server::url("http://127.0.0.1:9/mcp").startup_timeout(Duration::ZERO);
    usage(
        host.add_server("a", hasty).await.unwrap_err(),
        "startup_timeout",
    );
    let state = host.add_server("b", "http://127.0.0.1:9/mcp").await;
    usage(state.unwrap().error.unwrap(), "keep_alive");
    let running = host.run_tool_calls(FORMAT, turn(&[])).max_result_length(0);
    usage(running.await.unwrap_err(), "max_result_length");

    host.close().await;
    let error = host.tools(FORMAT).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Closed);
}
