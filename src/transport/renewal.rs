//! Asking the app's `AuthProvider` to replace credentials that a server has refused.

use super::failure::{Delivery, Failure, Outcome};
use super::interface::{Sender, SignIn};
use crate::auth_provider::{AuthRefusal, ProvidedCredentials};
use crate::context::ClientContext;
use crate::error::Kind;
use crate::js::Error;
use crate::js::http::Response;

/// Gives whether it has new ones to try.
pub async fn renew_credentials(
    context: &ClientContext,
    provided: &ProvidedCredentials,
    sender: Sender<'_>,
    response: &Response,
    attempt: u32,
) -> Outcome<bool> {
    let auth = context.hooks().auth.clone();
    let Some(auth) = auth.filter(|_| sender.sign_in != SignIn::Never) else {
        return Ok(false);
    };
    let _paused = sender.deadline.paused();
    let refusal = AuthRefusal {
        response,
        sent: &provided.headers,
        attempt,
        is_interactive: sender.sign_in == SignIn::WithUser,
    };
    let is_renewed = auth.on_unauthorized(&provided.request, refusal).await;
    is_renewed.map_err(provider_failed)
}

pub(super) fn provider_failed(thrown: Error) -> Failure {
    Delivery::NoCredentials.with(thrown.or_wrap(Kind::Auth, "Signing in failed: {}"))
}
