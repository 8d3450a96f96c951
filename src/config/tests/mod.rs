//! `parse` as a whole, from text to servers and problems.

mod formats;
mod limits;
mod pasted;
mod properties;
mod registry;
mod restrictions;
mod secrets;
mod support;
