//! A server's skills as one user reaches them.

use super::origin::{Origin, SkillScope};
use crate::js::{self, Fields, Payload, Result, array, error};
use crate::skills::listed::ListedSkill;
use crate::skills::rules::{Catalogue, Consent, Summary};
use crate::skills::source::SkillSource;
use std::cell::RefCell;
use std::rc::Rc;

/// For the names and descriptions of one server's skills, which stay in wasm memory.
const MAX_CATALOGUE_BYTES: usize = 4 * 1024 * 1024;
const MAX_FAULTS: usize = 100;

pub struct SkillAccess {
    pub origin: Rc<Origin>,
    pub source: SkillSource,
    /// `None` where the host cannot see who is asking.
    pub scope: Option<SkillScope>,
}

impl SkillAccess {
    /// `context` is that of a call, with the host's `askerAt`, and `options` are for each request. `None` unless the
    /// server is connected and declares the extension.
    pub async fn open(
        origin: &Rc<Origin>,
        context: &Fields,
        options: &Payload,
    ) -> Result<Option<Self>> {
        let server = js::wait(context.invoke("askerAt", array![origin.name, options])).await?;
        let server = Fields::of(&server, "A server")?;
        let (Some(client), scope) = (server.value("client")?, server.string("scope")?) else {
            return Ok(None);
        };
        let source = SkillSource::if_declared(&client, options)?;
        origin
            .may_have_skills
            .update(|before| before || source.is_some());
        Ok(source.map(|source| Self {
            origin: origin.clone(),
            source,
            scope,
        }))
    }

    /// Without a scope, it lasts for this call alone.
    pub fn consent(&self) -> Rc<RefCell<Consent>> {
        match &self.scope {
            Some(scope) => self.origin.consent(scope),
            None => Rc::new(Consent::new(String::new()).into()),
        }
    }

    /// Lists the skills if they may have changed, and warns of those that are left out.
    pub async fn catalogue(&self) -> Result<Rc<Catalogue>> {
        let (origin, scope) = (&self.origin, self.scope.as_ref());
        if let Some(catalogue) = scope.and_then(|scope| origin.fresh_catalogue(scope)) {
            return Ok(catalogue);
        }
        let version = origin.version();
        let consent = scope.and_then(|scope| origin.known_consent(scope));
        let (mut summaries, mut faults, mut bytes) = (Vec::new(), Vec::new(), 0);
        for listed in self.source.list().await? {
            match listed {
                Ok(ListedSkill { skill, .. }) => {
                    if let Some(consent) = &consent {
                        consent.borrow_mut().observe(&skill);
                    }
                    bytes += skill.uri.len() + skill.description.len();
                    if bytes <= MAX_CATALOGUE_BYTES {
                        summaries.push(Summary::from(&skill));
                    }
                }
                Err(error) if faults.len() < MAX_FAULTS => faults.push(error),
                Err(_) => {}
            }
        }
        if bytes > MAX_CATALOGUE_BYTES {
            faults.push(error!(
                Limit,
                "The server's skills have over 4 MiB of descriptions. The rest are not listed."
            ));
        }
        faults.iter().for_each(|fault| origin.warn(fault));
        let catalogue = Rc::new(Catalogue::new(summaries));
        if let Some(scope) = scope {
            origin.keep_catalogue(scope, &catalogue, version);
        }
        Ok(catalogue)
    }
}
