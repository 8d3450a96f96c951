//! Hearing that somebody has signed in to a server, or out of it.

use super::record::HostedServer;
use crate::host::client::Listening;
use crate::host::server_config::ServerAddress;
use crate::js::{Error, JsString, Payload, Slot, Url, global, same, text};
use std::cell::RefCell;
use std::rc::Rc;

/// Hears the provider's `change` event until it is dropped.
pub struct SignInWatch {
    /// The ids of the sign-ins that were announced.
    heard: Rc<RefCell<Vec<String>>>,
    has_news: Rc<Slot<()>>,
    _listening: Listening,
}

impl SignInWatch {
    /// `None` without a provider, or a URL to sign in to.
    pub fn of(server: &HostedServer) -> Option<Self> {
        let ServerAddress::Url(url) = &server.config.address else {
            return None;
        };
        let setup = server.setup()?;
        let (sign_ins, address) = (setup.sign_ins()?, comparable(url)?);
        let (heard, has_news) = (Rc::<RefCell<Vec<_>>>::default(), Rc::<Slot<()>>::default());
        let (ids, ring) = (heard.clone(), has_news.clone());
        let listening = sign_ins.on_change(Box::new(move |server, id| {
            if comparable(&server).is_some_and(|server| same(&server, &address)) {
                ids.borrow_mut().extend(id);
                ring.fill(());
            }
        }));
        let warn = |error: Error| server.warn(error.blaming("auth provider"));
        Some(Self {
            heard,
            has_news,
            _listening: listening.map_err(warn).ok()?,
        })
    }

    /// The sign-ins that began or ended since the last time. One provider may serve many users.
    pub async fn next_news(&self) -> Vec<String> {
        self.has_news.take().await;
        self.heard.take()
    }
}

fn comparable(url: &JsString) -> Option<JsString> {
    let page = Payload::of(&global("location")).get("href").text();
    let url = Url::parse(url, page.as_ref())?;
    Some(text!("{}{}", url.describe(), url.search()))
}
