//! An app that also renders on a server compiles the API natively, where there is no JS to call.
#![cfg(not(target_family = "wasm"))]

use mcp_wasm_client::types::{FormAnswer, Root};
use mcp_wasm_client::{
    Client, Decision, Error, ErrorKind, Function, Host, Listener, ModelFormat, OAuth, Server,
};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

#[test]
fn connecting_fails_instead_of_panicking() {
    let connecting = Client::builder()
        .header("x-key", "1")
        .roots([Root::new("file:///notes")])
        .on_elicit_form(async |_| Ok(FormAnswer::Cancel))
        .connect("http://127.0.0.1/mcp");
    let polled = pin!(connecting).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(Err(error)) = polled else {
        panic!("{polled:?}")
    };
    assert_eq!(error.kind(), ErrorKind::Unsupported);
}

#[test]
fn sign_in_can_be_set_up_and_dropped_on_another_thread() {
    let auth = OAuth::builder("/callback").client_name("Notes").build();
    let listener = auth.on_change(|_| ());
    let signing_in = auth.sign_in("http://127.0.0.1/mcp");
    let polled = std::thread::spawn(move || {
        drop((auth, listener));
        pin!(signing_in).poll(&mut Context::from_waker(Waker::noop()))
    });
    let kind = polled.join().unwrap().map_err(|error| error.kind());
    assert_eq!(kind, Poll::Ready(Err(ErrorKind::Unsupported)));
}

#[test]
fn building_a_host_fails_instead_of_panicking() {
    let greet = Function::new("greet", async |(): ()| Ok("Hello"));
    let building = Host::builder()
        .server("notes", "http://127.0.0.1/mcp")
        .server("app", Server::functions([greet]))
        .auth(OAuth::builder("/callback").build())
        .approve(async |_call| Decision::Once)
        .build();
    let polled = pin!(building).poll(&mut Context::from_waker(Waker::noop()));
    let kind = polled.map_err(|error| error.kind());
    assert_eq!(kind, Poll::Ready(Err(ErrorKind::Unsupported)));
}

/// The bounds are Leptos's, for what a view or an action holds, and Yew's, for a property.
#[allow(dead_code, reason = "compiling it is the test")]
fn frameworks_can_hold(client: Client, host: Host, listener: Listener) {
    fn shared(_: impl Send + Sync + 'static) {}
    fn property(_: impl Clone + PartialEq) {}
    fn action(_: impl Future + Send + 'static) {}
    shared((client.clone(), listener));
    property(client.clone());
    action(client.list_tools());
    action(async move {
        _ = client.set_roots(&[]).await;
        client.close().await;
    });
    shared(host.clone());
    property(host.clone());
    action(async move {
        _ = host.add_server("notes", "https://example.com/mcp").await;
        _ = host.tools(ModelFormat::Gemini).limit(5).await;
        _ = host.run_tool_calls(ModelFormat::Gemini, ()).await;
        _ = host.call_tool("notes", "find", ()).await;
        _ = host.instructions().await;
        _ = host.prompts().await;
        _ = host.reconnect("notes").await;
        host.remove_server("notes").await;
        host.settled().await;
        host.close().await;
    });
}

#[test]
fn an_error_can_cross_threads() {
    let error: Box<dyn std::error::Error + Send + Sync> = Error::denied("Not now").into();
    let text = std::thread::spawn(move || error.to_string()).join();
    assert_eq!(text.unwrap(), "Not now");
}
