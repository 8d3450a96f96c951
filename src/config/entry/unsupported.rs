//! Settings that a host cannot follow. One that confines the server leaves it out, and any other gets a note.

use super::sign_in;
use crate::config::json::{Json, JsonObject};
use crate::config::output::{Checked, Note};
use serde::Deserialize;

const KEYS_THAT_NAME_A_SOURCE: [&str; 4] = [
    "envFile",
    "env_file",
    "headersHelper",
    "http_headers_helper",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Confinement {
    /// VS Code.
    sandbox_enabled: Option<bool>,
    /// Codex starts the program there.
    #[serde(rename = "experimental_environment", alias = "environment_id")]
    environment: Option<String>,
}

pub fn check(entry: &JsonObject, notes: &mut Vec<Note>) -> Checked {
    let given: Confinement = entry.read()?;
    let requests = entry.section("requestOptions")?;
    let is_set = |holder: &JsonObject, key| holder.get(key).is_some_and(Json::is_set);
    let refuse = |key, demand| {
        Err(format!(
            "\"{key}\" says to {demand}, which this host cannot do."
        ))
    };
    if given.sandbox_enabled == Some(true) {
        return refuse("sandboxEnabled", "run it in a sandbox");
    }
    if given.sandbox_enabled.is_none() && is_set(entry, "sandbox") {
        return refuse("sandbox", "run it in a sandbox");
    }
    if given.environment.is_some_and(|name| name != "local") {
        return refuse("experimental_environment", "run it on another machine");
    }
    // Goose reaches the URL through it.
    if is_set(entry, "socket") {
        return refuse("socket", "reach it through a socket");
    }
    if is_set(entry, "proxy") || is_set(&requests, "proxy") {
        return refuse("proxy", "reach it through a proxy");
    }

    let mut for_sign_in = Vec::new();
    if entry.get("apiKey").is_some_and(Json::is_object) {
        for_sign_in.push("apiKey");
    }
    if is_set(&requests, "clientCertificate") {
        for_sign_in.push("clientCertificate");
    }
    notes.extend(sign_in::note_for(entry, &for_sign_in));
    for (key, value) in &entry.members {
        if KEYS_THAT_NAME_A_SOURCE.contains(&key.as_str()) && value.is_set() {
            notes.push(Note::new(format!(
                "has \"{key}\", which is not followed. Put its values in the entry."
            )));
        }
    }
    Ok(())
}
