//! Sign-in: OAuth 2.1 as the MCP specification profiles it, behind the client's `AuthProvider` interface.
//!
//! ```text
//! provider ─ account (one per server) ─┬─ code_flow ─ popup, redirect, or the app's `authorize`
//!                                      ├─ machine (grants without a user)
//!                                      └─ session (stored tokens, refresh, revocation) ─ vault
//! ```
//!
//! Each grant starts from a `plan`, made by `discovery` and `registration`. A `flight` makes callers
//! in this realm share one piece of work, and the vault's lock does the same across tabs.

mod account;
mod challenge;
mod channel;
mod code_flow;
mod crypto;
mod discovery;
mod dpop;
mod flight;
mod http;
mod jwt;
mod machine;
mod plan;
mod popup;
mod provider;
mod recovery;
mod redirect;
mod registration;
mod scope;
mod session;
mod settings;
mod token_endpoint;
mod values;
mod vault;

pub use provider::{Provider, complete_sign_in};
