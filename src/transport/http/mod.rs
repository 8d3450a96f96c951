//! The two HTTP transports, and what they share.
//!
//! ```text
//! Streamable ─┬─ events     server-sent events, through fetch or EventSource
//! HttpSse ────┘    └─ Endpoint   one request: credentials, sign-in, redirects
//!                       ├─ cors      why did fetch fail?
//!                       └─ refusal   what does this status mean?
//! ```

mod connection_slots;
mod cors;
mod credentials;
mod endpoint;
mod events;
mod http_sse;
mod redirect;
mod refusal;
mod remote;
mod reply;
mod session_refusal;
mod streamable;

pub use connection_slots::streams_are_rationed;
pub use endpoint::Endpoint;
pub use http_sse::HttpSse;
pub use streamable::Streamable;
