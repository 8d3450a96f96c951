//! Which words of a tool a search looks at.

use super::strings::joined;
use crate::host::rank::{self, Document};
use crate::js::{Payload, array};

/// Only so much of a tool's text, or of a query, is read.
pub const MAX_TEXT: u32 = 2000;

pub fn document(server: &str, tool: &Payload) -> Document {
    let title = tool.get("title").or(tool.get("annotations").get("title"));
    let parameters = tool.get("inputSchema").get("properties").key_list();
    let name = array![tool.get("name"), title.text()];
    let about = array![
        server.to_owned(),
        tool.get("description").text(),
        parameters
    ];
    let start_of = |texts| String::from(joined(texts, " ").slice(0, MAX_TEXT));
    Document::new(start_of(&name), start_of(&about))
}

/// The positions of the `limit` best documents, best first.
pub fn best(query: &str, documents: &[&Document], limit: usize) -> Vec<usize> {
    let query = &query[..query.floor_char_boundary(MAX_TEXT as usize)];
    let best = rank::ranked(query, documents).take(limit);
    best.map(|standing| standing.position).collect()
}
