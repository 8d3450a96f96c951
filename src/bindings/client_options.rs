//! Reading the options of `connect()` and of a call, so that a mistake is a `usage` error that names it.

use super::auth_provider::read_auth;
use super::listeners::tell;
use crate::context::ClientContext;
use crate::js::http::{Cookies, Fetch, Headers};
use crate::js::{
    self, AbortOnDrop, Boxed, Callback, Error, Fields, JsString, JsValue, Payload, Result, array,
    copy_json, error, object,
};
use crate::options::{
    CallOptions, ClientOptions, Handler, HeaderSource, Hooks, Limits, Observer, checked_roots,
};
use crate::protocol::version_named;
use crate::protocol::view::ImplementationView;
use std::rc::Rc;

const CLIENT_OPTIONS: [&str; 20] = [
    "clientInfo",
    "protocolVersion",
    "timeout",
    "keepAliveMs",
    "signal",
    "limits",
    "extensions",
    "headers",
    "fetch",
    "credentials",
    "auth",
    "onSampling",
    "onElicitForm",
    "onElicitUrl",
    "samplingTools",
    "roots",
    "handlers",
    "on",
    "intercept",
    "resume",
];

/// `onprogress` is the official client's spelling, which its helpers pass. Progress always resets the timeout.
const CALL_OPTIONS: [&str; 9] = [
    "signal",
    "timeout",
    "headers",
    "tag",
    "onProgress",
    "onprogress",
    "onTask",
    "beforeResend",
    "resetTimeoutOnProgress",
];

/// In the order of [`Limits::each_mut`].
const LIMITS: [&str; 9] = [
    "maxMessageBytes",
    "maxDepth",
    "maxPages",
    "maxInputRounds",
    "maxTotalTimeMs",
    "maxUrlWaitMs",
    "maxServerRequests",
    "maxCacheBytes",
    "maxStreamsPerOrigin",
];

pub fn read_context(given: &Fields) -> Result<Rc<ClientContext>> {
    let context = ClientContext::new(read_options(given)?, read_hooks(given)?);
    // TypeScript calls it.
    given.callback("intercept")?;
    warn_of_unknown(&context, given, &CLIENT_OPTIONS);
    Ok(context)
}

fn read_options(given: &Fields) -> Result<ClientOptions> {
    let default = ClientOptions::default();
    let client_info = given.json("clientInfo")?.unwrap_or(default.client_info);
    let info = ImplementationView(&client_info);
    if info.name().is_none() || info.version().is_none() {
        return Err(error!(
            Usage,
            "clientInfo must be an object with a name and a version, both strings."
        ));
    }
    let pinned = given.text("protocolVersion")?.map(|name| {
        let unknown = || {
            error!(
                Usage,
                "protocolVersion {} is not one that this client speaks.", name
            )
        };
        version_named(&name.clone().into()).ok_or_else(unknown)
    });
    Ok(ClientOptions {
        client_info,
        pinned: pinned.transpose()?,
        timeout_ms: duration(given, "timeout")?.unwrap_or(default.timeout_ms),
        keep_alive_ms: duration(given, "keepAliveMs")?.unwrap_or(default.keep_alive_ms),
        limits: read_limits(&given.nested("limits")?)?,
        cookies: given.choice("credentials", &Cookies::CHOICES)?,
        extensions: given
            .value("extensions")?
            .map(|value| copy_object(&value, "extensions"))
            .transpose()?
            .unwrap_or_default(),
        sampling_tools: given.flag("samplingTools")?.unwrap_or(false),
        roots: given.json("roots")?.map(checked_roots).transpose()?,
    })
}

fn duration(given: &Fields, name: &'static str) -> Result<Option<f64>> {
    match given.value(name)?.map(|value| Payload::of(&value).number()) {
        None => Ok(None),
        Some(Some(ms)) if ms > 0.0 => Ok(Some(ms)),
        Some(_) => Err(error!(
            Usage,
            "{} must be a number of milliseconds above 0, or Infinity.", name
        )),
    }
}

fn read_limits(given: &Fields) -> Result<Limits> {
    let invalid = |name: &JsString| {
        error!(
            Usage,
            "limits.{} must be a known limit, set to 0 or more.", name
        )
    };
    if let Some(name) = given.unknown_keys(&LIMITS).next() {
        return Err(invalid(&name));
    }
    let mut limits = Limits::default();
    for (name, field) in LIMITS.iter().zip(limits.each_mut()) {
        if let Some(value) = given.value(name)? {
            let number = Payload::of(&value).number().filter(|number| *number >= 0.0);
            *field = number.ok_or_else(|| invalid(js::literal(name)))?;
        }
    }
    Ok(limits)
}

