//! The two HTTP transports, and what they share.
//!
//! ```text
//! Streamable ─┬─ stream     server-sent events, through fetch or EventSource
//! HttpSse ────┘    └─ Endpoint   one request: credentials, sign-in, redirects
//!                       ├─ cors      why did fetch fail?
//!                       └─ refusal   what does this status mean?
//! ```

mod cors;
mod credentials;
mod endpoint;
mod event_source;
mod http_sse;
mod redirect;
mod refusal;
mod reply;
mod seats;
mod stream;
mod streamable;

pub use credentials::is_from_provider;
pub use endpoint::Endpoint;
pub use http_sse::HttpSse;
pub use seats::Seat;
pub use stream::Cursor;
pub use streamable::Streamable;
