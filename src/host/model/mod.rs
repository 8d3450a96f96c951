//! What passes between MCP and a model: tools, calls, results and sampling, in each API's format.
//!
//! Nothing here knows of servers or consent. The texts, schemas and media stay in JS.

pub mod answers;
pub mod api;
mod apis;
pub mod arguments;
pub mod attached;
mod attachment;
pub mod budget;
pub mod content;
pub mod declaration;
mod file_header;
pub mod format;
pub mod framework;
pub mod instructions;
mod json;
pub mod long_text;
mod media;
mod message;
pub mod near_miss;
pub mod outcome;
pub mod reader;
pub mod relevance;
mod repeats;
pub mod result;
pub mod sampling;
pub mod schema;
pub mod search;
pub mod stop;
mod strings;
