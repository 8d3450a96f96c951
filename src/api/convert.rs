//! Between an app's Rust values and the core's.

use crate::error::Kind;
use crate::js::http::Headers;
use crate::js::{Error, Payload, Result, array, error, parse_exactly};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::time::Duration;

/// By way of text, so that the server gets what `serde_json` would write, whatever the keys and numbers.
pub fn to_payload(value: &impl Serialize) -> Result<Payload> {
    const NOT_JSON: &str = "A value cannot be sent as JSON: {}";
    let json = serde_json::to_string(value);
    let json = json.map_err(|cause| error!(Usage, NOT_JSON, cause.to_string()))?;
    parse_exactly(&json.into()).map_err(|thrown| Error::from(thrown).or_wrap(Kind::Usage, NOT_JSON))
}

/// `()` and `None` are the empty object. `name` is for the error.
pub fn to_object(value: &impl Serialize, name: &'static str) -> Result<Payload> {
    let object = to_payload(value)?.or(Payload::object()).record();
    object.ok_or_else(|| error!(Usage, "{} must be a struct or a map.", name))
}

/// By way of a [`Value`], so that a type reads as it does with `serde_json`.
pub fn from_payload<T: DeserializeOwned>(payload: &Payload) -> Result<T> {
    serde_json::from_value(to_value(payload)?).map_err(|cause| misfit(cause.to_string()))
}

fn to_value(payload: &Payload) -> Result<Value> {
    serde_wasm_bindgen::from_value(payload.clone().into())
        .map_err(|cause| misfit(cause.to_string()))
}

fn misfit(cause: String) -> Error {
    let template = "What the server sent does not have the expected shape: {}";
    error!(Protocol, template, crate::js::excerpt(&cause.into()))
}

pub fn to_headers(pairs: &[(String, String)]) -> Result<Headers> {
    let pair = |(name, value): &(String, String)| array![name, value];
    Headers::read(&pairs.iter().map(pair).collect::<Payload>())
}

/// `name` is for the error.
pub fn to_milliseconds(duration: Duration, name: &'static str) -> Result<f64> {
    if duration.is_zero() {
        return Err(error!(Usage, "{} must be above zero.", name));
    } else if duration == Duration::MAX {
        return Ok(f64::INFINITY);
    }
    Ok(duration.as_secs_f64() * 1000.0)
}
