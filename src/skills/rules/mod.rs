//! What the extension demands of a host. Nothing here touches JS.

mod catalogue;
mod consent;
mod entry;
#[cfg(test)]
mod example;
mod frontmatter;
mod integrity;
mod paths;

pub use catalogue::{Catalogue, Summary};
pub use consent::{Consent, SkillAnswer, Standing};
pub use entry::{Expected, Invalid, MAX_ENTRY_BYTES, Skill};
pub use frontmatter::{MAX_FRONTMATTER_LENGTH, check_frontmatter};
pub use integrity::{Discrepancy, Measure};
