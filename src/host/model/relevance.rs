//! Which words of a tool a search looks at.

use super::strings::joined;
use crate::host::rank::Document;
use crate::js::{Payload, array};
use crate::protocol::view::ToolView;

/// Only so much of a tool's text, or of a query, is read.
pub const MAX_TEXT: u32 = 2000;

pub fn document(server: &str, tool: &Payload) -> Document {
    let tool = ToolView(tool);
    let parameters = tool.input_schema().get("properties").key_list();
    let name = array![tool.name(), tool.title().text()];
    let about = array![server.to_owned(), tool.description().text(), parameters];
    let start_of = |texts| String::from(joined(texts, " ").slice(0, MAX_TEXT));
    Document::new(start_of(&name), start_of(&about))
}
