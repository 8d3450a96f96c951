//! The skills of a host's servers, as tools with which a model loads one and reads its files.

mod calls;
mod origin;
mod origins;
mod tools;

pub use calls::Offer;
