//! The options of a host and of its calls, read and checked once.

use super::reports::{ApprovalQuestion, CallReport};
use super::rules::consent::ConsentDecision;
use super::storage::AppStore;
use crate::js::http::Headers;
use crate::js::{
    Boxed, Callback, Fields, JsString, JsValue, Payload, Result, array, error, object,
};
use crate::store::JsStore;
use std::rc::Rc;
use web_sys::AbortSignal;

pub const DEFAULT_PATIENCE_MS: f64 = 2500.0;
/// With nothing to show yet, waiting so many times longer costs less than going on.
pub const PATIENCE_WHILE_NONE_READY: f64 = 4.0;

pub struct HostOptions {
    pub approve: Approver,
    pub user: Option<AskUser>,
    pub patience_ms: f64,
    pub cache: Option<AppStore>,
    pub approvals: Option<AppStore>,
}

/// Gives who is asking in this async context, or a promise of that, for [`user_named`] to read.
pub type AskUser = Rc<dyn Fn() -> Result<JsValue>>;

/// The app's way to ask the user about a call.
#[derive(Clone)]
pub struct Approver {
    pub ask: Rc<dyn Fn(ApprovalQuestion) -> Boxed<'static, Result<ConsentDecision>>>,
    /// The same for every turn that was given the same function.
    pub identity: JsValue,
}

impl Approver {
    fn of(approve: Callback) -> Self {
        let identity = approve.function().clone();
        let ask = move |asked: ApprovalQuestion| -> Boxed<'static, _> {
            let call = object! {
                "server" => asked.server,
                "tool" => asked.tool,
                "arguments" => asked.arguments,
            };
            let context = object! {
                "id" => asked.id,
                "origin" => asked.caller.name(),
                "parent" => asked.parent,
                "fingerprint" => asked.fingerprint,
                "signal" => asked.signal,
            };
            let answer = approve.run(array![call, context]);
            Box::pin(async {
                // Only these two allow: not "no", not a dialog's result object.
                Ok(match Payload::of(&answer.await?) {
                    answer if answer.is_true() => ConsentDecision::Approved,
                    answer if answer.is("always") => ConsentDecision::Always,
                    _ => ConsentDecision::Denied,
                })
            })
        };
        Self {
            ask: Rc::new(ask),
            identity,
        }
    }
}

impl HostOptions {
    pub fn read(options: &Fields) -> Result<Self> {
        let no_approve = || {
            error!(
                Usage,
                "createHost() needs approve, a function that says whether a call may run."
            )
        };
        Ok(Self {
            approve: Approver::of(options.callback("approve")?.ok_or_else(no_approve)?),
            user: options.value("user")?.map(read_user).transpose()?,
            patience_ms: options.number("patience")?.unwrap_or(DEFAULT_PATIENCE_MS),
            cache: read_store(options, "cache")?,
            approvals: read_store(options, "approvals")?,
        })
    }
}

fn read_user(given: JsValue) -> Result<AskUser> {
    if let Some(ask) = Callback::new(given.clone()) {
        return Ok(Rc::new(move || ask.call(array![])));
    }
    user_named(given.clone())?;
    Ok(Rc::new(move || Ok(given.clone())))
}

/// `None` outside any user's request.
pub fn user_named(name: JsValue) -> Result<Option<String>> {
    match name.as_string() {
        None if !name.is_null_or_undefined() => Err(error!(
            Usage,
            "user must be a string, or a function that gives one."
        )),
        name => Ok(name.filter(|name| !name.is_empty())),
    }
}

fn read_store(options: &Fields, option: &'static str) -> Result<Option<AppStore>> {
    let Some(given) = options.value(option)? else {
        return Ok(None);
    };
    let template = "{} must have get(), set() and delete(), as a Map does.";
    let store = JsStore::read(&given).ok_or_else(|| error!(Usage, template, option))?;
    Ok(Some(AppStore { option, store }))
}

/// Gives what the app's function returned, which may be a promise that rejects.
pub type OnCall = Rc<dyn Fn(&CallReport) -> Result<JsValue>>;

pub struct BatchOptions {
    pub signal: Option<AbortSignal>,
    pub timeout_ms: Option<f64>,
    pub meta: Option<Payload>,
    pub tag: Option<JsValue>,
    pub approve: Option<Approver>,
    pub on_call: Option<OnCall>,
    pub on_progress: Option<Callback>,
    pub headers: Option<Headers>,
    /// Task ids by call id.
    tasks: Fields,
    /// The options that the host has no use for, which the client reads and checks.
    pub for_client: Payload,
}

impl BatchOptions {
    #[cfg(feature = "npm")]
    pub fn read(options: &JsValue) -> Result<Self> {
        let given = Fields::of(options, "options")?;
        let on_call = |callback: Callback| -> OnCall {
            Rc::new(move |report: &CallReport| callback.call(array![report]))
        };
        Ok(Self {
            approve: given.callback("approve")?.map(Approver::of),
            on_call: given.callback("onCall")?.map(on_call),
            ..Self::read_values(options)?
        })
    }

    /// Without `approve` and `onCall`, which a Rust app gives as closures.
    pub fn read_values(options: &JsValue) -> Result<Self> {
        let options = Fields::of(options, "options")?;
        let for_client = Payload::of(&options.source()).shallow_copy();
        for key in ["_meta", "approve", "onCall", "onprogress", "tasks"] {
            for_client.remove(key);
        }
        let headers = read_headers(&options)?;
        // The copy, so that what is sent is what the asker was told by.
        for_client.set("headers", &headers);
        Ok(Self {
            signal: options.signal()?,
            timeout_ms: options.number("timeout")?,
            meta: read_meta(&options)?,
            tag: options.value("tag")?,
            approve: None,
            on_call: None,
            on_progress: options
                .callback("onProgress")?
                .or(options.callback("onprogress")?),
            headers,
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

pub fn read_headers(holder: &Fields) -> Result<Option<Headers>> {
    let headers = holder.value("headers")?;
    headers.map(|headers| Headers::read(&headers)).transpose()
}

pub fn read_meta(holder: &Fields) -> Result<Option<Payload>> {
    match holder.json("_meta")? {
        Some(meta) if !meta.is_record() => Err(error!(Usage, "_meta must be an object.")),
        meta => Ok(meta),
    }
}
