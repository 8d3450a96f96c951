//! What people paste that is not a file: URLs, and command lines from a README.

mod add_command;
mod command;
mod lines;
mod pasted_entry;
mod url;

pub use lines::read;
pub use pasted_entry::PastedEntry;
