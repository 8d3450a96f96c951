//! Checking what JS passed in, so that a mistake is a `usage` error that names it.

use crate::js::{self, JsValue, Json, Result};
use crate::{array, error, object};

const CALLBACKS: [&str; 3] = ["onSampling", "onElicitForm", "onElicitUrl"];

/// Reads an optional field, which must have this `typeof` if it is there. An array is no "object".
pub fn check_field(holder: &JsValue, name: &'static str, expected: &'static str) -> Result {
    let value = holder.get(name);
    if !value.is_present() {
        Ok(JsValue::UNDEFINED)
    } else if value.js_typeof().is(expected) && !value.is_array() {
        Ok(value)
    } else {
        Err(error!(Usage, "{} must be of type {}.", name, expected))
    }
}

/// The client's own copy of an optional object, which the app is then free to change.
pub fn copy_argument(value: &JsValue, name: &'static str) -> Result {
    if !value.is_present() {
        return Ok(object! {});
    }
    match value.deep_copy() {
        Ok(copy) if copy.is_record() => Ok(copy),
        Ok(_) => Err(error!(Usage, "{} must be an object.", name)),
        Err(cause) => Err(
            error!(Usage, "{} must be JSON, with no cycle or BigInt.", name).with("cause", &cause),
        ),
    }
}

pub fn timeout_of(options: &JsValue, default_ms: f64) -> Result<f64> {
    let timeout = options.get("timeout");
    if !timeout.is_present() {
        return Ok(default_ms);
    }
    let ms = timeout.number().filter(|ms| *ms > 0.0);
    ms.ok_or_else(|| {
        error!(
            Usage,
            "timeout must be a number of milliseconds above 0, or Infinity."
        )
    })
}

/// Headers by lower-case name. The platform's error is dropped, because it quotes the value.
pub fn read_headers(headers: &JsValue) -> Result {
    js::construct("Headers", array![headers])
        .and_then(|headers| js::global("Object").invoke("fromEntries", array![headers]))
        .map_err(|_| {
            error!(
                Usage,
                "A header name or value, or a token, is not valid in HTTP."
            )
        })
}

pub(super) fn read(given: &JsValue) -> Result {
    if given.is_present() && !given.is_record() {
        return Err(error!(Usage, "options must be an object."));
    }
    let options = object! { "roots" => given.get("roots") };
    for (name, expected) in [
        ("protocolVersion", "string"),
        ("timeout", "number"),
        ("limits", "object"),
        ("fetch", "function"),
        ("credentials", "string"),
        ("auth", "object"),
        ("samplingTools", "boolean"),
    ] {
        options.set(name, &check_field(given, name, expected)?);
    }
    for name in CALLBACKS {
        options.set(
            name,
            &check_field(given, name, "function")?.ask("bind", array![given]),
        );
    }
    for name in ["clientInfo", "extensions"] {
        if given.has(name) {
            options.set(name, &copy_argument(&given.get(name), name)?);
        }
    }
    let headers = given.get("headers");
    if headers.is_function() {
        options.set("headers", &headers.ask("bind", array![given]));
    } else if headers.is_present() {
        options.set("headers", &read_headers(&headers)?);
    }

    let (info, auth, credentials) = (
        options.get("clientInfo"),
        options.get("auth"),
        options.get("credentials"),
    );
    if info.is_present() && !(info.get("name").is_string() && info.get("version").is_string()) {
        Err(error!(
            Usage,
            "clientInfo must have a name and a version, both strings."
        ))
    } else if auth.is_present() && !auth.get("token").is_function() {
        Err(error!(
            Usage,
            "auth must be an AuthProvider, such as oauth() or { token: () => myToken }."
        ))
    } else if credentials.is_present() && !credentials.is_any(&["omit", "same-origin", "include"]) {
        Err(error!(
            Usage,
            "credentials must be \"omit\", \"same-origin\" or \"include\"."
        ))
    } else {
        Ok(options)
    }
}
