//! The seam between a client and whatever signs its requests in.

use crate::js::http::{Fetch, Headers, Response};
use crate::js::{Boxed, JsString, JsValue, Result, object, text};
use std::cell::OnceCell;

/// Gives credentials for each HTTP request. Dropping one of its futures says that the answer is no longer wanted.
pub trait AuthProvider {
    /// The headers to add, which are none while signed out.
    fn headers<'a>(&'a self, request: &'a AuthRequest) -> Boxed<'a, Result<Headers>>;

    /// Sees every response, for schemes that carry a nonce in one.
    fn on_response(&self, request: &AuthRequest, response: &Response) -> Result<()>;

    /// Gives whether there are new credentials, with which the request is worth repeating.
    fn on_unauthorized<'a>(
        &'a self,
        request: &'a AuthRequest,
        refusal: AuthRefusal<'a>,
    ) -> Boxed<'a, Result<bool>>;
}

/// The headers for what a provider's `token()` gives: nothing, a bearer token, or the headers themselves.
pub fn token_headers(token: JsValue) -> Result<Headers> {
    if token.is_falsy() {
        Ok(Headers::default())
    } else if token.is_string() {
        Headers::read(&object! { "authorization" => text!("Bearer {}", token) })
    } else {
        Headers::read(&token)
    }
}

/// One HTTP request to an MCP server.
#[derive(Clone)]
pub struct AuthRequest {
    /// The URL that the app connected to.
    pub server: JsString,
    /// Where this request goes, which differs after a redirect and with HTTP+SSE.
    pub url: JsString,
    pub method: JsString,
    /// The client's `fetch` option.
    pub fetch: Fetch,
    /// What the client's `headers` option gave.
    pub headers: Headers,
    /// What the provider keeps from giving the headers until it sees the response.
    pub memo: OnceCell<JsValue>,
}

/// The headers that a provider gave for a request.
pub struct ProvidedCredentials {
    pub request: AuthRequest,
    pub headers: Headers,
}

/// How a server refused a request's credentials.
pub struct AuthRefusal<'a> {
    pub response: &'a Response,
    /// The headers that the provider gave.
    pub sent: &'a Headers,
    /// Counts the refusals of this request, from 1.
    pub attempt: u32,
    /// Whether the user may be asked to sign in.
    pub is_interactive: bool,
}
