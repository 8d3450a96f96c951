//! What an auth provider knows of one server's sign-in.

use super::library::Listening;
use crate::error::Kind;
use crate::js::{
    self, Callback, Error, Fields, JsString, Payload, Result, Slot, Url, array, global, same, text,
};
use std::rc::Rc;

/// Whether signing in would mend this. A closed popup does not have the kind `auth`.
pub fn needs_sign_in(error: &Error) -> bool {
    error.is(Kind::Auth) || error.data().get("signInNeeded").is_true()
}

/// Hears the provider's `change` event until it is dropped.
pub struct SignInWatch {
    pub url: JsString,
    is_signed_in: Option<Callback>,
    announced: Rc<Slot<bool>>,
    _listening: Listening,
}

impl SignInWatch {
    /// `None` for a provider that has no events.
    pub fn new(provider: &Fields, url: &JsString) -> Result<Option<Self>> {
        let (Some(on), Some(address)) = (provider.callback("on")?, comparable(url)) else {
            return Ok(None);
        };
        let announced = Rc::<Slot<bool>>::default();
        let heard = announced.clone();
        let listener = js::closure(move |event| {
            let event = Payload::of(&event);
            let server = event
                .get("server")
                .text()
                .and_then(|server| comparable(&server));
            if server.is_some_and(|server| same(&server, &address)) {
                heard.replace(event.get("signedIn").is_true());
            }
        });
        Ok(Some(Self {
            url: url.clone(),
            is_signed_in: provider.callback("isSignedIn")?,
            announced,
            _listening: Listening::new(on.call(array!["change", listener])?),
        }))
    }

    /// The `signedIn` of the latest event that has not been taken yet.
    pub async fn next_announcement(&self) -> bool {
        self.announced.take().await
    }

    /// `None` if the provider cannot say.
    pub async fn is_signed_in(&self) -> Option<bool> {
        let answer = self.is_signed_in.as_ref()?.run(array![self.url]).await;
        answer.ok()?.as_bool()
    }
}

fn comparable(url: &JsString) -> Option<JsString> {
    let page = Payload::of(&global("location")).get("href").text();
    let url = Url::parse(url, page.as_ref())?;
    Some(text!("{}{}", url.describe(), url.search()))
}
