//! From the text of a file to JSON, whatever its syntax.

mod detect;
mod document;
mod jsonc;
mod position;
mod toml;
mod yaml;

pub use detect::{Syntax, detect, tidy};
pub use document::Document;
