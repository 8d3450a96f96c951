//! Requests to authorization servers and for metadata.

use super::{json, url};
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::refusal::{Verdict, judge};
use crate::js::http::{Cookies, Fetch, Headers, Redirects, RequestInit, Response, Verb};
use crate::js::{
    Boxed, Error, Fields, JsString, Payload, Result, array, browser_origin, error, excerpt,
    literal, text, within,
};
use std::rc::Rc;

const TIMEOUT_MS: f64 = 30_000.0;
const MAX_BYTES: f64 = 1_048_576.0;

pub struct Reply {
    /// Its body has been read.
    pub response: Response,
    /// Absent unless the body is JSON.
    pub json: Payload,
    /// Where the request went, fit for a message.
    pub place: JsString,
}

pub fn get<'a>(
    fetch: &'a Fetch,
    target: &'a str,
    redirects: Redirects,
) -> Boxed<'a, Result<Box<Reply>>> {
    send(
        fetch,
        target,
        RequestInit {
            redirects,
            ..RequestInit::default()
        },
    )
}

/// A redirect to another endpoint is not followed: it would carry the secrets in the body there.
pub fn post<'a>(
    fetch: &'a Fetch,
    target: &'a str,
    headers: Headers,
    body: JsString,
) -> Boxed<'a, Result<Box<Reply>>> {
    let init = RequestInit {
        verb: Verb::Post,
        headers,
        body: Some(body),
        cookies: None,
        redirects: Redirects::Manual,
    };
    send(fetch, target, init)
}

fn send<'a>(
    fetch: &'a Fetch,
    target: &'a str,
    mut init: RequestInit,
) -> Boxed<'a, Result<Box<Reply>>> {
    init.cookies = Some(Cookies::Omit);
    init.headers = Headers::default()
        .with("accept", &"application/json")
        .merged(&init.headers);
    Box::pin(async move {
        let place =
            url::parse(target, None).map_or_else(|| literal("").clone(), |url| url.describe());
        let diagnosed = async {
            match exchange(fetch, target, &init, &place).await {
                Err(cause) if !cause.is_ours() => {
                    Err(unreachable(fetch, &place).await.with_cause(&cause))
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

async fn exchange(
    fetch: &Fetch,
    target: &str,
    init: &RequestInit,
    place: &JsString,
) -> Result<Box<Reply>> {
    let mut response = fetch.send(&target.into(), init).await?;
    if let Some(respelt) = respelling(&response, target)?.filter(|_| init.verb == Verb::Post) {
        response = fetch.send(&respelt.into(), init).await?;
    }
    let Some(text) = response.text(MAX_BYTES, &|| ()).await? else {
        return Err(error!(
            Limit,
            "The reply from {} is larger than 1 MiB.", place
        ));
    };
    Ok(Box::new(Reply {
        response,
        json: Payload::parse(&text).unwrap_or_default(),
        place: place.clone(),
    }))
}

/// The `Location` of the reply to a request for `target`, as an absolute URL.
pub fn location(response: &Response, target: &str) -> Result<Option<String>> {
    let location = response.header("location")?;
    Ok(location.map(|location| url::resolve(&String::from(location), target)))
}

/// Where a redirect leads, if it only adds or drops a final slash, as many web frameworks do.
fn respelling(response: &Response, target: &str) -> Result<Option<String>> {
    let is_same_endpoint = |location: &String| match (url::address(location), url::address(target))
    {
        (Some(location), Some(target)) => location.is_same_endpoint(&target),
        _ => false,
    };
    let keeps_body = matches!(response.status, 307 | 308);
    Ok(location(response, target)?.filter(|location| keeps_body && is_same_endpoint(location)))
}

async fn unreachable(fetch: &Fetch, place: &JsString) -> Error {
    match browser_origin() {
        Some(origin) if fetch.is_up(place).await => error!(
            Cors,
            "Signing in needs {}, which is up, but its CORS headers do not allow {}. Give oauth() a relay as its fetch.",
            place,
            origin
        ),
        _ => error!(
            Network,
            "Signing in could not reach {}. Check the network, and try again.", place
        ),
    }
}

impl Reply {
    pub fn verdict(&self) -> Verdict {
        judge(
            self.response.status,
            json::string(&self.json, "error").as_deref(),
        )
    }

    /// The error for a reply to `request` that lacks `field`. A server that quotes one of `secrets` is not repeated.
    pub fn refusal(&self, request: &'static str, field: &'static str, secrets: &Payload) -> Error {
        let status = self.response.status;
        let code = self.json.get("error").text();
        let code = code.unwrap_or_else(|| text!("HTTP {}, and no {}", status, field));
        // The last two are where web frameworks and gateways explain themselves.
        let description = ["error_description", "message", "detail"]
            .iter()
            .find_map(|key| self.json.get(key).text());
        let mut reason = explain(code, description);
        for secret in secrets.items().filter_map(Payload::text) {
            reason = hide(&reason, &secret);
        }
        let reason = excerpt(&reason);
        let error = if self.verdict() == Verdict::Outage {
            error!(
                Http,
                "{} failed at {}: {}. Try again later.", self.place, request, reason
            )
        } else {
            error!(Auth, "{} refused {}: {}", self.place, request, reason)
        };
        error.with_status(status)
    }
}

fn hide(text: &JsString, secret: &JsString) -> JsString {
    text.replace_all(&String::from(secret), "[hidden]")
}

/// An OAuth error code with its description, if there is one.
pub fn explain(code: JsString, description: Option<JsString>) -> JsString {
    match description {
        Some(description) => text!("{} ({})", code, description),
        None => code,
    }
}

/// A header of a `Response` that the client shows to its provider.
pub fn header(response: &Fields, name: &'static str) -> Result<Option<JsString>> {
    let Some(get) = response.nested("headers")?.callback("get")? else {
        return Ok(None);
    };
    Ok(Payload::of(&get.call(array![name])?).text())
}

pub fn challenge(response: &Fields) -> Result<Rc<Challenge>> {
    // AWS API Gateway renames the header.
    let renamed = header(response, "x-amzn-remapped-www-authenticate")?;
    let header = header(response, "www-authenticate")?.or(renamed);
    let header = header.map(String::from).unwrap_or_default();
    Ok(Rc::new(Challenge::parse(&header)))
}

pub fn hidden_nonce(place: &JsString) -> Error {
    error!(
        Cors,
        "{} asks for a DPoP nonce. It must add DPoP-Nonce to Access-Control-Expose-Headers.", place
    )
}
