//! Following a `$ref` within its own document.

pub use crate::js::schema_ref::{document_of, name_in, resolve};
