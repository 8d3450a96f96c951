use crate::server::{Log, Server, result, until};
use mcp_wasm_client::types::{CompletionRequest, Content, Role};
use mcp_wasm_client::{Client, ErrorKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::task::Poll;
use std::time::Duration;
use wasm_bindgen_futures::spawn_local;
use wasm_bindgen_test::wasm_bindgen_test;

/// Every tool gives the `result` in its arguments.
fn mirror(method: &str, params: &Value) -> Option<Value> {
    (method == "tools/call").then(|| json!({ "result": params["arguments"]["result"] }))
}

#[wasm_bindgen_test]
async fn lists_every_page_and_keeps_new_fields() {
    let server = Server::stateless(|_, params| match params["cursor"].as_str() {
        None => result(json!({ "tools": [{ "name": "a", "inputSchema": {} }], "nextCursor": "2" })),
        Some(_) => result(json!({ "tools": [{ "name": "b", "inputSchema": {}, "price": 3 }] })),
    });
    let tools = server.connect().await.list_tools().await.unwrap();
    let names: Vec<&str> = tools.iter().map(|tool| tool.name.as_str()).collect();
    assert_eq!(names, ["a", "b"]);
    assert_eq!(tools[1].extra["price"], 3);
}

#[wasm_bindgen_test]
async fn reads_resources_and_prompts() {
    let server = Server::stateless(|method, params| {
        let said = json!({ "type": "text", "text": params["arguments"]["thing"] });
        result(match method {
            "resources/list" => json!({ "resources": [{ "uri": "a://b", "size": 12 }] }),
            "resources/templates/list" => {
                json!({ "resourceTemplates": [{ "uriTemplate": "a://{x}" }] })
            }
            "resources/read" => json!({ "contents": [{ "uri": params["uri"], "text": "Hi" }] }),
            "prompts/list" => {
                json!({ "prompts": [{ "name": "paint", "arguments": [{ "name": "thing" }] }] })
            }
            "prompts/get" => json!({ "messages": [{ "role": "user", "content": said }] }),
            _ => json!({ "completion": { "values": ["door"], "hasMore": true } }),
        })
    });
    let client = server.connect().await;
    assert_eq!(client.list_resources().await.unwrap()[0].size, Some(12));
    let templates = client.list_resource_templates().await.unwrap();
    assert_eq!(templates[0].uri_template, "a://{x}");
    let contents = &client.read_resource("a://b").await.unwrap().contents[0];
    assert_eq!(
        (&*contents.uri, contents.text.as_deref()),
        ("a://b", Some("Hi"))
    );

    assert_eq!(
        client.list_prompts().await.unwrap()[0].arguments[0].name,
        "thing"
    );
    let prompt = client.get_prompt("paint", HashMap::from([("thing", "door")]));
    let message = &prompt.await.unwrap().messages[0];
    assert_eq!(
        (&message.role, message.content.as_text()),
        (&Role::User, Some("door"))
    );

    let typed = CompletionRequest::prompt("paint", "thing", "d").given("colour", "red");
    let completion = client.complete(typed).await.unwrap();
    assert_eq!(
        (completion.values, completion.has_more),
        (vec!["door".to_owned()], true)
    );
    let sent = &server.params("completion/complete")[0];
    assert_eq!(
        sent["ref"],
        json!({ "type": "ref/prompt", "name": "paint" })
    );
    assert_eq!(sent["context"], json!({ "arguments": { "colour": "red" } }));
}

#[wasm_bindgen_test]
async fn arguments_arrive_as_serde_json_writes_them() {
    #[derive(Serialize)]
    struct Arguments {
        id: u64,
        debt: i128,
        ratio: f32,
        huge: f64,
        none: Option<u8>,
        by_number: BTreeMap<u8, u64>,
        by_name: HashMap<&'static str, &'static str>,
    }
    let arguments = Arguments {
        id: (1 << 53) + 1,
        debt: i128::MIN,
        ratio: 0.1,
        huge: 1e300,
        none: None,
        by_number: BTreeMap::from([(1, u64::MAX)]),
        by_name: HashMap::from([("__proto__", "9007199254740993")]),
    };
    let server = Server::stateless(|_, _| result(json!({ "content": [] })));
    let client = server.connect().await;
    client.call_tool("save", &arguments).await.unwrap();
    let expected = serde_json::to_string(&arguments).unwrap();
    assert!(
        server.last_text().contains(&expected),
        "{}",
        server.last_text()
    );
}

#[wasm_bindgen_test]
async fn arguments_that_are_no_object_are_not_sent() {
    let server = Server::stateless(mirror);
    let client = server.connect().await;
    let unwritable = client.call_tool("t", BTreeMap::from([((1, 2), 3)]));
    for call in [client.call_tool("t", [1, 2]), unwritable] {
        assert_eq!(call.await.unwrap_err().kind(), ErrorKind::Usage);
    }
    assert_eq!(server.methods(), ["server/discover"]);
}

#[wasm_bindgen_test]
async fn a_result_reads_as_the_apps_type_and_keeps_new_content() {
    #[derive(Deserialize)]
    struct Weather {
        degrees: i8,
        by_hour: BTreeMap<u8, f32>,
    }
    let hologram = json!({ "type": "hologram", "frames": 3 });
    let structured = json!({ "degrees": -4, "by_hour": { "7": 2 } });
    let sent = json!({ "content": [hologram], "structuredContent": structured, "cost": 0.5 });
    let client = Server::stateless(mirror).connect().await;
    let result = client
        .call_tool("t", json!({ "result": sent }))
        .await
        .unwrap();
    let weather: Weather = result.structured().unwrap();
    assert_eq!((weather.degrees, weather.by_hour[&7]), (-4, 2.0));
    assert_eq!(result.content, [Content::Other(hologram)]);
    assert_eq!(result.extra["cost"], 0.5);
}

#[wasm_bindgen_test]
async fn numbers_and_backslashes_in_a_result_are_exact() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Row {
        id: u64,
        debt: i64,
        ratio: f64,
        path: String,
    }
    let row = Row {
        id: 1_234_567_890_123_456_789,
        debt: i64::MIN + 1,
        ratio: 0.1 + 0.2,
        path: r"c:\udder\\ud83d".to_owned(),
    };
    let client = Server::stateless(mirror).connect().await;
    let sent = json!({ "result": { "content": [], "structuredContent": row } });
    let whole = client.call_tool("t", &sent).await.unwrap();
    assert_eq!(whole.structured(), Ok(row.clone()));
    assert_eq!(client.call_tool("t", &sent).structured().await, Ok(row));
}

