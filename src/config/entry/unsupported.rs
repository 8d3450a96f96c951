//! Settings that a host cannot follow. One that confines the server leaves it out, and any other gets a note.

use super::sign_in;
use crate::config::json::{Json, JsonObject, Section};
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
struct Confinement<'a> {
    /// VS Code.
    sandbox_enabled: Option<bool>,
    #[serde(borrow)]
    sandbox: Option<Json<'a>>,
    /// Codex starts the program there.
    #[serde(rename = "experimental_environment", alias = "environment_id")]
    environment: Option<String>,
    /// Goose reaches the URL through this socket.
    socket: Option<Json<'a>>,
    proxy: Option<Json<'a>>,
    request_options: Section<ProxyOptions<'a>>,
    api_key: Option<Json<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProxyOptions<'a> {
    #[serde(borrow)]
    proxy: Option<Json<'a>>,
    client_certificate: Option<Json<'a>>,
}

pub fn check(entry: &JsonObject, notes: &mut Vec<Note>) -> Checked {
    let given: Confinement = entry.read()?;
    let is_set = |value: Option<Json>| value.is_some_and(Json::is_set);
    let requests = given.request_options.0;
    let is_elsewhere = given.environment.is_some_and(|name| name != "local");
    let confinements = [
        (
            "sandboxEnabled",
            given.sandbox_enabled == Some(true),
            "run it in a sandbox",
        ),
        (
            "sandbox",
            given.sandbox_enabled.is_none() && is_set(given.sandbox),
            "run it in a sandbox",
        ),
        (
            "experimental_environment",
            is_elsewhere,
            "run it on another machine",
        ),
        ("socket", is_set(given.socket), "reach it through a socket"),
        (
            "proxy",
            is_set(given.proxy) || is_set(requests.proxy),
            "reach it through a proxy",
        ),
    ];
    if let Some((key, _, demand)) = confinements.iter().find(|(_, applies, _)| *applies) {
        return Err(format!(
            "\"{key}\" says to {demand}, which this host cannot do."
        ));
    }

    let mut for_sign_in = Vec::new();
    if given.api_key.is_some_and(Json::is_object) {
        for_sign_in.push("apiKey");
    }
    if is_set(requests.client_certificate) {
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
