//! The extension `io.modelcontextprotocol/skills`. It reaches a server through a client's public methods, as an app would.
//!
//! `rules` is plain Rust. `source` asks a server and applies the rules, and `offer` gives the skills of a host's servers
//! to a model.

mod content;
mod errors;
mod frontmatter;
mod listed;
mod offer;
mod rules;
mod source;
mod views;

pub use listed::ListedSkill;
pub use offer::{Offer, SkillRequest, TOOL_NAMES};
pub use source::SkillSource;
