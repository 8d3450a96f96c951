//! The app's headers and its `AuthProvider`.

use super::remote::Remote;
use crate::auth_provider::{AuthRequest, ProvidedCredentials};
use crate::js::http::{Headers, Response, Verb};
use crate::js::{JsString, literal};
use crate::options::HeaderSource;
use crate::transport::failure::Outcome;
use crate::transport::renewal::provider_failed;
use std::cell::OnceCell;
use std::rc::Rc;

/// Those of one request.
pub struct Credentials {
    /// The client's headers and the provider's.
    pub headers: Headers,
    /// `None` unless the provider was asked.
    pub provided: Option<Rc<ProvidedCredentials>>,
}

impl Credentials {
    /// A call that has an `Authorization` header of its own does without the provider.
    pub async fn gather(
        remote: &Remote,
        verb: Verb,
        url: &JsString,
        has_own_token: bool,
    ) -> Outcome<Self> {
        let hooks = remote.context.hooks();
        let headers = match &hooks.headers {
            None => Headers::default(),
            Some(HeaderSource::Fixed(headers)) => headers.clone(),
            Some(HeaderSource::Changing(ask)) => ask().await?,
        };
        let Some(auth) = hooks.auth.as_ref().filter(|_| !has_own_token) else {
            return Ok(Self {
                headers,
                provided: None,
            });
        };
        let auth_request = AuthRequest {
            server: remote.url.href(),
            url: url.clone(),
            method: literal(verb.name()).clone(),
            fetch: hooks.fetch.clone(),
            headers: headers.clone(),
            memo: OnceCell::new(),
        };
        let from_provider = auth.headers(&auth_request).await.map_err(provider_failed)?;
        Ok(Self {
            headers: headers.merged(&from_provider),
            provided: Some(Rc::new(ProvidedCredentials {
                request: auth_request,
                headers: from_provider,
            })),
        })
    }

    pub fn show_response(&self, remote: &Remote, response: &Response) {
        let hooks = remote.context.hooks();
        if let (Some(auth), Some(provided)) = (&hooks.auth, &self.provided)
            && let Err(thrown) = auth.on_response(&provided.request, response)
        {
            remote.context.warn(thrown.blaming("onResponse"));
        }
    }
}
