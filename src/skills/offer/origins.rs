//! Follows the host's servers.

use super::access::SkillAccess;
use super::identity::Identity;
use super::origin::{Origin, OriginReach};
use super::tools::OfferedServers;
use crate::js::{self, Boxed, Callback, Error, Fields, JsValue, Payload, Result, array, object};
use crate::skills::source::SkillSource;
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
        let origin = same.unwrap_or_else(|| Rc::new(Origin::new(name.clone(), identity)));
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
        let offered = &RefCell::new(BTreeMap::new());
        let listings = origins.iter().map(|origin| -> Boxed<Result<()>> {
            Box::pin(async move {
                let Ok(Some(access)) = SkillAccess::open(origin, context, options).await else {
                    return Ok(());
                };
                let warn = |error: &Error| self.warn(&origin.name, error);
                let catalogue = access.catalogue(&warn).await.inspect_err(warn);
                offered
                    .borrow_mut()
                    .insert(origin.name.clone(), catalogue.unwrap_or_default());
                Ok(())
            })
        });
        _ = js::all(listings.collect()).await;
        offered.take()
    }

    pub fn warn(&self, server: &String, error: &Error) {
        if let Some(on_warning) = &self.on_warning {
            // There is nobody else to tell if it throws.
            _ = on_warning.call(array![object! { "server" => server, "error" => error }]);
        }
    }
}
