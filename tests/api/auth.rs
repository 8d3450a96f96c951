//! Sign-in against a scripted `fetch` and a popup whose user always agrees. The example app's test has real ones.

use crate::server::{Log, until};
use crate::store::Memory;
use mcp_wasm_client::{Client, ErrorKind, OAuth, OAuthBuilder, SignInMode, complete_sign_in};
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen(inline_js = r#"
const ORIGIN = "http://127.0.0.1:9";
const valid = new Set();
let issued = 0;
let isInstalled = false;
let popups = [];
let answers = true;

function authorizationServer({ pathname }, { body }) {
  if (pathname === "/register") return Response.json({ ...JSON.parse(body), client_id: "app" }, { status: 201 });
  if (pathname === "/token") {
    const token = `token-${++issued}`;
    valid.add(token);
    return Response.json({ access_token: token, token_type: "Bearer", refresh_token: `refresh-${issued}` });
  }
  const [, resource] = pathname.split("/.well-known/oauth-protected-resource");
  if (resource) return Response.json({ resource: ORIGIN + resource, authorization_servers: [ORIGIN] });
  return Response.json({
    issuer: ORIGIN,
    authorization_endpoint: `${ORIGIN}/authorize`,
    token_endpoint: `${ORIGIN}/token`,
    registration_endpoint: `${ORIGIN}/register`,
    code_challenge_methods_supported: ["S256"],
  });
}

function mcpServer({ headers, body }) {
  const token = headers.authorization?.split(" ")[1];
  if (!valid.has(token)) return new Response("", { status: 401, headers: { "www-authenticate": "Bearer" } });
  const tools = [{ name: "whoami", inputSchema: { type: "object" } }];
  const content = [{ type: "text", text: token }];
  const result = { supportedVersions: ["2026-07-28"], capabilities: { tools: {} }, tools, content, token };
  return Response.json({ jsonrpc: "2.0", id: JSON.parse(body).id, result });
}

function openPopup() {
  const popup = { closed: false, close: () => (popup.closed = true), visited: "" };
  popup.location = {
    get href() { return "about:blank"; },
    set href(page) {
      popup.visited = page;
      const state = new URL(page).searchParams.get("state");
      const url = `${location.origin}/callback?code=1&state=${state}`;
      if (answers) setTimeout(() => new BroadcastChannel("mcp-wasm-client").postMessage({ state, callback: url }), 10);
    },
  };
  popups.push(popup);
  return popup;
}

export function protect(userAnswers) {
  [popups, answers] = [[], userAnswers];
  if (isInstalled) return;
  isInstalled = true;
  const real = globalThis.fetch;
  globalThis.open = openPopup;
  globalThis.fetch = async (target, init) => {
    if (!`${target}`.startsWith(`${ORIGIN}/`)) return real(target, init);
    const url = new URL(target);
    return url.pathname.startsWith("/mcp") ? mcpServer(init) : authorizationServer(url, init);
  };
}
export const expire = () => valid.clear();
export const popupCount = () => popups.length;
export const visited = () => popups.at(-1).visited;
export const isPopupClosed = () => popups.at(-1).closed;
"#)]
extern "C" {
    pub fn protect(user_answers: bool);
    fn expire();
    #[wasm_bindgen(js_name = popupCount)]
    fn popup_count() -> u32;
    fn visited() -> String;
    #[wasm_bindgen(js_name = isPopupClosed)]
    fn is_popup_closed() -> bool;
}

pub fn manual() -> OAuthBuilder {
    OAuth::builder("/callback").mode(SignInMode::Manual)
}

async fn token_of(client: &Client) -> Value {
    let mut result: Value = client.request("acme/token", ()).await.unwrap();
    result["token"].take()
}

#[wasm_bindgen_test]
async fn a_refusal_signs_in_and_a_later_one_refreshes() {
    const URL: &str = "http://127.0.0.1:9/mcp/refresh";
    protect(true);
    let builder = OAuth::builder("/callback").scopes(["notes"]);
    let auth = builder.authorize_parameter("audience", Some("api")).build();
    let client = Client::builder().auth(auth).connect(URL).await.unwrap();
    assert!(visited().contains("scope=notes") && visited().contains("audience=api"));
    let first = token_of(&client).await;
    expire();
    assert_ne!(token_of(&client).await, first);

    // Another finds the tokens in IndexedDB.
    let later = Client::builder().auth(manual().build()).connect(URL);
    assert_eq!(
        token_of(&later.await.unwrap()).await,
        token_of(&client).await
    );
    assert_eq!(popup_count(), 1);
}

#[wasm_bindgen_test]
async fn signs_in_on_request_and_out_with_a_store_of_the_apps() {
    const URL: &str = "http://127.0.0.1:9/mcp/manual";
    protect(true);
    let store = Rc::new(Memory::default());
    let auth = manual().store(store.clone()).build();
    let changes = Log::new();
    let write = changes.writer();
    let _listener = auth.on_change(move |change| write((change.server, change.is_signed_in)));
    let connect = || Client::builder().auth(auth.clone()).connect(URL);
    let error = connect().await.unwrap_err();
    assert_eq!((error.sign_in_needed(), popup_count()), (Some(URL), 0));
    assert!(
        error.to_string().ends_with("Call sign_in() from a click."),
        "{error}"
    );

    let signing_in = auth.sign_in(URL);
    assert_eq!(popup_count(), 1);
    signing_in.await.unwrap();
    let token = token_of(&connect().await.unwrap()).await;
    let has_token = || format!("{:?}", store.records).contains(token.as_str().unwrap());
    assert!(has_token() && store.writes_under_lock.get() > 0);
    assert_eq!(auth.is_signed_in(URL).await, Ok(true));
    assert_eq!(manual().build().is_signed_in(URL).await, Ok(false));

    auth.sign_out(URL).await.unwrap();
    assert!(!has_token() && Rc::strong_count(&store.lock) == 1);
    assert_eq!(changes.read(), [(URL.into(), true), (URL.into(), false)]);
    store.is_broken.set(true);
    let error = auth.is_signed_in(URL).await.unwrap_err();
    assert_eq!(error.to_string(), "The credential store failed: No disk");
}

#[wasm_bindgen_test]
async fn dropping_a_sign_in_closes_its_popup() {
    protect(false);
    let signing_in = manual().build().sign_in("http://127.0.0.1:9/mcp/dropped");
    until(|| !visited().is_empty()).await;
    assert!(!is_popup_closed());
    drop(signing_in);
    until(is_popup_closed).await;
}

#[wasm_bindgen_test]
async fn a_wrong_option_has_its_rust_name() {
    for (builder, name) in [
        (
            OAuth::builder("https://elsewhere.example/"),
            "redirect_uri must",
        ),
        (
            manual().client_metadata_url("/client.json"),
            "client_metadata_url must",
        ),
    ] {
        let connecting = Client::builder().auth(builder.build());
        let error = connecting
            .connect("http://127.0.0.1:9/mcp")
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[wasm_bindgen_test]
async fn a_page_that_is_no_callback_has_nothing_to_complete() {
    assert_eq!(complete_sign_in().await, Ok(None));
}