fn read_hooks(given: &Fields) -> Result<Hooks> {
    let named = |name| {
        given
            .callback(name)
            .map(|callback| Some(handler(name, callback?)))
    };
    let fetch = given
        .callback("fetch")?
        .map(|fetch| Fetch::custom(fetch.function().clone()));
    let mut handlers = Vec::new();
    for (method, function) in given.nested("handlers")?.entries()? {
        let callback = Callback::new(function)
            .ok_or_else(|| error!(Usage, "handlers[\"{}\"] must be a function.", method))?;
        handlers.push((method, handler("handler", callback)));
    }
    Ok(Hooks {
        fetch: fetch.unwrap_or_default(),
        headers: read_header_source(given)?,
        auth: read_auth(&given.nested("auth")?)?,
        on_sampling: named("onSampling")?,
        on_elicit_form: named("onElicitForm")?,
        on_elicit_url: named("onElicitUrl")?,
        handlers,
    })
}

fn handler(role: &'static str, callback: Callback) -> Handler {
    Box::new(move |params, asker| {
        let mut abort = AbortOnDrop::default();
        let context = object! { "server" => asker.server, "signal" => abort.signal(), "call" => asker.call_tag };
        let answer = callback.run(array![params, context]);
        Box::pin(async move {
            let answer = answer.await;
            abort.finish();
            copy_object(
                &answer.map_err(|thrown| thrown.blaming(role))?,
                "A callback's answer",
            )
        })
    })
}

fn read_header_source(given: &Fields) -> Result<Option<HeaderSource>> {
    let Some(headers) = given.value("headers")? else {
        return Ok(None);
    };
    let Some(callback) =
        Callback::method(headers.clone(), given.source().cloned().unwrap_or_default())
    else {
        return Ok(Some(HeaderSource::Fixed(Headers::read(&headers)?)));
    };
    Ok(Some(HeaderSource::Changing(Box::new(move || {
        let headers = callback.run(array![]);
        Box::pin(async {
            Headers::read(&headers.await.map_err(|thrown| thrown.blaming("headers"))?)
        })
    }))))
}

pub fn read_call_options(context: &ClientContext, options: &JsValue) -> Result<CallOptions> {
    let given = &Fields::of(options, "options")?;
    if given.source().is_none() {
        return Ok(CallOptions::default());
    }
    warn_of_unknown(context, given, &CALL_OPTIONS);
    let observer = |role| {
        let warned = Rc::downgrade(&context.events);
        let observe = |callback| {
            Box::new(move |value: &Payload| tell(&warned, role, &callback, value)) as Observer
        };
        given.callback(role).map(|callback| callback.map(observe))
    };
    Ok(CallOptions {
        timeout_ms: duration(given, "timeout")?,
        signal: given.signal()?,
        headers: given
            .value("headers")?
            .map(|headers| Headers::read(&headers))
            .transpose()?,
        tag: given.value("tag")?.unwrap_or_default(),
        on_progress: observer("onProgress")?.or(observer("onprogress")?),
        on_task: observer("onTask")?,
        before_resend: given.callback("beforeResend")?.map(confirmation),
    })
}

fn confirmation(callback: Callback) -> Rc<dyn Fn() -> Boxed<'static, Result<()>>> {
    Rc::new(move || {
        let answer = callback.run(array![]);
        Box::pin(async { answer.await.map(drop) })
    })
}

fn warn_of_unknown(context: &ClientContext, given: &Fields, known: &'static [&'static str]) {
    for name in given.unknown_keys(known) {
        let known: Payload = known.iter().collect();
        context.warn(error!(
            Usage,
            "{} The options are {}.",
            not_known(&name),
            known
        ));
    }
}

/// When `connect()` fails there is no client to warn, and such an option may be the cause.
pub fn noting_unknown_option(error: Error, given: &Fields) -> Error {
    match given.unknown_keys(&CLIENT_OPTIONS).next() {
        Some(name) if error.is_ours() => error.noting(&not_known(&name)),
        _ => error,
    }
}

fn not_known(name: &JsString) -> JsString {
    js::text!("The option {} is not known, and does nothing.", name)
}

/// The client's own copy of an optional object, which the app is then free to change.
pub fn copy_object(value: &JsValue, name: &'static str) -> Result<Payload> {
    if value.is_null_or_undefined() {
        return Ok(Payload::object());
    }
    copy_json(value, name)?
        .record()
        .ok_or_else(|| error!(Usage, "{} must be an object.", name))
}
