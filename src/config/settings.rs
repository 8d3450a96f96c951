//! The settings that any server may have. Approval and trust are never read from a file.

use super::Checked;
use super::entry::as_text;
use crate::js::collections::{as_list, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, global};
use crate::{array, text};

const SECONDS: f64 = 1000.0;
const MILLISECONDS: f64 = 1.0;
/// An hour, the longest that Cline offers. Anything higher is surely in milliseconds.
const MOST_SECONDS: f64 = 3600.0;

pub fn apply(
    raw: &JsValue,
    config: &JsValue,
    file_unit: Option<f64>,
    notes: &JsValue,
) -> Checked<()> {
    if flag(raw, "disabled")? == Some(true) || flag(raw, "enabled")? == Some(false) {
        config.set("disabled", &true);
    }
    for key in ["tools", "enabled_tools", "includeTools"] {
        // In Codex, `tools` is a table of approval settings.
        if raw.has(key) && !(key == "tools" && raw.get(key).is_record()) {
            let names = names(raw, key)?;
            if !names.includes(&"*") {
                config.set("includeTools", &names);
            }
        }
    }
    for key in ["excludeTools", "disabledTools", "disabled_tools"] {
        let names = unless_empty(
            as_list(&config.get("excludeTools")).ask("concat", array![names(raw, key)?]),
        );
        if names.is_present() {
            config.set("excludeTools", &names);
        }
    }
    if let Some(timeout) = timeout(raw, file_unit, notes) {
        config.set("timeout", &timeout.round());
    }
    Ok(())
}

/// Milliseconds in one unit of `timeout`, if the entry shows which app wrote it.
pub fn timeout_unit(raw: &JsValue) -> Option<f64> {
    let has = |keys: &[&'static str]| keys.iter().any(|key| raw.has(key));
    if has(&["autoApprove", "alwaysAllow", "transportType"]) || raw.get("type").is("streamableHttp")
    {
        Some(SECONDS)
    } else if has(&["httpUrl", "trust", "includeTools", "excludeTools", "tools"])
        || raw.get("type").is("local")
    {
        Some(MILLISECONDS)
    } else {
        None
    }
}

fn timeout(raw: &JsValue, file_unit: Option<f64>, notes: &JsValue) -> Option<f64> {
    let key = ["tool_timeout_sec", "timeout"]
        .into_iter()
        .find(|key| raw.has(key))?;
    let written = raw.get(key);
    let number = global("Number")
        .call(array![written])
        .ok()
        .and_then(|number| number.number());
    let Some(number) =
        number.filter(|number| written.is_string() && *number > 0.0 && number.is_finite())
    else {
        notes.push(&text!(
            "has a \"{}\" that is not a positive number. The default is used.",
            key
        ));
        return None;
    };
    let known = if key == "timeout" {
        timeout_unit(raw).or(file_unit)
    } else {
        Some(SECONDS)
    };
    let unit = known.unwrap_or_else(|| {
        let (unit, name) = if number < 1000.0 { (SECONDS, "seconds") } else { (MILLISECONDS, "milliseconds") };
        if number <= MOST_SECONDS {
            notes.push(&text!(
                "has an ambiguous \"timeout\": {} means seconds to Cline and milliseconds to Gemini CLI. It was read as {}.",
                number,
                name
            ));
        }
        unit
    });
    Some(number * unit)
}

fn flag(raw: &JsValue, key: &'static str) -> Checked<Option<bool>> {
    let value = raw.get(key);
    let word = text!("{}", value).ask("toLowerCase", array![]);
    if !value.is_present() {
        Ok(None)
    } else if word.matches("^(true|false|1|0)$") {
        Ok(Some(word.matches("true|1")))
    } else {
        Err(text!("\"{}\" must be true or false.", key))
    }
}

fn names(raw: &JsValue, key: &'static str) -> Checked {
    let given = raw.get(key);
    let given = if given.is_string() {
        given.ask("split", array![","])
    } else {
        as_list(&given)
    };
    let names = array![];
    for name in given.items() {
        names.push(&as_text(&name, key)?.trimmed());
    }
    Ok(names)
}
