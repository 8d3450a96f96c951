//! A server's sampling request as a model's, and the model's response as the server's result.

mod limits;
mod messages;
mod pick;
mod reasoning;
mod request;
mod result;
mod server_request;
mod tools;

pub use pick::pick_model;
pub use request::{SamplingOptions, to_request};
pub use result::to_result;
