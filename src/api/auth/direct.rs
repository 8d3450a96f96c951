//! Sign-in as a client's provider, where both are in one wasm module.

use crate::api::task::{run_to_end, run_until_dropped};
use crate::auth::{Provider, Rejection};
use crate::auth_provider::{AuthProvider, AuthRefusal, AuthRequest, token_headers};
use crate::js::http::{Headers, Response};
use crate::js::{Boxed, Fields, JsValue, Result, ToJs};
use std::rc::Rc;

/// Its work runs apart from the call, so that a dropped call cannot leave a store half written.
pub struct DirectProvider(pub Rc<Provider>);

impl AuthProvider for DirectProvider {
    fn headers<'a>(&'a self, request: &'a AuthRequest) -> Boxed<'a, Result<Headers>> {
        Box::pin(async move {
            if let Some(ready) = self.0.ready_credentials(request)? {
                return token_headers(ready);
            }
            let (provider, own) = (self.0.clone(), request.clone());
            let gather = run_to_end(async move { provider.credentials(&own).await });
            let (token, owner) = gather.await?;
            _ = request.memo.set(owner.to_js());
            token_headers(token)
        })
    }

    fn on_response(&self, request: &AuthRequest, response: &Response) -> Result<()> {
        let owner = request.memo.get().and_then(JsValue::as_string);
        let response = Fields::of(&response.to_js(), "response")?;
        self.0.on_response(request, owner.as_deref(), &response)
    }

    fn on_unauthorized<'a>(
        &'a self,
        request: &'a AuthRequest,
        refusal: AuthRefusal<'a>,
    ) -> Boxed<'a, Result<bool>> {
        Box::pin(async move {
            let refusal = Rejection::read(
                &Fields::of(&refusal.response.to_js(), "response")?,
                &Fields::of(&refusal.sent.to_js(), "sent")?,
                refusal.attempt,
                refusal.is_interactive,
            )?;
            let (provider, request) = (self.0.clone(), request.clone());
            run_until_dropped(|signal| async move {
                provider.on_unauthorized(&request, refusal, signal).await
            })
            .await
        })
    }
}
