//! The `auth` option of `connect()`: a JS object, as the client's [`AuthProvider`].

use crate::auth_provider::{AuthProvider, AuthRefusal, AuthRequest, token_headers};
use crate::js::http::{Headers, Response};
use crate::js::{
    self, AbortOnDrop, Boxed, Callback, Fields, JsValue, Payload, Result, array, error, object,
};
use std::rc::Rc;

struct JsAuthProvider {
    token: Callback,
    on_unauthorized: Option<Callback>,
    on_response: Option<Callback>,
}

pub fn read_auth(auth: &Fields) -> Result<Option<Rc<dyn AuthProvider>>> {
    if auth.source().is_none() {
        return Ok(None);
    }
    let Ok(Some(token)) = auth.callback("token") else {
        return Err(error!(
            Usage,
            "auth must be an AuthProvider, such as oauth() or { token: () => myToken }."
        ));
    };
    Ok(Some(Rc::new(JsAuthProvider {
        token,
        on_unauthorized: auth.callback("onUnauthorized")?,
        on_response: auth.callback("onResponse")?,
    })))
}

impl AuthProvider for JsAuthProvider {
    fn headers<'a>(&'a self, request: &'a AuthRequest) -> Boxed<'a, Result<Headers>> {
        let token = self.token.run(array![view_of(request)]);
        Box::pin(async { token_headers(token.await?) })
    }

    fn on_response(&self, request: &AuthRequest, response: &Response) -> Result<()> {
        if let Some(observer) = &self.on_response {
            observer.call(array![view_of(request), response])?;
        }
        Ok(())
    }

    fn on_unauthorized<'a>(
        &'a self,
        request: &'a AuthRequest,
        refusal: AuthRefusal<'a>,
    ) -> Boxed<'a, Result<bool>> {
        Box::pin(async move {
            let Some(handler) = &self.on_unauthorized else {
                return Ok(false);
            };
            let mut abort = AbortOnDrop::default();
            let challenge = Payload::of(view_of(request)).merged(&object! {
                "response" => refusal.response,
                "sent" => refusal.sent,
                "attempt" => refusal.attempt,
                "interactive" => refusal.is_interactive,
                "signal" => abort.signal(),
            });
            let handled = handler.run(array![challenge]).await;
            abort.finish();
            Ok(!js::same(&handled?, &JsValue::FALSE))
        })
    }
}

/// `token()` and `onResponse()` get the same object, so that a provider can match them up.
fn view_of(request: &AuthRequest) -> &JsValue {
    request.memo.get_or_init(|| {
        let view = object! {
            "serverUrl" => request.server,
            "url" => request.url,
            "method" => request.method,
            "fetch" => request.fetch,
            "headers" => (!request.headers.is_empty()).then_some(&request.headers),
        };
        view.into()
    })
}
