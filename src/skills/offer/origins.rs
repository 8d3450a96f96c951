//! Follows the host's servers.

use super::access::SkillAccess;
use super::identity::Identity;
use super::origin::{Origin, OriginReach};
use super::tools::OfferedServers;
use crate::js::{Callback, Fields, JsValue, Payload, Result, object};
use crate::skills::source::SkillSource;
use futures_util::future::join_all;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A slow server holds up the model's list of tools for this long at most.
const LIST_TIMEOUT_MS: u32 = 10_000;

pub struct Origins {
    on_warning: Option<Callback>,
    by_name: RefCell<BTreeMap<String, Rc<Origin>>>,
}

impl Origins {
    pub fn new(on_warning: Option<Callback>) -> Self {
        Self {
            on_warning,
            by_name: RefCell::default(),
        }
    }

    /// Takes in a `ServerState`, and the server's client if it has one. Returns whether the skills on offer may have
    /// changed.
    pub fn follow(&self, state: &Fields, client: &JsValue) -> Result<bool> {
        let name = state.string("name")?.unwrap_or_default();
        let identity = Identity::of(&name, &state.nested("config")?)?;
        let same = self
            .named(&name)
            .filter(|origin| origin.identity.is(&identity));
        let has_lost_skills = same.is_none() && self.remove(&name);
        let new = || Rc::new(Origin::new(name.clone(), identity, self.on_warning.clone()));
        let origin = same.unwrap_or_else(new);
        let status = state.string("status")?;
        // The host does not show a client that is another user's.
        let is_hidden = client.is_undefined()
            && status.as_deref() == Some("connected")
            && state.nested("config")?.value("url")?.is_some();
        let declared = || SkillSource::if_declared(client, &JsValue::UNDEFINED);
        if is_hidden || matches!(declared(), Ok(Some(_))) {
            origin.may_have_skills.set(true);
        }
        origin.reach.set(match status.as_deref() {
            Some("idle") => OriginReach::Idle,
            Some("needs-auth" | "failed") => OriginReach::Refused,
            _ => OriginReach::Open,
        });
        self.by_name.borrow_mut().insert(name.clone(), origin);
        Ok(self.outdate(&name) || has_lost_skills)
    }

    /// A server that has gone takes its consent with it. Returns whether the skills on offer may have changed.
    pub fn remove(&self, name: &str) -> bool {
        let origin = self.by_name.borrow_mut().remove(name);
        origin.is_some_and(|origin| {
            origin.forget(None);
            origin.may_have_skills.get()
        })
    }

    /// Returns whether the skills on offer may have changed.
    pub fn outdate(&self, name: &str) -> bool {
        self.named(name).is_some_and(|origin| {
            origin.outdate();
            origin.may_have_skills.get()
        })
    }

    pub fn named(&self, name: &str) -> Option<Rc<Origin>> {
        self.by_name.borrow().get(name).cloned()
    }

    pub fn worth_listing(&self) -> Vec<Rc<Origin>> {
        let all = self.by_name.borrow();
        all.values()
            .filter(|origin| origin.is_worth_listing())
            .cloned()
            .collect()
    }

    /// The servers that have skills for whoever is asking. One that fails costs no other.
    pub async fn offered(&self, context: &Fields, options: &Payload) -> OfferedServers {
        let options = &object! { "timeout" => LIST_TIMEOUT_MS }.merged(options);
        let origins = self.worth_listing();
        let listings = origins.iter().map(|origin| async move {
            let access = SkillAccess::open(origin, context, options).await.ok()??;
            let catalogue = access.catalogue().await;
            let catalogue = catalogue.inspect_err(|error| origin.warn(error));
            Some((origin.name.clone(), catalogue.unwrap_or_default()))
        });
        join_all(listings).await.into_iter().flatten().collect()
    }
}
