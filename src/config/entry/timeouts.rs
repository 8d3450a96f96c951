//! Timeouts. `timeout` is in seconds for some apps and in milliseconds for others.

use super::address::Outline;
use crate::config::app::App;
use crate::config::json::{Json, JsonObject, Members};
use crate::config::output::{Note, Server};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Seconds,
    Milliseconds,
}

/// An hour, the longest that Cline offers. Anything higher is surely in milliseconds.
const MOST_SECONDS: f64 = 3600.0;

/// A key, its value, and its unit if that is known.
type WrittenTimeout<'a> = (&'static str, Json<'a>, Option<Unit>);

/// `unit` is that of `timeout`, if the file shows it.
pub fn apply(entry: &JsonObject, unit: Option<Unit>, server: &mut Server, notes: &mut Vec<Note>) {
    let (in_seconds, in_milliseconds) = (Some(Unit::Seconds), Some(Unit::Milliseconds));
    let of_entry = |key, unit| Some((key, entry.get(key)?, unit));
    // opencode 2 has a timeout for each phase.
    let phases = entry.get("timeout").and_then(|value| value.read().ok());
    let phases: Members<Json> = phases.unwrap_or_default();
    let of_phase = |phase| Some((phase, *phases.get(phase)?, in_milliseconds));
    let for_calls = [
        of_entry("tool_timeout_sec", in_seconds),
        of_entry("timeout", unit).filter(|_| phases.is_empty()),
        of_phase("execution"),
    ];
    let for_starting = [
        of_phase("startup"),
        of_entry("startup_timeout_sec", in_seconds),
        of_entry("startup_timeout_ms", in_milliseconds),
        of_entry("initTimeout", in_milliseconds),
        of_entry("connectionTimeout", in_milliseconds),
    ];
    server.timeout = first_given(&for_calls, notes);
    server.startup_timeout = first_given(&for_starting, notes);
}

fn first_given(timeouts: &[Option<WrittenTimeout>], notes: &mut Vec<Note>) -> Option<u32> {
    let &(key, written, unit) = timeouts.iter().flatten().next()?;
    let Some(number) = positive_number(written) else {
        notes.push(Note::new(format!(
            "has a \"{key}\" that is not a positive number. The default is used."
        )));
        return None;
    };
    let unit = unit.unwrap_or_else(|| guess_unit(number, notes));
    milliseconds(written, unit)
}

fn guess_unit(number: f64, notes: &mut Vec<Note>) -> Unit {
    let (unit, name) = match number < 1000.0 {
        true => (Unit::Seconds, "seconds"),
        false => (Unit::Milliseconds, "milliseconds"),
    };
    if number <= MOST_SECONDS {
        notes.push(Note::new(format!(
            "has an ambiguous \"timeout\", which means seconds to Cline and milliseconds to Gemini CLI. It was read as {name}."
        )));
    }
    unit
}

fn positive_number(written: Json) -> Option<f64> {
    let number: f64 = serde_json::from_str(&written.text()?).ok()?;
    (number > 0.0).then_some(number)
}

pub fn milliseconds(written: Json, unit: Unit) -> Option<u32> {
    let scale = if unit == Unit::Seconds { 1000.0 } else { 1.0 };
    let rounded = (positive_number(written)? * scale + 0.5) as u32;
    // A timer in JavaScript cannot wait for longer.
    Some(rounded.clamp(1, i32::MAX as u32))
}

/// The unit of `timeout`, if the app is known or the entry has a key that only one app writes.
pub fn unit_shown_by(entry: &JsonObject, app: App) -> Option<Unit> {
    let kind = entry.read::<Outline>().ok()?.kind();
    let kind = kind.as_deref();
    let has = |keys| entry.has_any(keys);
    match app {
        App::Goose | App::Zed => Some(Unit::Seconds),
        App::LibreChat | App::Opencode => Some(Unit::Milliseconds),
        _ if has(&["autoApprove", "alwaysAllow", "transportType"]) => Some(Unit::Seconds),
        _ if kind == Some("streamableHttp") => Some(Unit::Seconds),
        _ if has(&["httpUrl", "trust", "includeTools", "excludeTools", "tools"]) => {
            Some(Unit::Milliseconds)
        }
        _ if matches!(kind, Some("local" | "remote")) => Some(Unit::Milliseconds),
        _ => None,
    }
}
