//! From the text of a file to JSON, whatever its syntax.

mod detect;
mod document;
mod jsonc;
mod position;
mod tidy;
mod toml;
mod yaml;

pub use detect::{Syntax, detect};
pub use document::ConfigDocument;
pub use tidy::tidy;
