//! Requests to authorization servers and for metadata.

use super::obstacle::SignInObstacle;
use super::url;
use super::views::ErrorReply;
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::refusal::{Verdict, judge};
use crate::js::http::{Cookies, Fetch, Headers, Redirects, RequestInit, Response, Verb};
use crate::js::{
    Error, Fields, JsString, Payload, Result, array, browser_origin, error, excerpt, literal,
    matches, text, within,
};
use std::rc::Rc;

const TIMEOUT_MS: f64 = 30_000.0;
const MAX_BYTES: f64 = 1_048_576.0;

pub struct Reply {
    /// Its body has been read.
    pub response: Response,
    pub text: JsString,
    /// Absent unless the body is JSON.
    pub json: Payload,
    /// Where the request went, fit for a message.
    pub place: JsString,
}

/// Sends the requests of one server's sign-in.
#[derive(Clone)]
pub struct HttpClient {
    pub fetch: Fetch,
    /// The MCP server's URL.
    pub server: String,
    /// The client's. A gateway may want them on every request to the server's origin.
    pub headers: Headers,
}

impl HttpClient {
    /// Whether a page that has no client would send the same.
    pub fn is_plain(&self) -> bool {
        !self.fetch.is_custom() && self.headers.is_empty()
    }

    pub async fn get(&self, target: &str, redirects: Redirects) -> Result<Reply> {
        let init = RequestInit {
            redirects,
            ..RequestInit::default()
        };
        self.send(target, init).await
    }

    /// A redirect to another endpoint is not followed: it would carry the secrets in the body there.
    pub async fn post(&self, target: &str, headers: Headers, body: JsString) -> Result<Reply> {
        let init = RequestInit {
            verb: Verb::Post,
            headers,
            body: Some(body),
            cookies: None,
            redirects: Redirects::Manual,
        };
        self.send(target, init).await
    }

    async fn send(&self, target: &str, mut init: RequestInit) -> Result<Reply> {
        init.cookies = Some(Cookies::Omit);
        init.headers = Headers::default()
            .with("accept", &"application/json")
            .merged(&init.headers);
        let place =
            url::parse(target, None).map_or_else(|| literal("").clone(), |url| url.describe());
        let diagnosed = async {
            if let Some(init) = self.with_client_headers(target, &init) {
                match exchange(&self.fetch, target, &init, &place).await {
                    // CORS may allow them at the MCP endpoint only, and the rest may not need them.
                    Err(cause) if !cause.is_ours() && browser_origin().is_some() => {}
                    outcome => return self.diagnose(outcome, &place).await,
                }
            }
            let outcome = exchange(&self.fetch, target, &init, &place).await;
            self.diagnose(outcome, &place).await
        };
        let outcome = within(TIMEOUT_MS, diagnosed).await;
        outcome.unwrap_or_else(|| {
            Err(error!(
                Timeout,
                "{} did not answer within 30 seconds.", place
            ))
        })
    }

    /// `None` if there are none to add: they go to no other origin, and a redirect that `fetch` follows may lead to one.
    fn with_client_headers(&self, target: &str, init: &RequestInit) -> Option<RequestInit> {
        // A token endpoint would take an Authorization header for the client's own credentials.
        let headers = self.headers.without("authorization");
        let is_at_home = url::address(target)?.origin == url::address(&self.server)?.origin;
        (is_at_home && init.redirects == Redirects::Manual && !headers.is_empty()).then(|| {
            RequestInit {
                headers: headers.merged(&init.headers),
                ..init.clone()
            }
        })
    }

    /// Explains what `fetch` threw.
    async fn diagnose(&self, outcome: Result<Reply>, place: &JsString) -> Result<Reply> {
        let cause = match outcome {
            Err(cause) if !cause.is_ours() => cause,
            outcome => return outcome,
        };
        let error = match browser_origin() {
            Some(origin) if self.fetch.is_up(place).await => {
                let error = error!(
                    Cors,
                    "Signing in needs {}, which is up, but its CORS headers do not allow {}. Give oauth() a relay as its fetch.",
                    place,
                    origin
                );
                SignInObstacle::CORS.mark(error, &self.server)
            }
            _ => error!(
                Network,
                "Signing in could not reach {}. Check the network, and try again.", place
            ),
        };
        Err(error.with_cause(&cause))
    }
}

async fn exchange(
    fetch: &Fetch,
    target: &str,
    init: &RequestInit,
    place: &JsString,
) -> Result<Reply> {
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
    Ok(Reply {
        response,
        json: Payload::parse(&text).unwrap_or_default(),
        text,
        place: place.clone(),
    })
}

/// The `Location` of the reply to a request for `target`, as an absolute URL.
pub fn location(response: &Response, target: &str) -> Result<Option<String>> {
    let location = response.header("location")?;
    Ok(location.map(|location| url::resolve(&String::from(location), target)))
}

/// Where a redirect leads, if it only adds or drops a final slash, as many web frameworks do.
fn respelling(response: &Response, target: &str) -> Result<Option<String>> {
    let is_same_endpoint = |location: &String| {
        let both = url::address(location).zip(url::address(target));
        both.is_some_and(|(location, target)| location.is_same_endpoint(&target))
    };
    let keeps_body = matches!(response.status, 307 | 308);
    Ok(location(response, target)?.filter(|location| keeps_body && is_same_endpoint(location)))
}

impl Reply {
    pub fn error_code(&self) -> Option<String> {
        ErrorReply(&self.json).error()
    }

    pub fn verdict(&self) -> Verdict {
        judge(self.response.status, self.error_code().as_deref())
    }

    fn description(&self) -> Option<JsString> {
        let body = ErrorReply(&self.json);
        // A success that is not JSON may hold a token.
        let is_sentence = self.response.status >= 400 && matches(&self.text, r#"^\s*[^\s<{["]"#);
        let field = body
            .error_description()
            .or(body.message())
            .or(body.detail());
        field.or_else(|| is_sentence.then(|| self.text.trim()))
    }

    /// A gateway turns a stranger away with a page, or sends it to its own login.
    pub fn noting_gateway(&self, error: Error) -> Error {
        if self.json.is_present() || !matches!(self.response.status, 302 | 303 | 403) {
            return error;
        }
        error.noting(literal(
            "(If a gateway in front of it wants headers, give oauth() a fetch option that adds them.)",
        ))
    }

    /// The error for a reply to `request` that lacks `field`. A server that quotes one of `secrets` is not repeated.
    pub fn refusal(&self, request: &'static str, field: &'static str, secrets: &Payload) -> Error {
        let status = self.response.status;
        let code = self.error_code().map(JsString::from);
        let code = code.unwrap_or_else(|| text!("HTTP {}, and no {}", status, field));
        let mut reason = explain(code, self.description());
        for secret in secrets.items().filter_map(Payload::text) {
            reason = reason.replace_all(&String::from(secret), "[hidden]");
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
        advise(
            self.noting_gateway(error.with_status(status)),
            self.verdict(),
        )
    }
}

/// `resource` keeps a token from being used at another server, so only the app may give it up.
pub fn advise(error: Error, verdict: Verdict) -> Error {
    if verdict != Verdict::BadResource {
        return error;
    }
    error.noting(literal(
        "(If it takes no resource parameter, set that to null in each of the parameters option's authorize, token \
         and refresh.)",
    ))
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
