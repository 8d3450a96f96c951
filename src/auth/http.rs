//! Requests to authorization servers and metadata addresses.

use super::values::url;
use crate::js::{
    Boxed, Error, JsValue, Json, Result, describe_url, excerpt, fetch, page_origin, parse_json,
    within,
};
use crate::{array, error, object, text};

const TIMEOUT_MS: f64 = 30_000.0;
const MAX_BYTES: f64 = 1_048_576.0;

pub struct Reply {
    pub status: u32,
    /// `undefined` unless the body is JSON.
    pub json: JsValue,
    pub response: JsValue,
    /// Where the request went, fit for a message.
    pub place: JsValue,
}

pub fn get<'a>(custom: &'a JsValue, address: &'a JsValue) -> Boxed<'a, Result<Reply>> {
    send(
        custom,
        address,
        object! { "headers" => object! { "accept" => "application/json" } },
    )
}

/// A redirect is not followed: it would carry the secrets in the body to wherever it points.
pub fn post<'a>(
    custom: &'a JsValue,
    address: &'a JsValue,
    headers: &JsValue,
    body: &JsValue,
) -> Boxed<'a, Result<Reply>> {
    let headers = object! { "accept" => "application/json" }.merged(headers);
    send(
        custom,
        address,
        object! { "method" => "POST", "headers" => headers, "body" => body, "redirect" => "manual" },
    )
}

fn send<'a>(custom: &'a JsValue, address: &'a JsValue, init: JsValue) -> Boxed<'a, Result<Reply>> {
    init.set("credentials", &"omit");
    Box::pin(async move {
        let place = describe_url(&url(address));
        let exchange = async {
            let mut body = fetch(custom, address, &init).await?;
            let text = body.text(MAX_BYTES, &|| ()).await?;
            let text = text
                .ok_or_else(|| error!(Limit, "The reply from {} is larger than 1 MiB.", place))?;
            let json = parse_json(&text).unwrap_or_default();
            Ok::<_, Error>(Reply {
                status: body.status,
                json,
                response: body.response.clone(),
                place: place.clone(),
            })
        };
        let diagnosed = async {
            match exchange.await {
                Err(cause) if !cause.is_ours() => {
                    Err(unreachable(custom, &place).await.with("cause", &cause))
                }
                outcome => outcome,
            }
        };
        let outcome = within(TIMEOUT_MS, diagnosed).await;
        outcome.unwrap_or_else(|| {
            Err(error!(
                Timeout,
                "{} did not answer within 30 seconds.", place
            ))
        })
    })
}

async fn unreachable(custom: &JsValue, place: &JsValue) -> Error {
    // A reply that may not be read still shows that the server is up.
    let probe = object! { "method" => "HEAD", "mode" => "no-cors", "credentials" => "omit" };
    match page_origin() {
        Some(origin) if fetch(custom, place, &probe).await.is_ok() => {
            error!(
                Cors,
                "Signing in needs {}, which is up, but its CORS headers do not allow {}.",
                place,
                origin
            )
        }
        _ => error!(
            Network,
            "Signing in could not reach {}. Check the network, and try again.", place
        ),
    }
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the same request may succeed later.
    pub fn is_outage(&self) -> bool {
        self.status >= 500 || self.status == 429
    }

    /// The error for a reply that did not grant `what`. A server that quotes one of `secrets` is not repeated.
    pub fn refusal(&self, what: &'static str, secrets: &[JsValue]) -> Error {
        let code = self.json.get("error");
        let error = if self.is_outage() {
            error!(
                Http,
                "{} answered {} with HTTP {}. Try again later.", self.place, what, self.status
            )
        } else if code.is_string() {
            let mut reason = explain(&code, &self.json.get("error_description"));
            for secret in secrets.iter().filter(|secret| secret.is_present()) {
                reason = reason.ask("replaceAll", array![secret, "[hidden]"]);
            }
            error!(
                Auth,
                "{} refused {}: {}",
                self.place,
                what,
                excerpt(&reason)
            )
        } else {
            error!(
                Auth,
                "{} answered {} with HTTP {}, and not as OAuth requires.",
                self.place,
                what,
                self.status
            )
        };
        error.with("status", &self.status)
    }
}

/// An OAuth error code with its description, if there is one.
pub fn explain(code: &JsValue, description: &JsValue) -> JsValue {
    if description.is_string() {
        text!("{} ({})", code, description)
    } else {
        code.clone()
    }
}
