//! Calls, and the requests that they are made of.
//!
//! A [`Call`] is one thing that the app asked for, with its deadline and signal. It may take many requests,
//! over several [`Link`]s. Every way for it to end drops its future, and drop guards do the rest.

mod call;
mod call_errors;
mod calls;
mod link;
pub mod resend;
mod routing;
mod sending;
mod serve;
mod subscription;

pub use call::{Call, CallRole, CallState, CallTask};
pub use calls::Calls;
pub use link::{Contact, Link};
pub use subscription::Subscription;
