//! The one place that touches the runtime: values, errors, promises, timers, URLs and `fetch`.
//!
//! An exception that unwinds through wasm skips every destructor, so nothing here lets one through.

mod abort;
mod body;
pub mod build;
mod builtins;
pub mod collections;
mod envelope;
mod error;
mod future;
mod keys;
mod listeners;
mod literal;
mod lock;
mod promise;
mod raw;
pub mod strings;
mod table;
mod text;
mod timer;
mod url;
mod value;

pub use abort::AbortOnDrop;
pub use body::{Body, Pieces, decode, fetch, header};
pub use build::ToJs;
pub use builtins::{construct, function, global, list_of, map, parse_json, set, stringify};
pub use envelope::request_envelope;
pub use error::{Error, Result};
pub use future::{Boxed, Changes, Slot, all, first, on_drop, rarely, spawn};
pub use keys::{KeySet, names_match, values_of};
pub use listeners::Listeners;
pub use literal::literal;
pub use lock::try_lock;
pub use promise::{promise, reject_all_promises, rejection, wait};
pub use raw::substring;
pub use table::Table;
pub use text::{excerpt, fill};
pub use timer::{Deadline, now, sleep, within};
pub use url::{describe_url, is_secure, page_origin, parse_url};
pub use value::{Items, Json};
pub use wasm_bindgen::JsValue;
