//! URL elicitations: links that a server wants the user to visit.

use crate::js::{self, Payload, Table, Url, object};
use crate::protocol::view::ElicitationView;

/// Servers need not report completion, so only the latest ids are remembered.
const REMEMBERED: u32 = 64;

/// The ids of those that have not been reported complete.
#[derive(Default)]
pub struct LinkOffers(Table<Payload>);

impl LinkOffers {
    /// The params as the app may see them, or `None` if the URL is unsafe.
    pub fn admit(&self, params: &Payload) -> Option<Payload> {
        let url = Url::parse(&ElicitationView(params).url()?, None).filter(Url::is_secure)?;
        let id = ElicitationView(params).id();
        if id.is_present() && self.find(params).is_none() {
            let entry = self.0.insert(id);
            self.0.remove(entry.wrapping_sub(REMEMBERED));
        }
        let host = url.host();
        Some(params.merged(&object! {
            "mode" => "url",
            "url" => url.href(),
            "host" => host,
            "punycode" => js::matches(&host, r"(^|\.)xn--"),
        }))
    }

    /// Whether the server has said that the user is done. It never does for an offer without an id.
    pub fn is_complete(&self, params: &Payload) -> bool {
        ElicitationView(params).id().is_present() && self.find(params).is_none()
    }

    /// Whether this is news.
    pub fn complete(&self, params: &Payload) -> bool {
        self.find(params).is_some_and(|entry| self.0.remove(entry))
    }

    fn find(&self, params: &Payload) -> Option<u32> {
        let id = ElicitationView(params).id();
        self.0.find(&|known| js::same(known, &id))
    }
}
