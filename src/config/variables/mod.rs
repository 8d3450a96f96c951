//! The placeholders of every app, and their values.

mod bare;
mod fill;
mod inputs;
mod placeholder;

pub use fill::{OwnEnv, Variables};
pub use inputs::{Input, read_vs_code_inputs};
