//! What goes to `fetch`, which is replaced here by one that shows each request to the client.

use mcp_wasm_client::{Client, Decision, Error, ErrorKind, Host, Server};
use serde_json::{Value, json};
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

const URL: &str = "http://127.0.0.1/scripted?key=secret";

#[wasm_bindgen(inline_js = r#"
const real = globalThis.fetch;
export function mirrorRequests() {
  globalThis.fetch = async (url, init) => {
    if (!`${url}`.includes("/scripted")) return real(url, init);
    const { id, method } = JSON.parse(init.body);
    if (method === "acme/teapot") return new Response("No coffee", { status: 418 });
    const { headers, credentials } = init;
    const result = { supportedVersions: ["2026-07-28"], capabilities: {}, headers, credentials };
    return Response.json({ jsonrpc: "2.0", id, result });
  };
}"#)]
extern "C" {
    #[wasm_bindgen(js_name = mirrorRequests)]
    fn mirror_requests();
}

#[wasm_bindgen_test]
async fn the_calls_headers_win_over_the_closures_and_those_over_fixed_ones() {
    mirror_requests();
    let requests = Cell::new(0);
    let builder = Client::builder()
        .cookies(true)
        .header("X-A", "fixed")
        .header("X-B", "fixed")
        .headers_with(async move || {
            requests.set(requests.get() + 1);
            Ok(["x-b", "x-c"].map(|name| (name, requests.get().to_string())))
        });
    let client = builder.connect(URL).await.unwrap();
    let call = client.request("acme/mirror", ()).header("X-C", "call");
    let sent: Value = call.await.unwrap();
    let headers = ["x-a", "x-b", "x-c"].map(|name| &sent["headers"][name]);
    assert_eq!(json!(headers), json!(["fixed", "2", "call"]));
    assert_eq!(sent["credentials"], "include");
}

#[wasm_bindgen_test]
async fn a_hosted_servers_own_headers_win_over_the_apps() {
    mirror_requests();
    let host = Host::builder()
        .server("mirror", Server::url(URL).header("x-b", "server"))
        .client_options(|_| Client::builder().header("X-A", "app").header("X-B", "app"))
        .approve(async |_| Decision::Once);
    let host = host.build().await.unwrap();
    host.settled().await;
    let client = host.client("mirror").unwrap();
    let sent: Value = client.request("acme/mirror", ()).await.unwrap();
    let headers = ["x-a", "x-b"].map(|name| &sent["headers"][name]);
    assert_eq!(json!(headers), json!(["app", "server"]));
}

#[wasm_bindgen_test]
async fn an_http_error_has_its_status_and_the_url_without_its_query() {
    mirror_requests();
    let client = Client::connect(URL).await.unwrap();
    let error = client
        .request::<Value>("acme/teapot", ())
        .await
        .unwrap_err();
    assert_eq!((error.kind(), error.status()), (ErrorKind::Http, Some(418)));
    assert_eq!(error.server(), Some("http://127.0.0.1/scripted"));
    assert!(!format!("{error:?} {client:?}").contains("secret"));
}

#[wasm_bindgen_test]
async fn a_failure_of_the_header_closure_reaches_the_caller() {
    mirror_requests();
    let builder = Client::builder().headers_with(async || {
        Err::<[(&str, &str); 0], _>(Error::new(ErrorKind::Auth, "Sign in first"))
    });
    let error = builder.connect(URL).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string()),
        (ErrorKind::Auth, "Sign in first".to_owned())
    );
}
