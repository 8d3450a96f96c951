//! The config files of other MCP hosts. Nothing here runs a command or reads a file or the environment.
//!
//! `syntax` turns any file into JSON text. `locations` finds the entries in it, `entry` and `registry` read each one,
//! and `policy` applies what the rest of the file says about it. `parse` takes them in that order.

// A parse ends at its first such error, so the size of one costs nothing.
#![allow(clippy::result_large_err)]

mod app;
mod endpoint;
mod entry;
mod findings;
mod json;
mod locations;
mod output;
mod parse;
mod pasted;
mod platform;
mod policy;
mod reader;
mod recognition;
mod registry;
mod shell;
mod syntax;
#[cfg(test)]
mod tests;
mod variables;

pub use output::ParsedConfig;
pub use parse::{MAX_LENGTH, parse, too_long};
pub use platform::Platform;
