//! The skills of a host's servers, as tools with which a model loads one and reads its files.

mod access;
mod calls;
mod identity;
mod origin;
mod origins;
mod request;
mod tools;

pub use calls::Offer;
pub use request::{SkillRequest, TOOL_NAMES};
