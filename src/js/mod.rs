//! The runtime: payloads, errors, tasks, timers, URLs and `fetch`.
//!
//! An exception that unwinds through wasm skips every destructor, so each import that can throw is caught.

mod abort;
mod async_context;
mod callback;
mod emitter;
mod error;
mod fields;
mod future;
pub mod http;
mod line;
mod literal;
mod lock;
mod payload;
mod promise;
mod runtime;
pub mod schema_ref;
mod table;
mod task;
mod text;
mod timer;
mod to_js;
#[cfg(feature = "npm")]
pub mod to_promise;
mod turns;
mod url;
mod view;
mod wording;

pub use abort::AbortOnDrop;
pub use async_context::AsyncContext;
pub use callback::{Callback, call_on_drop, closure};
pub use emitter::{Emitter, Event};
pub use error::{CallSite, Error, Result};
pub use fields::{Fields, copy_json};
pub use future::{Changes, Slot, all, first, on_drop, out_of_line, run_apart, unless};
pub use js_sys::JsString;
pub use line::{PlaceInLine, WaitingLine};
pub use literal::literal;
pub use lock::try_lock;
pub use payload::{Payload, parse_exactly, same};
pub use promise::{Aborted, Settlement, aborted, on_rejection, rejection, wait};
pub use runtime::{browser_origin, global, has_request_scopes};
pub use table::Table;
pub use task::{Boxed, spawn};
pub use text::{captures, excerpt, fill, matches, regexp};
pub use timer::{now, sleep, sleep_in_background, within};
pub use to_js::ToJs;
pub use turns::Turn;
pub use url::Url;
pub use view::FromField;
pub use wasm_bindgen::JsValue;
#[cfg(feature = "auth")]
pub use wording::option_name;
pub(crate) use {
    error::error,
    payload::{array, object},
    text::text,
    view::view,
};
