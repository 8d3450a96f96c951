//! What one user has allowed of one server's skills.

use super::entry::{MAX_SKILL_BYTES, Skill};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkillAnswer {
    No,
    Once,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// The user said "always" to just this content.
    Allowed,
    Undecided,
    /// The user allowed it before, with other content.
    Changed,
}

struct SkillGrant {
    skill: Rc<Skill>,
    fingerprint: Option<String>,
    is_lasting: bool,
    is_loaded: bool,
    /// Of a skill whose entry has no sizes to add up.
    bytes_read: u64,
}

pub struct Consent {
    /// Names the server and the user, so that a fingerprint holds for no other.
    owner: String,
    grants: Vec<SkillGrant>,
}

impl Consent {
    pub fn new(owner: String) -> Self {
        Self {
            owner,
            grants: Vec::new(),
        }
    }

    pub fn fingerprint(&self, skill: &Skill) -> Option<String> {
        skill.fingerprint(&self.owner)
    }

    /// Takes in the server's current entry. Other content ends the consent, even if the old content comes back.
    pub fn observe(&mut self, skill: &Skill) -> Standing {
        let Some(grant) = self
            .grants
            .iter_mut()
            .find(|grant| grant.skill.uri == skill.uri)
        else {
            return Standing::Undecided;
        };
        let fingerprint = skill.fingerprint(&self.owner);
        if grant.fingerprint != fingerprint {
            (grant.is_lasting, grant.is_loaded) = (false, false);
            Standing::Changed
        } else if grant.is_lasting {
            Standing::Allowed
        } else {
            Standing::Undecided
        }
    }

    pub fn record(&mut self, skill: &Rc<Skill>, answer: SkillAnswer) {
        self.forget(Some(&skill.uri));
        if answer == SkillAnswer::No {
            return;
        }
        let fingerprint = self.fingerprint(skill);
        let is_lasting = answer == SkillAnswer::Always && fingerprint.is_some();
        self.grants.push(SkillGrant {
            skill: skill.clone(),
            fingerprint,
            is_lasting,
            is_loaded: false,
            bytes_read: 0,
        });
    }

    /// Lets the skill's other files be read. False if consent ended while its `SKILL.md` was on its way.
    pub fn mark_loaded(&mut self, skill: &Skill) -> bool {
        let grant = self.grant_for(skill);
        grant.map(|grant| grant.is_loaded = true).is_some()
    }

    /// The entries that loaded skills were approved with.
    pub fn loaded(&self) -> impl Iterator<Item = &Rc<Skill>> {
        self.grants
            .iter()
            .filter(|grant| grant.is_loaded)
            .map(|grant| &grant.skill)
    }

    pub fn is_loaded(&mut self, skill: &Skill) -> bool {
        self.grant_for(skill).is_some_and(|grant| grant.is_loaded)
    }

    /// False once the skill has given more than one may have.
    pub fn count_read(&mut self, skill: &Skill, bytes: u64) -> bool {
        let Some(grant) = self.grant_for(skill).filter(|_| !skill.has_sizes()) else {
            return true;
        };
        grant.bytes_read += bytes;
        grant.bytes_read <= MAX_SKILL_BYTES
    }

    /// One skill, or all.
    pub fn forget(&mut self, uri: Option<&str>) {
        self.grants
            .retain(|grant| uri.is_some_and(|uri| grant.skill.uri != uri));
    }

    /// The grant for just this content.
    fn grant_for(&mut self, skill: &Skill) -> Option<&mut SkillGrant> {
        let fingerprint = self.fingerprint(skill);
        let mut grants = self.grants.iter_mut();
        grants.find(|grant| grant.skill.uri == skill.uri && grant.fingerprint == fingerprint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skills::rules::example::{entry, file, skill};

    fn with_resources(resources: serde_json::Value) -> Rc<Skill> {
        let mut entry = entry();
        entry["resources"] = resources;
        Rc::new(skill(&entry))
    }

    #[test]
    fn only_always_is_remembered() {
        let skill = Rc::new(skill(&entry()));
        for (answer, standing, loads) in [
            (SkillAnswer::Always, Standing::Allowed, true),
            (SkillAnswer::Once, Standing::Undecided, true),
            (SkillAnswer::No, Standing::Undecided, false),
        ] {
            let mut consent = Consent::new("s".into());
            consent.record(&skill, answer);
            assert_eq!(consent.loaded().count(), 0);
            assert_eq!(
                (consent.observe(&skill), consent.mark_loaded(&skill)),
                (standing, loads)
            );
        }
    }

    #[test]
    fn other_content_ends_consent_for_good() {
        let [old, new] =
            ["a", "b"].map(|content| with_resources([file("SKILL.md", content)].into()));
        let mut consent = Consent::new("s".into());
        consent.record(&old, SkillAnswer::Always);
        assert!(consent.mark_loaded(&old));
        assert_eq!(consent.observe(&new), Standing::Changed);
        assert_eq!(consent.loaded().count(), 0);
        assert!(!consent.mark_loaded(&new));
        assert_eq!(consent.observe(&old), Standing::Undecided);
    }

    #[test]
    fn a_dynamic_skill_is_asked_about_every_time_and_has_a_total() {
        let skill = with_resources("dynamic".into());
        let mut consent = Consent::new("s".into());
        consent.record(&skill, SkillAnswer::Always);
        assert_eq!(consent.observe(&skill), Standing::Undecided);
        assert!(consent.count_read(&skill, MAX_SKILL_BYTES));
        assert!(!consent.count_read(&skill, 1));
    }
}
