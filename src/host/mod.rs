//! Many servers behind one model.
//!
//! ```text
//! Host ── HostedServer ── ServerConnection ── a client    a server outlives its connections, one per attempt
//!  │           ├───────── Scope, status, ToolCatalogue, ServerCache, and a guest HostedServer for each other scope
//!  │           └───────── SharedServer: switches, and Approvals by scope
//!  └───── CallBatch: find, validate, consent, send, audit
//! ```
//!
//! Clients are reached through the traits of `client` and `connector`. Tools, arguments and results stay in JS.
//! A module imports from no group below its own.

mod name_map;

mod lines;
pub mod model;
mod names;
mod rank;
pub mod rules;
mod unicode;

pub mod client;
pub mod functions;
pub mod interop;

pub mod scope;
pub mod storage;

pub mod catalogue;
mod cut_results;
pub mod options;
pub mod query;
pub mod reports;
mod switches;

pub mod server_config;

pub mod connector;

pub mod context;
pub mod events;

pub mod server;

pub mod servers;

pub mod call;
mod offerings;

mod model_reads;
pub mod model_tools;

pub mod model_calls;
