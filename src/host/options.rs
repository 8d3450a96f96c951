//! The options of a host and of its calls, read and checked once.

use super::interop::store::AppStore;
use crate::js::{Callback, Fields, JsValue, Payload, Result, array, error};
use std::rc::Rc;
use web_sys::AbortSignal;

pub const DEFAULT_PATIENCE_MS: f64 = 2500.0;
/// With nothing to show yet, waiting so many times longer costs less than going on.
pub const PATIENCE_WHILE_NONE_READY: f64 = 4.0;

pub struct HostOptions {
    pub approve: Callback,
    pub stdio: Option<Callback>,
    pub patience_ms: f64,
    pub cache: Option<Rc<AppStore>>,
    pub approvals: Option<Rc<AppStore>>,
    /// An object, or a function of the server's name.
    client_options: JsValue,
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
            stdio: options.callback("stdio")?,
            patience_ms: options.number("patience")?.unwrap_or(DEFAULT_PATIENCE_MS),
            cache: AppStore::read(options, "cache")?,
            approvals: AppStore::read(options, "approvals")?,
            client_options: options.value("clientOptions")?.unwrap_or_default(),
        })
    }

    pub fn client_options(&self, server: &String) -> Result<Fields> {
        let options = match Callback::new(self.client_options.clone()) {
            Some(make) => make
                .call(array![server])
                .map_err(|thrown| thrown.blaming("clientOptions"))?,
            None => self.client_options.clone(),
        };
        let options = Fields::of(&options, "clientOptions")?;
        // Read as options, a promise would connect without the app's `auth` or `fetch`.
        if options.value("then")?.is_some() {
            return Err(error!(
                Usage,
                "clientOptions must give the options, not a promise. Its headers may be an async function."
            ));
        }
        Ok(options)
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
    /// The options that the host has no use for, which the client reads and checks.
    pub for_client: Payload,
}

impl BatchOptions {
    pub fn read(options: &JsValue) -> Result<Self> {
        let options = Fields::of(options, "options")?;
        let for_client = Payload::of(&options.source()).shallow_copy();
        for key in ["_meta", "approve", "onCall", "onprogress"] {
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
            for_client,
        })
    }
}

pub fn read_meta(holder: &Fields) -> Result<Option<Payload>> {
    match holder.json("_meta")? {
        Some(meta) if !meta.is_record() => Err(error!(Usage, "_meta must be an object.")),
        meta => Ok(meta),
    }
}
