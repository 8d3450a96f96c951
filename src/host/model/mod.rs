//! What passes between MCP and a model: tools, calls, results and sampling, in each API's format.
//!
//! Nothing here knows of servers or consent. The texts, schemas and media stay in JS.

pub mod answers;
pub mod api;
mod apis;
pub mod arguments;
mod attachment;
pub mod content;
pub mod declaration;
mod file_header;
pub mod format;
pub mod framework;
mod json;
mod media;
pub mod outcome;
pub mod relevance;
pub mod sampling;
pub mod schema;
pub mod search;
pub mod stop;
mod strings;
