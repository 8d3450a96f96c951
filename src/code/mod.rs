//! Programmatic tool calling: a model's script calls a host's tools from a sandbox.
//!
//! `typescript` writes tools' types, `limits` and `report` are plain Rust, and `run` drives a script. The engine and
//! its worker are in `pkg-template/code`.

mod catalogue;
mod limits;
mod report;
mod result;
mod run;
mod sandbox;
mod server;
mod typescript;

pub use catalogue::HostTools;
pub use server::{read_limits, run, server, types};
pub use typescript::tools_module;
