//! The options of a host and of its calls, read and checked once.

use super::interop::store::AppStore;
use crate::js::{Callback, Fields, JsString, JsValue, Payload, Result, error};
use std::rc::Rc;
use web_sys::AbortSignal;

pub const DEFAULT_PATIENCE_MS: f64 = 2500.0;
/// With nothing to show yet, waiting so many times longer costs less than going on.
pub const PATIENCE_WHILE_NONE_READY: f64 = 4.0;

pub struct HostOptions {
    pub approve: Callback,
    pub patience_ms: f64,
    pub cache: Option<Rc<AppStore>>,
    pub approvals: Option<Rc<AppStore>>,
}

impl HostOptions {
    pub const KEYS: [&str; 7] = [
        "servers",
        "approve",
        "stdio",
        "clientOptions",
        "patience",
        "cache",
        "approvals",
    ];

    pub fn read(options: &Fields) -> Result<Self> {
        let no_approve = || {
            error!(
                Usage,
                "createHost() needs approve, a function that says whether a call may run."
            )
        };
        Ok(Self {
            approve: options.callback("approve")?.ok_or_else(no_approve)?,
            patience_ms: options.number("patience")?.unwrap_or(DEFAULT_PATIENCE_MS),
            cache: AppStore::read(options, "cache")?,
            approvals: AppStore::read(options, "approvals")?,
        })
    }
}

pub struct BatchOptions {
    pub signal: Option<AbortSignal>,
    pub timeout_ms: Option<f64>,
    pub meta: Option<Payload>,
    pub tag: Option<JsValue>,
    pub approve: Option<Callback>,
    pub on_call: Option<Callback>,
    pub on_progress: Option<Callback>,
    pub has_headers: bool,
    /// Task ids by call id.
    tasks: Fields,
    /// The options that the host has no use for, which the client reads and checks.
    pub for_client: Payload,
}

impl BatchOptions {
    pub fn read(options: &JsValue) -> Result<Self> {
        let options = Fields::of(options, "options")?;
        let for_client = Payload::of(&options.source()).shallow_copy();
        for key in ["_meta", "approve", "onCall", "onprogress", "tasks"] {
            for_client.remove(key);
        }
        Ok(Self {
            signal: options.signal()?,
            timeout_ms: options.number("timeout")?,
            meta: read_meta(&options)?,
            tag: options.value("tag")?,
            approve: options.callback("approve")?,
            on_call: options.callback("onCall")?,
            on_progress: options
                .callback("onProgress")?
                .or(options.callback("onprogress")?),
            has_headers: options.value("headers")?.is_some(),
            tasks: options.nested("tasks")?,
            for_client,
        })
    }

    /// The task that a call of this id has already become.
    pub fn task_of(&self, call_id: &str) -> Result<Option<JsString>> {
        let task_id = self.tasks.own_value(&call_id.into(), "tasks")?;
        let not_text = || error!(Usage, "tasks must have a string for each call's id.");
        task_id
            .map(|id| Payload::of(&id).text().ok_or_else(not_text))
            .transpose()
    }
}

pub fn read_meta(holder: &Fields) -> Result<Option<Payload>> {
    match holder.json("_meta")? {
        Some(meta) if !meta.is_record() => Err(error!(Usage, "_meta must be an object.")),
        meta => Ok(meta),
    }
}
