//! `server.json`, with which the MCP registry describes a server. Its first drafts spelt the keys in snake case.

mod listing;
mod package;
mod value;

pub use listing::Listing;
