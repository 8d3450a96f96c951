//! A Model Context Protocol client for JavaScript runtimes.
//!
//! A module imports only from those declared above it. `docs/architecture.md` has the picture.

// A build of one feature leaves unused what only the others need.
#![cfg_attr(
    not(all(feature = "api", feature = "host")),
    allow(dead_code, unused_imports, unused_macros)
)]

pub mod error;
pub mod version;

#[cfg(feature = "client")]
pub mod wire;

pub mod js;

#[cfg(feature = "client")]
pub mod protocol;

#[cfg(feature = "client")]
pub mod schema;

#[cfg(feature = "uri_template")]
pub mod uri_template;

#[cfg(feature = "client")]
pub mod deadline;

#[cfg(feature = "client")]
pub mod options;

#[cfg(feature = "client")]
pub mod events;

#[cfg(feature = "client")]
pub mod context;

#[cfg(feature = "client")]
pub mod callbacks;

#[cfg(feature = "client")]
pub mod transport;

#[cfg(feature = "client")]
pub mod rpc;

#[cfg(feature = "client")]
pub mod session;

#[cfg(feature = "client")]
pub mod client;

#[cfg(feature = "auth")]
pub mod auth;

#[cfg(feature = "host")]
pub mod host;

#[cfg(any(feature = "config", feature = "skills"))]
pub mod yaml;

#[cfg(feature = "config")]
pub mod config;

#[cfg(feature = "skills")]
pub mod skills;

#[cfg(feature = "npm")]
pub mod bindings;
