//! Hearing that somebody has signed in to a server, or out of it.

use crate::host::client::Listening;
use crate::host::connector::ClientSetup;
use crate::js::{JsString, Payload, Result, Slot, Url, global, same, text};
use std::rc::Rc;

/// Hears the provider's `change` event until it is dropped.
pub struct SignInWatch {
    pub url: JsString,
    setup: Rc<dyn ClientSetup>,
    announced: Rc<Slot<()>>,
    _listening: Listening,
}

impl SignInWatch {
    /// `None` without a provider.
    pub fn new(setup: &Rc<dyn ClientSetup>, url: &JsString) -> Result<Option<Self>> {
        let (Some(sign_ins), Some(address)) = (setup.sign_ins(), comparable(url)) else {
            return Ok(None);
        };
        let announced = Rc::<Slot<()>>::default();
        let heard = announced.clone();
        let listening = sign_ins.on_change(Box::new(move |server| {
            if comparable(&server).is_some_and(|server| same(&server, &address)) {
                heard.fill(());
            }
        }))?;
        Ok(Some(Self {
            url: url.clone(),
            setup: setup.clone(),
            announced,
            _listening: listening,
        }))
    }

    pub async fn next_announcement(&self) {
        self.announced.take().await;
    }

    /// `None` if the provider cannot say.
    pub async fn is_signed_in(&self) -> Option<bool> {
        let account = self.setup.sign_ins()?.account(&self.url).await;
        Some(account.ok()?.is_some())
    }
}

fn comparable(url: &JsString) -> Option<JsString> {
    let page = Payload::of(&global("location")).get("href").text();
    let url = Url::parse(url, page.as_ref())?;
    Some(text!("{}{}", url.describe(), url.search()))
}
