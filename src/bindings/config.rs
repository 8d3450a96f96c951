//! The export of the config module.

use crate::config::{self, ParsedConfig, Platform};
use crate::js::{Fields, JsString, Payload, Result, Url, error, object, text};
use js_sys::Map;
use serde::Serialize;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Vec<u8>;
}

#[wasm_bindgen(js_name = parseConfig)]
pub fn parse_config(text: &JsValue, options: &JsValue) -> Result<JsValue> {
    let not_text = || {
        error!(
            Usage,
            "parseConfig() takes the text of a file, as a string."
        )
    };
    let text: &JsString = text.dyn_ref().ok_or_else(not_text)?;
    let variables = Fields::of(options, "options")?.nested("variables")?;
    if text.length() > config::MAX_LENGTH {
        return to_js(&config::too_long());
    }
    // Passed as a string, it would be given three bytes for each character.
    let text = String::from_utf8(TextEncoder::new().encode(text)).map_err(|_| not_text())?;

    let failure = Cell::new(None);
    let variable = |name: &str| match variables.own_value(&name.into(), "variables") {
        Ok(value) => value.map(|value| text!("{}", value).into()),
        Err(error) => {
            failure.set(Some(error));
            None
        }
    };
    let hostname = |url: &str| Some(Url::parse(&url.into(), None)?.hostname().into());
    let platform = Platform {
        variable: &variable,
        hostname: &hostname,
    };
    let parsed = config::parse(text, &platform);
    failure.take().map_or_else(|| to_js(&parsed), Err)
}

fn to_js(parsed: &ParsedConfig) -> Result<JsValue> {
    let (servers, problems) = (Payload::object(), Payload::array());
    for (name, server) in &parsed.servers {
        servers.set_key(&name.into(), &serialized(server)?);
    }
    for problem in &parsed.problems {
        problems.push(&serialized(problem)?);
    }
    Ok(object! { "servers" => servers, "problems" => problems }.into())
}

fn serialized(value: &impl Serialize) -> Result<JsValue> {
    let converted = serde_wasm_bindgen::to_value(value).map_err(JsValue::from)?;
    Ok(maps_as_objects(converted))
}

/// The serializer can do this itself, but would lose a variable or a header called `__proto__`.
fn maps_as_objects(value: JsValue) -> JsValue {
    let Some(map) = value.dyn_ref::<Map>() else {
        return value;
    };
    let object = Payload::object();
    map.for_each(&mut |member, key| object.set_key(&key, &maps_as_objects(member)));
    object.into()
}
