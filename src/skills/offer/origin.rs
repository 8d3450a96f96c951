//! One of the host's servers, with its skills and what the user has allowed of them.

use super::identity::Identity;
use crate::js::{self, JsValue, Payload, Result, object};
use crate::skills::listed::ListedSkill;
use crate::skills::rules::{Catalogue, Consent, Summary};
use crate::skills::source::SkillSource;
use std::cell::{Cell, RefCell};

/// A slow server holds up the model's list of tools for this long at most.
const LIST_TIMEOUT_MS: u32 = 10_000;
/// For the names and descriptions of one server's skills, which stay in wasm memory.
const MAX_CATALOGUE_BYTES: usize = 4 * 1024 * 1024;
/// The host asks for the tools again every few minutes, and an older list is then fetched anew.
const LIST_LIFETIME_MS: f64 = 60_000.0;
const MAX_FAULTS: usize = 100;

pub struct Origin {
    pub name: String,
    pub identity: Identity,
    pub consent: RefCell<Consent>,
    pub catalogue: RefCell<Catalogue>,
    /// The client, while it is connected and declares the extension.
    client: RefCell<Option<JsValue>>,
    /// Counts the reasons to list again.
    version: Cell<u32>,
    listed_version: Cell<u32>,
    listed_at: Cell<f64>,
}

impl Origin {
    pub fn new(name: String, identity: Identity) -> Self {
        Self {
            name,
            consent: Consent::new(identity.address.clone()).into(),
            identity,
            catalogue: RefCell::default(),
            client: RefCell::default(),
            version: Cell::default(),
            listed_version: Cell::default(),
            listed_at: Cell::default(),
        }
    }

    /// Returns whether the skills on offer may have changed.
    pub fn set_client(&self, client: Option<JsValue>) -> bool {
        let has_skills = |client: &JsValue| {
            matches!(
                SkillSource::if_declared(client, &JsValue::UNDEFINED),
                Ok(Some(_))
            )
        };
        let client = client.filter(has_skills);
        let is_new = self.client.replace(client.clone()) != client;
        if is_new {
            self.outdate();
        }
        is_new
    }

    pub fn has_skills(&self) -> bool {
        self.client.borrow().is_some()
    }

    pub fn outdate(&self) {
        self.version.set(self.version.get() + 1);
    }

    pub fn source(&self, options: &Payload) -> Result<Option<SkillSource>> {
        let client = self.client.borrow().clone();
        client
            .map(|client| SkillSource::of(&client, options))
            .transpose()
    }

    /// Lists the skills again if they may have changed. Returns what was wrong with those that are left out.
    pub async fn refresh(&self) -> Result<Vec<js::Error>> {
        if js::now() - self.listed_at.get() > LIST_LIFETIME_MS {
            self.outdate();
        }
        let version = self.version.get();
        let source = self.source(&object! { "timeout" => LIST_TIMEOUT_MS })?;
        let Some(source) = source.filter(|_| version != self.listed_version.get()) else {
            return Ok(Vec::new());
        };
        let (mut summaries, mut faults, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut take = |listed: Result<ListedSkill>| match listed {
            Ok(ListedSkill { skill, .. }) => {
                self.consent.borrow_mut().observe(&skill);
                bytes += skill.uri.len() + skill.description.len();
                if bytes <= MAX_CATALOGUE_BYTES {
                    summaries.push(Summary::from(&skill));
                }
            }
            Err(error) if faults.len() < MAX_FAULTS => faults.push(error),
            Err(_) => {}
        };
        source.list(&mut take).await?;
        if bytes > MAX_CATALOGUE_BYTES {
            faults.push(js::error!(
                Limit,
                "The server's skills have over 4 MiB of descriptions. The rest are not listed."
            ));
        }
        // A listing that began later may have ended sooner.
        if version > self.listed_version.get() {
            self.listed_version.set(version);
            self.listed_at.set(js::now());
            self.catalogue.replace(Catalogue::new(summaries));
        }
        Ok(faults)
    }
}