#[wasm_bindgen_test]
async fn structured_content_alone_says_why_it_cannot_be_had() {
    let client = Server::stateless(mirror).connect().await;
    let failed =
        json!({ "isError": true, "content": [Content::text("No disk")], "structuredContent": 3 });
    for (result, words) in [
        (failed, "No disk"),
        (json!({ "content": [] }), "no structured content"),
        (
            json!({ "content": [], "structuredContent": 300 }),
            "does not fit",
        ),
    ] {
        let call = client.call_tool("t", json!({ "result": result }));
        let error = call.structured::<u8>().await.unwrap_err();
        assert_eq!(
            (error.kind(), error.tool()),
            (ErrorKind::Validation, Some("t"))
        );
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[wasm_bindgen_test]
async fn the_deepest_result_and_half_a_character_can_be_read() {
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect().await;
    let answering = server.clone();
    spawn_local(async move {
        until(|| answering.params("tools/call").len() == 1).await;
        let id = serde_json::from_str::<Value>(&answering.last_text()).unwrap()["id"].take();
        let deep = r#"{"a":"#.repeat(505) + "1" + &"}".repeat(505);
        let blocks = format!(r#"[{{"type":"text","text":"\ud83d","deep":{deep}}},{deep}]"#);
        let reply = format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{{"content":{blocks}}}}}"#);
        answering.inbox().deliver(&reply);
    });
    assert_eq!(client.call_tool("t", ()).await.unwrap().text(), "\u{fffd}");
}

#[wasm_bindgen_test]
async fn an_error_says_what_failed_and_where() {
    let server = Server::stateless(|_, params| match params["name"].as_str()? {
        "fail" => Some(json!({ "error": { "code": -32050, "message": "No", "data": [1] } })),
        _ => result(json!({ "isError": "maybe" })),
    });
    let client = server.connect().await;
    let error = client.call_tool("fail", ()).await.unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::Rpc, Some(-32050)));
    assert_eq!(error.data(), Some(&json!([1])));
    let misfit = client.call_tool("odd", ()).await.unwrap_err();
    assert_eq!(misfit.kind(), ErrorKind::Protocol);
    for (error, tool) in [(error, "fail"), (misfit, "odd")] {
        let site = [error.method(), error.tool(), error.server()];
        assert_eq!(site, ["tools/call", tool, "scripted"].map(Some));
    }
}

