//! Negotiation, reconnection, and the two eras. No module above this one asks which era it is in.
//!
//! ```text
//! connect ─ handshake ─▶ connected ─ link lost ─▶ reconnecting ─ handshake, restore ─┐
//!                           ▲  ├ streams: keeps the notification streams             │
//!                           │  └ liveness: probes a silent link                      │
//!                           └────────────────────────────────────────────────────────┘
//! ```
//!
//! `rules/` decides, in plain Rust. The files beside it wait and send.

mod handshake;
pub mod lifecycle;
mod liveness;
mod notices;
mod request_meta;
mod result_challenge;
mod revalidation;
pub mod rounds;
mod rules;
pub mod send;
pub mod settings;
mod state;
mod stream;
mod streams;
mod url_visits;
mod watches;

pub use state::{Session, TaskStyle};
