//! The app's headers and its `AuthProvider`.

use super::remote::Remote;
use crate::error::Kind;
use crate::js::http::{Headers, Response, Verb};
use crate::js::{
    self, AbortOnDrop, Boxed, Error, JsString, JsValue, Payload, Result, array, object, text,
};
use crate::options::HeaderSource;
use crate::transport::failure::{Delivery, Failure, Outcome};
use crate::transport::interface::{Sender, SignIn};

/// Those of one request.
#[derive(Default)]
pub struct Credentials {
    /// The client's headers and the provider's.
    pub headers: Headers,
    from_provider: Headers,
    /// What the provider was told about the request, if it was asked.
    auth_request: Option<Payload>,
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
            let auth_request = object! {
                "serverUrl" => remote.url.href(),
                "url" => url,
                "method" => verb.name(),
                "fetch" => hooks.fetch,
            };
            let token = auth.token.run(array![auth_request]).await;
            let from_provider = token_headers(token.map_err(provider_failed)?)?;
            Ok(Self {
                headers: headers.merged(&from_provider),
                from_provider,
                auth_request: Some(auth_request),
            })
        })
    }

    pub fn show_response(&self, remote: &Remote, response: &Response) {
        let hooks = remote.context.hooks();
        let observer = hooks
            .auth
            .as_ref()
            .and_then(|auth| auth.on_response.as_ref());
        if let (Some(observer), Some(request)) = (observer, &self.auth_request)
            && let Err(thrown) = observer.call(array![request, response])
        {
            remote.context.warn(thrown.blaming("onResponse"));
        }
    }

    /// After these were refused: whether the provider has new ones to try.
    pub async fn renew(
        &self,
        remote: &Remote,
        sender: Sender<'_>,
        refusal: &Response,
        attempt: u32,
    ) -> Outcome<bool> {
        let hooks = remote.context.hooks();
        let handler = hooks
            .auth
            .as_ref()
            .and_then(|auth| auth.on_unauthorized.as_ref());
        let handler = handler.filter(|_| sender.sign_in != SignIn::Never);
        let (Some(handler), Some(request)) = (handler, &self.auth_request) else {
            return Ok(false);
        };
        let _paused = sender.deadline.paused();
        let mut abort = AbortOnDrop::default();
        let challenge = request.merged(&object! {
            "response" => refusal,
            "sent" => self.from_provider,
            "attempt" => attempt,
            "interactive" => sender.sign_in == SignIn::WithUser,
            "signal" => abort.signal(),
        });
        let handled = handler.run(array![challenge]).await;
        abort.finish();
        Ok(!js::same(
            &handled.map_err(provider_failed)?,
            &JsValue::FALSE,
        ))
    }
}

fn token_headers(token: JsValue) -> Result<Headers> {
    if token.is_falsy() {
        Ok(Headers::default())
    } else if token.is_string() {
        Headers::read(&object! { "authorization" => text!("Bearer {}", token) })
    } else {
        Headers::read(&token)
    }
}

fn provider_failed(thrown: Error) -> Failure {
    Delivery::NoCredentials.with(thrown.or_wrap(Kind::Auth, "Signing in failed: {}"))
}
