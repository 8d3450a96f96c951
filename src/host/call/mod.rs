//! One call: find the tool, validate, get consent, send. However it ends, it is audited.

mod batch;
mod consent;
mod lookup;
mod request;
mod send;
mod tracker;
#[cfg(feature = "npm")]
mod turn;
mod validation;

pub use batch::{CallBatch, PendingApproval};
pub use lookup::reach_as_asker;
pub use request::{CallRequest, CallTarget};
