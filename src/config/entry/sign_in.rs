//! Sign-in settings. A file does not decide how an app signs in, but the app is told of the client id in it.

use crate::config::json::{Json, JsonObject};
use crate::config::output::Note;

const KEYS: [&str; 10] = [
    "auth",
    "authProviderType",
    "oauth",
    "oauthClientId",
    "oauthScopes",
    "oauth_headers",
    "oauth_resource",
    "obo",
    "scopes",
    "targetAudience",
];
const CLIENT_ID_KEYS: [&str; 4] = ["clientId", "client_id", "CLIENT_ID", "oauthClientId"];

/// `others` are further keys of the entry that are for signing in.
pub fn note_for(entry: &JsonObject, others: &[&str]) -> Option<Note> {
    let members = entry.members.iter();
    let settings = members.filter(|(key, value)| KEYS.contains(&key.as_str()) && value.is_set());
    let keys = settings.clone().map(|(key, _)| key.as_str());
    let keys: Vec<&str> = keys.chain(others.iter().copied()).collect();
    let nested = || settings.clone().find_map(|(_, value)| client_id_in(*value));
    (!keys.is_empty()).then(|| note(&keys.join("\", \""), client_id(entry).or_else(nested)))
}

pub fn note(keys: &str, client_id: Option<String>) -> Note {
    let predicate = format!(
        "has sign-in settings (\"{keys}\"), which were left out. The app decides how to sign in."
    );
    Note {
        predicate,
        client_id,
    }
}

pub fn client_id_in(settings: Json) -> Option<String> {
    client_id(&settings.object().ok()?)
}

/// A placeholder is not one.
fn client_id(settings: &JsonObject) -> Option<String> {
    let members = settings.members.iter();
    let ids = members.filter(|(key, _)| CLIENT_ID_KEYS.contains(&key.as_str()));
    ids.filter_map(|(_, id)| id.text())
        .find(|id| !id.is_empty() && !id.contains(['$', '{', '<']))
}
