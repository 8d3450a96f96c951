//! What the app gives to a client and to a call, once it has been checked. `bindings/` reads these from JS.

mod call;
mod client;
mod hooks;
mod limits;

pub use call::{CallOptions, Observer};
pub use client::{ClientOptions, checked_roots};
pub use hooks::{Handler, HandlerContext, HeaderSource, Hooks};
pub use limits::Limits;
