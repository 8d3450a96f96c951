//! What the app gave to one client: options, limits, listeners and callbacks.

mod callbacks;
mod elicitation;
mod events;
mod limits;
mod mismatch;
mod options;

pub use events::Event;
pub use limits::{DEFAULT_MESSAGE_BYTES, Limits};
pub use mismatch::mismatch;
pub use options::{check_field, copy_argument, read_headers, timeout_of};

use crate::js::{Boxed, Changes, Error, JsValue, Json, Listeners, Result};
use crate::protocol::version_named;
use crate::version::Version;
use crate::{error, object};
use std::cell::Cell;
use std::rc::Rc;

pub struct App {
    /// A checked copy, so later edits by the app change nothing.
    pub options: JsValue,
    pub limits: Limits,
    pub timeout_ms: f64,
    pub pinned: Option<Version>,
    /// Notified when anything that a background task of this client waits for has changed.
    pub changes: Changes,
    pub listeners: Rc<Listeners>,
    url_elicitations: elicitation::Outstanding,
    closed: Cell<bool>,
}

impl App {
    pub fn new(given: &JsValue) -> Result<Rc<Self>> {
        let options = options::read(given)?;
        let version = options.get("protocolVersion");
        let pinned = version_named(&version);
        if version.is_present() && pinned.is_none() {
            return Err(error!(
                Usage,
                "protocolVersion {} is not one that this client speaks.", version
            ));
        }
        let app = Self {
            limits: Limits::read(&options.get("limits"))?,
            timeout_ms: timeout_of(&options, 60_000.0)?,
            options,
            pinned,
            changes: Changes::default(),
            listeners: Listeners::new(&events::NAMES, JsValue::from),
            url_elicitations: elicitation::Outstanding::default(),
            closed: Cell::new(false),
        };
        if app.has("roots") {
            app.set_roots(&app.options.get("roots"))?;
        }
        Ok(Rc::new(app))
    }

    pub fn has(&self, option: &'static str) -> bool {
        self.options.has(option)
    }

    pub fn client_info(&self) -> JsValue {
        let default =
            object! { "name" => "mcp-wasm-client", "version" => env!("CARGO_PKG_VERSION") };
        self.options.get("clientInfo").or(&default)
    }

    pub fn too_many_requests(&self) -> Error {
        let template = "The server has more than {} requests open at once. Raise limits.maxServerRequests to allow it.";
        error!(Limit, template, self.limits.server_requests)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    pub fn mark_closed(&self) {
        self.closed.set(true);
        self.changes.notify();
    }

    /// Lets go of the app's functions, which may refer to the client and so keep it from being collected.
    pub fn release(&self) {
        self.listeners.clear();
        self.options
            .keys()
            .for_each(|name| self.options.remove_key(&name));
    }

    pub fn until_closed(&self) -> Boxed<'_, ()> {
        self.changes.until(|| self.is_closed())
    }
}
