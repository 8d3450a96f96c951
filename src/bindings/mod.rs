//! Every wasm export, and no logic.

#[cfg(feature = "auth")]
mod auth;
#[cfg(feature = "client")]
mod auth_provider;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "client")]
mod client_options;
#[cfg(feature = "client")]
mod client_source;
#[cfg(feature = "code")]
mod code;
#[cfg(feature = "config")]
mod config;
mod error;
#[cfg(feature = "client")]
mod framing;
#[cfg(target_family = "wasm")]
mod heap;
#[cfg(feature = "host")]
mod host;
#[cfg(feature = "host")]
mod host_client;
#[cfg(feature = "host")]
mod host_connector;
#[cfg(feature = "host")]
mod host_views;
pub mod listeners;
#[cfg(feature = "host")]
mod model;
mod panic;
#[cfg(feature = "host")]
mod sampling;
#[cfg(feature = "client")]
mod schema;
#[cfg(feature = "skills")]
mod skills;
#[cfg(feature = "uri_template")]
mod uri_template;
