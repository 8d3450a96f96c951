//! A Model Context Protocol client for Rust apps that run as WebAssembly in a browser or another JS runtime.
//!
//! ```no_run
//! use mcp_wasm_client::{Client, Result};
//! use serde_json::json;
//!
//! async fn add() -> Result<String> {
//!     let client = Client::connect("https://example.com/mcp").await?;
//!     let result = client.call_tool("add", json!({ "a": 1, "b": 2 })).await?;
//!     Ok(result.text())
//! }
//! ```
//!
//! [`Client`] has the calls and events, [`ClientBuilder`] the options and the closures that answer a server, and
//! [`Transport`] is for a channel of your own. The crate also compiles natively, for apps that render on a
//! server, but cannot connect there.

#![warn(missing_docs)]
// All clients share one instance, so one panic stops them all.
#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing)
)]
// A build of one feature leaves unused what only the others need.
#![cfg_attr(
    not(all(feature = "api", feature = "npm")),
    allow(dead_code, unused_imports, unused_macros)
)]

// A module imports only from those declared above it. `docs/architecture.md` has the picture.

mod error;
mod version;

#[cfg(feature = "client")]
#[doc(hidden)] // Public for the fuzz targets.
pub mod wire;

#[cfg(any(feature = "config", feature = "host"))]
mod glob;

mod js;

#[cfg(any(feature = "client", feature = "auth"))]
mod auth_provider;

#[cfg(any(feature = "auth", feature = "host"))]
#[allow(dead_code)]
mod store;

#[cfg(any(
    feature = "client",
    feature = "host",
    feature = "skills",
    feature = "code"
))]
mod protocol;

#[cfg(feature = "client")]
mod schema;

#[cfg(feature = "uri_template")]
mod uri_template;

#[cfg(feature = "client")]
mod deadline;

#[cfg(feature = "client")]
mod options;

#[cfg(any(feature = "client", feature = "host"))]
mod events;

#[cfg(feature = "client")]
mod context;

#[cfg(feature = "client")]
mod callbacks;

#[cfg(feature = "client")]
mod transport;

#[cfg(feature = "client")]
mod rpc;

#[cfg(feature = "client")]
mod session;

#[cfg(feature = "client")]
mod client;

#[cfg(feature = "auth")]
mod auth;

#[cfg(feature = "host")]
mod host;

#[cfg(any(feature = "config", feature = "skills"))]
mod yaml;

#[cfg(feature = "config")]
#[doc(hidden)] // Public for the fuzz targets.
pub mod config;

#[cfg(feature = "skills")]
mod skills;

#[cfg(feature = "code")]
mod code;

#[cfg(feature = "api")]
mod api;
#[cfg(feature = "api")]
pub use api::*;

#[cfg(feature = "npm")]
mod bindings;

// Without this, `wasm-pack test --chrome` skips the modules' own wasm tests.
#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Compiles the manual's examples.
#[cfg(all(doctest, feature = "api"))]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
