//! One of the host's servers, with its skills and what each user has allowed of them.

use super::identity::Identity;
use crate::js::{self, Callback, Error, array, object};
use crate::skills::rules::{Catalogue, Consent};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// A server may change its skills without a word.
const LIST_LIFETIME_MS: f64 = 240_000.0;
/// Beyond so many, whoever has been away longest is asked again.
const MAX_SCOPES: usize = 1000;

/// The host's digest of a server and of who is asking. Nothing is remembered without one.
pub type SkillScope = String;

pub struct Origin {
    pub name: String,
    pub identity: Identity,
    on_warning: Option<Callback>,
    /// It has declared the extension to someone.
    pub may_have_skills: Cell<bool>,
    pub reach: Cell<OriginReach>,
    consents: RefCell<VecDeque<(SkillScope, Rc<RefCell<Consent>>)>>,
    /// Only the last is kept, since a list can take megabytes of wasm memory.
    last_listing: RefCell<Option<SkillListing>>,
    /// Counts the reasons to list again.
    version: Cell<u32>,
}

/// What the server's status says of listing its skills. That status is only of whoever added the server.
#[derive(Clone, Copy)]
pub enum OriginReach {
    /// It is lazy, and a list is no reason to start it.
    Idle,
    Open,
    /// Another user may get in, and find skills.
    Refused,
}

struct SkillListing {
    scope: SkillScope,
    catalogue: Rc<Catalogue>,
    listed_at: f64,
}

impl Origin {
    pub fn new(name: String, identity: Identity, on_warning: Option<Callback>) -> Self {
        Self {
            name,
            identity,
            on_warning,
            may_have_skills: Cell::default(),
            reach: Cell::new(OriginReach::Open),
            consents: RefCell::default(),
            last_listing: RefCell::default(),
            version: Cell::default(),
        }
    }

    pub fn warn(&self, error: &Error) {
        if let Some(on_warning) = &self.on_warning {
            // There is nobody else to tell if it throws.
            _ = on_warning.call(array![object! { "server" => self.name, "error" => error }]);
        }
    }

    pub fn is_worth_listing(&self) -> bool {
        match self.reach.get() {
            OriginReach::Idle => false,
            OriginReach::Open => self.may_have_skills.get(),
            OriginReach::Refused => true,
        }
    }

    /// What this user has allowed, if they have ever loaded a skill.
    pub fn known_consent(&self, scope: &SkillScope) -> Option<Rc<RefCell<Consent>>> {
        let consents = self.consents.borrow();
        let (_, consent) = consents.iter().find(|(other, _)| other == scope)?;
        Some(consent.clone())
    }

    pub fn consent(&self, scope: &SkillScope) -> Rc<RefCell<Consent>> {
        let new =
            || Rc::new(Consent::new([&self.identity.address, scope.as_str()].concat()).into());
        let consent = self.known_consent(scope).unwrap_or_else(new);
        let mut consents = self.consents.borrow_mut();
        consents.retain(|(other, _)| other != scope);
        consents.push_front((scope.clone(), consent.clone()));
        // A call that still holds one would not hear that it was withdrawn.
        while consents.len() > MAX_SCOPES
            && let Some((_, oldest)) = consents.pop_back()
        {
            oldest.borrow_mut().forget(None);
        }
        consent
    }

    /// Withdraws every user's consent from one skill, or from all.
    pub fn forget(&self, uri: Option<&str>) {
        for (_, consent) in self.consents.borrow().iter() {
            consent.borrow_mut().forget(uri);
        }
    }

    pub fn version(&self) -> u32 {
        self.version.get()
    }

    pub fn outdate(&self) {
        self.version.set(self.version().wrapping_add(1));
        self.last_listing.take();
    }

    pub fn fresh_catalogue(&self, scope: &SkillScope) -> Option<Rc<Catalogue>> {
        let listing = self.last_listing.borrow();
        let listing = listing.as_ref().filter(|listing| listing.scope == *scope)?;
        (js::now() - listing.listed_at <= LIST_LIFETIME_MS).then(|| listing.catalogue.clone())
    }

    /// `version` is that from before the listing began.
    pub fn keep_catalogue(&self, scope: &SkillScope, catalogue: &Rc<Catalogue>, version: u32) {
        if version == self.version() {
            self.last_listing.replace(Some(SkillListing {
                scope: scope.clone(),
                catalogue: catalogue.clone(),
                listed_at: js::now(),
            }));
        }
    }
}
