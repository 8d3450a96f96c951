//! Between an app's Rust values and the core's.

use crate::error::Kind;
use crate::js::http::Headers;
use crate::js::{Error, Payload, Result, array, error, parse_exactly};
use serde::Serialize;
use serde::de::DeserializeOwned;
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

/// By way of text, so that a type reads as it does with `serde_json`, and an integer keeps every digit.
pub fn from_payload<T: DeserializeOwned>(payload: &Payload) -> Result<T> {
    from_json(&json_of(payload)?).map_err(|cause| misfit(cause.to_string()))
}

/// Half a character, which a Rust string cannot hold, becomes U+FFFD.
pub fn json_of(payload: &Payload) -> Result<String> {
    let json = String::from(payload.stringify()?);
    if !json.contains(r"\ud") {
        return Ok(json);
    }
    // `JSON.stringify` writes `\udXXX` only for a surrogate that is alone.
    let mend = |text: &str| {
        let mut parts = text.split(r"\ud");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| {
            text + "\u{fffd}" + part.get(3..).unwrap_or_default()
        })
    };
    let between_backslashes: Vec<String> = json.split(r"\\").map(mend).collect();
    Ok(between_backslashes.join(r"\\"))
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    // `Limits::depth` has bounded it already, and allows more than `serde_json` would.
    reader.disable_recursion_limit();
    T::deserialize(&mut reader)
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
    }
    Ok(milliseconds(duration))
}

/// [`Duration::MAX`] is for ever.
pub fn milliseconds(duration: Duration) -> f64 {
    match duration {
        Duration::MAX => f64::INFINITY,
        _ => duration.as_secs_f64() * 1000.0,
    }
}
