//! The host as a Rust app sees it.

mod approval;
mod builder;
mod call;
mod direct_client;
mod direct_connector;
#[cfg(feature = "auth")]
mod direct_sign_ins;
mod events;
mod function;
mod handle;
mod model;
mod reports;
mod server;
mod servers;

pub use crate::host::model::format::ModelFormat;
pub use crate::host::reports::CallStatus;
pub use crate::host::rules::consent::{CallOrigin, CallOutcome, ConsentDecision};
pub use crate::host::rules::recovery::ServerStatus;
pub use approval::{ApprovalRequest, Decision};
pub use builder::HostBuilder;
pub use call::HostCall;
pub use function::Function;
pub use handle::Host;
pub use model::{MediaKind, ToolList};
pub use reports::{AuditEvent, CallState, CatalogueEntry, FromServer, ServerState};
pub use server::Server;
