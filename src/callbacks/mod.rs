//! Answering what a server asks of the client, in either era. It can use only what was declared.

mod form;
mod link_offer;
mod refusal;
mod responder;
mod sampling;

pub use responder::{Declaration, Responder};
