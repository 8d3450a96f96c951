//! The runtime: payloads, errors, tasks, timers, URLs and `fetch`.
//!
//! An exception that unwinds through wasm skips every destructor, so each import that can throw is caught.

mod abort;
mod async_context;
mod callback;
mod emitter;
mod envelope;
mod error;
mod fields;
mod future;
pub mod http;
mod literal;
mod lock;
mod payload;
mod promise;
mod runtime;
mod table;
mod task;
mod text;
mod timer;
mod to_js;
pub mod untyped;
mod url;

pub use abort::AbortOnDrop;
pub use async_context::AsyncContext;
pub use callback::{Callback, closure};
pub use emitter::{Emitter, Event, Listener, ListenerId};
pub use envelope::request_envelope;
pub use error::{CallSite, Error, Result};
pub use fields::{Fields, copy_json};
pub use future::{Changes, Slot, all, first, on_drop, out_of_line, run_apart};
pub use js_sys::JsString;
pub use literal::literal;
pub use lock::try_lock;
pub use payload::{Items, Payload, same};
pub use promise::{Aborted, Settlement, aborted, on_rejection, rejection, wait};
pub use runtime::{browser_origin, global, has_request_scopes};
pub use table::Table;
pub use task::{Boxed, spawn, spawn_guarded};
pub use text::{captures, excerpt, fill, matches, regexp};
pub use timer::{Sleep, now, sleep, sleep_in_background, within};
pub use to_js::ToJs;
pub use url::Url;
pub use wasm_bindgen::JsValue;
pub(crate) use {
    error::error,
    payload::{array, object},
    text::text,
};

// These go with `untyped`.
pub use crate::bindings::promise::promise;
pub use untyped::body::{Body, Pieces, decode, fetch, header};
pub use untyped::builtins::{construct, function, list_of, map, parse_json, set, stringify};
pub use untyped::deadline::Deadline;
pub use untyped::keys::{KeySet, names_match, values_of};
pub use untyped::listeners::Listeners;
pub use untyped::raw::substring;
pub use untyped::url::{describe_url, is_secure, page_origin, parse_url};
pub use untyped::value::Json;
pub use untyped::{collections, raw, strings};
