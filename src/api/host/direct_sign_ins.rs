//! What the host learns of its user from sign-in, where both are in one wasm module.

use crate::api::auth::OAuth;
use crate::api::error::Error;
use crate::api::task::run_to_end;
use crate::host::client::Listening;
use crate::host::connector::SignIns;
use crate::host::scope::SignedInAs;
use crate::js::{Boxed, JsString, Payload, Result};

impl SignIns for OAuth {
    fn account<'a>(&'a self, url: &'a JsString) -> Boxed<'a, Result<Option<SignedInAs>>> {
        let (provider, url) = (self.provider(), Payload::of(url));
        run_to_end(async move {
            let id = provider.map_err(Error::into_core)?.sign_in_id(&url).await?;
            Ok(id.map(SignedInAs::SignIn))
        })
    }

    fn on_change(&self, listener: Box<dyn Fn(JsString, Option<String>)>) -> Result<Listening> {
        let provider = self.provider().map_err(Error::into_core)?;
        Ok(Box::new(provider.on_change(Box::new(move |change| {
            listener(change.server.clone(), change.sign_in_id.clone())
        }))))
    }
}
