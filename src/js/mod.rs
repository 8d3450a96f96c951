//! The one place that touches the runtime: values, errors, promises, timers, URLs and `fetch`.
//!
//! An exception that unwinds through wasm skips every destructor, so nothing here lets one through.

mod abort;
mod body;
mod error;
mod future;
mod literal;
mod promise;
mod text;
mod timer;
mod url;
mod value;

pub use abort::AbortOnDrop;
pub use body::{Body, Pieces, decode, fetch, header};
pub use error::{Error, Result};
pub use future::{Boxed, Changes, Slot, Table, all, first, on_drop, spawn};
pub use literal::literal;
pub use promise::{promise, reject_all_promises, rejection, wait};
pub use text::{excerpt, fill};
pub use timer::{Deadline, now, sleep};
pub use url::{describe_url, is_secure, page_origin, parse_url};
pub use value::{Items, Json, ToJs, array, construct, function, global, object, parse_json, stringify};
pub use wasm_bindgen::JsValue;
