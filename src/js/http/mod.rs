//! `fetch`, and reading bytes without bringing them into wasm.

mod bytes;
mod headers;
mod network;
mod request;
mod response;

pub use bytes::{Pieces, decode};
pub use headers::Headers;
pub use network::{NetworkError, unused_proxy_advice};
pub use request::{Cookies, Fetch, Redirects, RequestInit, Verb};
pub use response::Response;
