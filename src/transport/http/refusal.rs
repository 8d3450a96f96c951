//! Reading a reply that is not a success.

use super::remote::Remote;
use crate::js::http::Response;
use crate::js::{self, Error, JsString, JsValue, Payload, Result, error, object, text};
use crate::protocol::rpc_error;
use crate::protocol::view::{MessageView, RpcErrorView};
use crate::transport::failure::{Delivery, Failure, is_outage_status};
use js_sys::Date;

/// An error page is read for its reason, not kept.
const LONGEST_BODY_BYTES: f64 = 1e6;
/// Its status has already said what matters, so a body that never ends is not waited for.
pub const BODY_PATIENCE_MS: f64 = 1000.0;

pub fn content_type(response: &Response) -> &JsString {
    response
        .content_type
        .as_ref()
        .unwrap_or(js::literal("no content type"))
}

pub fn is_html(response: &Response) -> bool {
    js::matches(content_type(response), "html")
}

/// What the refused request carried.
#[derive(Clone, Copy)]
pub struct Carried {
    pub credentials: bool,
    pub session_id: bool,
}

pub async fn read(remote: &Remote, response: &mut Response, carried: Carried) -> Failure {
    let text = js::within(BODY_PATIENCE_MS, response.text(LONGEST_BODY_BYTES, &|| ())).await;
    let text = text.and_then(Result::ok).flatten();
    let text = text.as_ref().unwrap_or(js::literal(""));
    explain(remote, response, text, carried).unwrap_or_else(Failure::from)
}

fn explain(
    remote: &Remote,
    response: &Response,
    body: &JsString,
    carried: Carried,
) -> Result<Failure> {
    let status = response.status;
    let rpc = MessageView(&Payload::parse(body).unwrap_or_default()).error();
    let wait_ms = response.header("retry-after")?.and_then(retry_after_ms);
    let wait_ms = wait_ms.filter(|_| matches!(status, 429 | 503));
    let has_challenge = response.header("www-authenticate")?.is_some();
    // Servers on the Rust SDK have said this with a 401. No sign-in would mend it.
    let lacks_session = carried.session_id && js::matches(body, "session not found");

    let error = if matches!((status, has_challenge), (401 | 403, true))
        || status == 401 && !lacks_session
    {
        needs_sign_in(remote, status, carried.credentials, has_challenge)
    } else if RpcErrorView(&rpc).code().number().is_some() && wait_ms.is_none() {
        rpc_error(&rpc)
    } else {
        let detail = match wait_ms {
            Some(ms) => text!("Try again in {} s.", ms.div_ceil(1000)),
            None if is_html(response) || body.length() == 0 => {
                js::literal(advice(status, remote.has_succeeded.get())).clone()
            }
            None => js::excerpt(body),
        };
        error!(
            Http,
            "{} answered HTTP {} ({}). {}",
            remote.label(),
            status,
            content_type(response),
            detail
        )
    };
    let error = error.with_status(status);
    Ok(match wait_ms {
        Some(wait_ms) => Delivery::Busy {
            retry_after_ms: wait_ms,
        }
        .with(error.with_data(object! { "retryAfterMs" => wait_ms })),
        None if is_outage_status(status) => Delivery::Unknown.with(error),
        None => error.into(),
    })
}

/// The body is left out, because some servers quote the token in it.
fn needs_sign_in(
    remote: &Remote,
    status: u16,
    has_credentials: bool,
    has_challenge: bool,
) -> Error {
    let advice = match has_credentials {
        true => "It refused the credentials: sign in again, or check the token and its scopes.",
        false => "Give connect() the auth option, or an Authorization header.",
    };
    let exposure = match !has_challenge && remote.foreign_page.is_some() {
        true => " The server should add www-authenticate to Access-Control-Expose-Headers.",
        false => "",
    };
    error!(
        Auth,
        "{} needs sign-in (HTTP {}). {}{}",
        remote.label(),
        status,
        advice,
        exposure
    )
}

/// For a reply that gives no reason of its own.
fn advice(status: u16, has_succeeded: bool) -> &'static str {
    match status {
        403 => {
            "It refuses this client: check the key and its rights, and which origins the server allows."
        }
        408 | 504 | 524 => {
            "A gateway stopped waiting for the server. Raise the gateway's timeout, or have the tool report progress."
        }
        413 => "The request is too large for it.",
        429 => "It gets too many requests.",
        500.. => "The server or its gateway has failed.",
        _ if has_succeeded => "It gave no reason.",
        _ => "Check the URL.",
    }
}

/// Whether what the server said matches a pattern.
pub fn mentions(remote: &Remote, error: &Error, pattern: &'static str) -> bool {
    // The message may start with the URL, which may have the words too.
    let message = error.message();
    let label = remote.label();
    let starts_with_url = js::same(&message.slice(0, label.length()), &label);
    let start = if starts_with_url { label.length() } else { 0 };
    js::matches(&message.slice(start, message.length()), pattern)
}

pub fn mentions_session(remote: &Remote, error: &Error) -> bool {
    mentions(remote, error, "session|not initiali[sz]ed")
}

/// A 2xx reply that holds no message.
pub fn not_mcp(remote: &Remote, response: &Response) -> Error {
    let advice = match is_html(response) {
        true => "That is an HTML page, perhaps for logging in. Check the URL.",
        false => "Check that the URL is the server's MCP endpoint.",
    };
    let template = "{} answered HTTP {} ({}) without a JSON-RPC response. {}";
    error!(
        Protocol,
        template,
        remote.label(),
        response.status,
        content_type(response),
        advice
    )
    .with_status(response.status)
}

/// `Retry-After` holds seconds or a date.
fn retry_after_ms(value: JsString) -> Option<u32> {
    let value = JsValue::from(value);
    let seconds = value.unchecked_into_f64();
    let ms = match seconds.is_nan() {
        true => Date::new(&value).get_time() - Date::now(),
        false => seconds * 1000.0,
    };
    (!ms.is_nan()).then_some(ms as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_url_is_doubted_only_when_it_may_be_wrong() {
        assert!(advice(404, false).contains("URL"));
        for (status, has_succeeded) in [
            (404, true),
            (403, false),
            (429, false),
            (500, false),
            (504, false),
        ] {
            assert!(!advice(status, has_succeeded).contains("URL"), "{status}");
        }
    }
}
