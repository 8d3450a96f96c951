//! The export of the config module.

use crate::config::{self, ParsedConfig, Platform};
use crate::js::{Error, Fields, JsString, Payload, Result, Url, error, object, text};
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
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    let failed = |error: serde_wasm_bindgen::Error| Error::from(JsValue::from(error));
    // Set one by one, so that a server called `__proto__` is only a server.
    let servers = Payload::object();
    for (name, server) in &parsed.servers {
        servers.set_key(
            &name.into(),
            &server.serialize(&serializer).map_err(failed)?,
        );
    }
    let problems = parsed.problems.serialize(&serializer).map_err(failed)?;
    Ok(object! { "servers" => servers, "problems" => problems }.into())
}
