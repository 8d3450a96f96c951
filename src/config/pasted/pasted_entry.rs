//! What a line says, as the entry that a file would have for it.

use crate::config::app::App;
use crate::config::output::Pairs;
use serde::Serialize;

pub struct PastedEntry {
    pub name: Option<String>,
    /// Whose rules hold for its placeholders.
    pub app: App,
    pub json: String,
}

#[derive(Default, Serialize)]
pub struct PastedFields {
    pub name: Option<String>,
    pub url: Option<String>,
    pub command: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    pub env: Pairs,
    pub headers: Pairs,
    pub bearer_token_env_var: Option<String>,
    #[serde(rename = "includeTools")]
    pub include_tools: Option<Vec<String>>,
    #[serde(rename = "excludeTools")]
    pub exclude_tools: Vec<String>,
    pub timeout: Option<String>,
    /// Whether the line has sign-in settings.
    pub oauth: bool,
    pub client_id: Option<String>,
}

impl PastedFields {
    pub fn into_entry(self, app: App) -> PastedEntry {
        PastedEntry {
            name: None,
            app,
            json: serde_json::to_string(&self).unwrap_or_default(),
        }
    }
}