#[wasm_bindgen_test]
async fn checks_structured_content_without_a_listing_by_the_app() {
    let server = Server::stateless(|method, _| {
        let tool =
            json!({ "name": "add", "inputSchema": {}, "outputSchema": { "type": "number" } });
        match method {
            "tools/list" => result(json!({ "tools": [tool] })),
            _ => result(json!({ "content": [], "structuredContent": "three" })),
        }
    });
    let error = server
        .connect()
        .await
        .call_tool("add", ())
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Validation);
    assert_eq!(
        error.data().unwrap()["result"]["structuredContent"],
        "three"
    );
}

#[wasm_bindgen_test]
async fn an_oversized_result_fails_its_call_and_spares_the_next() {
    let limited = Client::builder().limits(|limits| limits.message_bytes = 1000);
    let client = Server::stateless(mirror).connect_as(limited).await;
    let call = |length| {
        let content = [Content::text("x".repeat(length))];
        client.call_tool("t", json!({ "result": { "content": content } }))
    };
    let error = call(2000).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(
        error.to_string().contains("limits.message_bytes"),
        "{error}"
    );
    assert_eq!(call(2).await.unwrap().text(), "xx");
}

#[wasm_bindgen_test]
async fn a_silent_call_times_out_and_is_cancelled() {
    let server = Server::with_sessions(|_, _| None);
    let client = server.connect().await;
    let call = client.call_tool("t", ()).timeout(Duration::from_millis(20));
    assert_eq!(call.await.unwrap_err().kind(), ErrorKind::Timeout);
    client.close().await;
    assert_eq!(server.params("notifications/cancelled").len(), 1);
}

#[wasm_bindgen_test]
async fn dropping_a_call_cancels_it_before_the_client_closes() {
    let server = Server::with_sessions(|_, _| None);
    let mut call = Box::pin(server.connect().await.call_tool("t", ()));
    std::future::poll_fn(|context| {
        assert!(call.as_mut().poll(context).is_pending());
        match server.params("tools/call").len() {
            0 => Poll::Pending,
            _ => Poll::Ready(()),
        }
    })
    .await;
    assert_eq!(server.closings(), 0);
    drop(call);
    until(|| server.closings() == 1).await;
    assert_eq!(server.methods().last().unwrap(), "notifications/cancelled");
}

#[wasm_bindgen_test]
async fn hears_progress_until_the_client_is_closed() {
    let server = Server::stateless(|_, _| None);
    let client = server.connect().await;
    let heard = Log::new();
    let call = client.call_tool("t", ()).on_progress(heard.writer());
    let outcomes = Log::new();
    let settle = outcomes.writer();
    spawn_local(async move { settle(call.await.unwrap_err().kind()) });
    until(|| server.params("tools/call").len() == 1).await;

    let token = &server.params("tools/call")[0]["_meta"]["progressToken"];
    let report = json!({ "progressToken": token, "progress": 1, "total": 4 });
    server.notify("notifications/progress", report);
    until(|| heard.read().len() == 1).await;
    assert_eq!(
        (heard.read()[0].progress, heard.read()[0].total),
        (1.0, Some(4.0))
    );
    client.close().await;
    until(|| outcomes.read() == [ErrorKind::Closed]).await;
}

#[wasm_bindgen_test]
async fn follows_a_task_and_resumes_it() {
    let server = Server::stateless(|method, _| match method {
        "tools/call" => result(json!({
            "resultType": "task", "taskId": "7", "status": "working", "pollIntervalMs": 1,
        })),
        "tasks/get" => result(json!({
            "taskId": "7", "status": "completed", "result": { "content": [Content::text("Done")] },
        })),
        _ => None,
    });
    let client = server.connect().await;
    let tasks = Log::new();
    let call = client.call_tool("t", ()).on_task(tasks.writer());
    assert_eq!(call.await.unwrap().text(), "Done");
    let resumed = client.resume_task("t", &tasks.read()[0].task_id);
    assert_eq!(resumed.await.unwrap().text(), "Done");
    assert_eq!(server.params("tasks/get")[1]["taskId"], "7");
}

#[wasm_bindgen_test]
async fn sends_a_request_of_any_method() {
    let server =
        Server::stateless(|_, params| result(json!({ "twice": params["n"].as_u64()? * 2 })));
    let client = server.connect().await;
    let answer: Value = client
        .request("acme/double", json!({ "n": 4 }))
        .await
        .unwrap();
    assert_eq!(answer["twice"], 8);
}
