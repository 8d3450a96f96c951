//! JSON-RPC envelopes, and what the client knows about each method and about a server.

#[cfg(any(feature = "host", feature = "code"))]
pub mod audience;
#[cfg(any(feature = "host", feature = "code"))]
pub mod block;
pub mod code;
#[cfg(feature = "client")]
mod incoming;
pub mod method;
#[cfg(feature = "client")]
mod request;
#[cfg(feature = "client")]
mod server_facts;
pub mod view;

#[cfg(feature = "client")]
pub use incoming::{
    Incoming, ensure_list, excerpt_of_json, is_empty_json, numeric_id, read_text, rpc_error,
};
pub use method::{Method, Topic};
#[cfg(feature = "client")]
pub use request::Request;
#[cfg(feature = "client")]
pub use server_facts::{ServerFacts, best_version, version_named};
