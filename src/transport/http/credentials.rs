//! The app's headers and its `AuthProvider`.

use super::remote::Remote;
use crate::auth_provider::{AuthRefusal, AuthRequest};
use crate::error::Kind;
use crate::js::http::{Headers, Response, Verb};
use crate::js::{Boxed, Error, JsString, literal};
use crate::options::HeaderSource;
use crate::transport::failure::{Delivery, Failure, Outcome};
use crate::transport::interface::{Sender, SignIn};
use std::cell::OnceCell;

/// Those of one request.
#[derive(Default)]
pub struct Credentials {
    /// The client's headers and the provider's.
    pub headers: Headers,
    from_provider: Headers,
    /// What the provider was told about the request, if it was asked.
    auth_request: Option<AuthRequest>,
}

impl Credentials {
    /// A call that has an `Authorization` header of its own does without the provider.
    pub fn gather<'a>(
        remote: &'a Remote,
        verb: Verb,
        url: &'a JsString,
        has_own_token: bool,
    ) -> Boxed<'a, Outcome<Self>> {
        Box::pin(async move {
            let hooks = remote.context.hooks();
            let headers = match &hooks.headers {
                None => Headers::default(),
                Some(HeaderSource::Fixed(headers)) => headers.clone(),
                Some(HeaderSource::Changing(ask)) => ask().await?,
            };
            let Some(auth) = hooks.auth.as_ref().filter(|_| !has_own_token) else {
                return Ok(Self {
                    headers,
                    ..Self::default()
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
                from_provider,
                auth_request: Some(auth_request),
            })
        })
    }

    pub fn show_response(&self, remote: &Remote, response: &Response) {
        let hooks = remote.context.hooks();
        if let (Some(auth), Some(request)) = (&hooks.auth, &self.auth_request)
            && let Err(thrown) = auth.on_response(request, response)
        {
            remote.context.warn(thrown.blaming("onResponse"));
        }
    }

    /// After these were refused: whether the provider has new ones to try.
    pub async fn renew(
        &self,
        remote: &Remote,
        sender: Sender<'_>,
        response: &Response,
        attempt: u32,
    ) -> Outcome<bool> {
        let hooks = remote.context.hooks();
        let auth = hooks
            .auth
            .as_ref()
            .filter(|_| sender.sign_in != SignIn::Never);
        let (Some(auth), Some(request)) = (auth, &self.auth_request) else {
            return Ok(false);
        };
        let _paused = sender.deadline.paused();
        let refusal = AuthRefusal {
            response,
            sent: &self.from_provider,
            attempt,
            is_interactive: sender.sign_in == SignIn::WithUser,
        };
        let is_renewed = auth.on_unauthorized(request, refusal).await;
        is_renewed.map_err(provider_failed)
    }
}

fn provider_failed(thrown: Error) -> Failure {
    Delivery::NoCredentials.with(thrown.or_wrap(Kind::Auth, "Signing in failed: {}"))
}
