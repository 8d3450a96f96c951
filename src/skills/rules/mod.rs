//! What the extension demands of a host. Nothing here touches JS.

mod catalogue;
mod consent;
mod entry;
#[cfg(test)]
mod example;
mod integrity;
mod paths;

pub use catalogue::{Catalogue, Summary};
pub use consent::{Consent, SkillAnswer, Standing};
pub use entry::{
    Expected, Invalid, MAX_SKILL_BYTES, Skill, WrittenFile, WrittenResources, WrittenSkill,
};
pub use integrity::{Discrepancy, Measure};
