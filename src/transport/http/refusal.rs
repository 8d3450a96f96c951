//! Reading a reply that is not a success.

use super::Endpoint;
use crate::js::{self, Body, Error, JsValue, Json};
use crate::protocol::rpc_error;
use crate::transport::{Failure, Fate};
use crate::{array, error, object, text};

/// An error page is read for its reason, not kept.
const LONGEST_BODY_BYTES: f64 = 1e6;
/// Its status has already said what matters, so a body that never ends is not waited for.
pub const BODY_PATIENCE_MS: f64 = 1000.0;

pub fn content_type(body: &Body) -> JsValue {
    js::header(&body.response, "content-type").or(&"no content type")
}

pub fn is_html(body: &Body) -> bool {
    content_type(body).matches("html")
}

pub async fn read(endpoint: &Endpoint, body: &mut Body) -> Failure {
    let text = js::within(BODY_PATIENCE_MS, body.text(LONGEST_BODY_BYTES, &|| ())).await;
    let text = text
        .and_then(Result::ok)
        .flatten()
        .unwrap_or_default()
        .or(&"");
    let (status, rpc) = (
        body.status,
        js::parse_json(&text).unwrap_or_default().get("error"),
    );
    let is_rpc = rpc.get("code").number().is_some();
    let url = js::describe_url(&endpoint.url);
    let wait_ms = retry_after_ms(body).filter(|_| matches!(status, 429 | 503));

    let has_challenge = js::header(&body.response, "www-authenticate").is_string();
    let mut error = if status == 401 || status == 403 && has_challenge {
        // The body is left out, because some servers quote the token in it.
        let advice = match endpoint.has_credentials() {
            true => "It refused the credentials: sign in again, or check the token and its scopes.",
            false => "Give connect() the auth option, or an Authorization header.",
        };
        let is_hidden = !has_challenge && endpoint.foreign_page.is_some();
        let exposure = if is_hidden {
            " The server should add www-authenticate to Access-Control-Expose-Headers."
        } else {
            ""
        };
        error!(
            Auth,
            "{} needs sign-in (HTTP {}). {}{}", url, status, advice, exposure
        )
    } else if is_rpc && wait_ms.is_none() {
        rpc_error(&rpc)
    } else {
        let detail = match wait_ms {
            Some(ms) => text!(" Try again in {} s.", (ms / 1000.0).ceil()),
            None if is_html(body) || text.is("") => {
                crate::js::untyped::literal(" Check the URL, and that the server is up.").clone()
            }
            None => text!(" {}", js::excerpt(&text)),
        };
        error!(
            Http,
            "{} answered HTTP {} ({}).{}",
            url,
            status,
            content_type(body),
            detail
        )
    };
    let fate = match (wait_ms, status) {
        (Some(ms), _) => {
            error = error.with("data", &object! { "retryAfterMs" => ms });
            Fate::Busy
        }
        (_, 408 | 429 | 502..=504) => Fate::Lost,
        _ => Fate::Final,
    };
    fate.with(error.with("status", &status))
}

pub fn mentions_session(endpoint: &Endpoint, error: &Error) -> bool {
    // The URL is cut out of the message first, since it may have the word too.
    error
        .message()
        .ask("replace", array![js::describe_url(&endpoint.url), ""])
        .matches("session|not initiali[sz]ed")
}

/// A 2xx reply that holds no message.
pub fn not_mcp(endpoint: &Endpoint, body: &Body) -> Error {
    let advice = match is_html(body) {
        true => "That is an HTML page, perhaps for logging in. Check the URL.",
        false => "Check that the URL is the server's MCP endpoint.",
    };
    let template = "{} answered HTTP {} ({}) without a JSON-RPC response. {}";
    error!(
        Protocol,
        template,
        js::describe_url(&endpoint.url),
        body.status,
        content_type(body),
        advice
    )
    .with("status", &body.status)
}

/// `Retry-After` holds seconds or a date.
fn retry_after_ms(body: &Body) -> Option<f64> {
    let value = Some(js::header(&body.response, "retry-after")).filter(JsValue::is_string)?;
    let date = js::global("Date");
    let ms = match js::global("Number").call(array![value]).ok()?.number() {
        Some(seconds) => seconds * 1000.0,
        None => date.ask("parse", array![value]).number()? - date.ask("now", array![]).number()?,
    };
    Some(ms.max(0.0))
}
