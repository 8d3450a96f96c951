//! JSON-RPC envelopes, and what the client knows about each method and about a server.

pub mod code;
mod incoming;
pub mod method;
mod request;
mod server_facts;

pub use incoming::{
    Incoming, ensure_list, excerpt_of_json, is_empty_json, numeric_id, read_text, rpc_error,
};
pub use method::{Method, Topic};
pub use request::Request;
pub use server_facts::{ServerFacts, TASKS_EXTENSION, best_version, version_named};
