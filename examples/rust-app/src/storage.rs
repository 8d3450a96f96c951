//! What the page keeps in `localStorage`. Sign-in keeps its tokens in IndexedDB by itself.

use mcp_wasm_client::{Error, Result, Store};
use std::collections::BTreeMap;
use web_sys::Storage;

const SERVERS: &str = "servers";

fn local_storage() -> Result<Storage> {
    let window = web_sys::window().ok_or_else(|| Error::other("There is no page."))?;
    let storage = window.local_storage()?;
    storage.ok_or_else(|| Error::other("There is no localStorage."))
}

/// URLs by name.
pub fn servers() -> Result<BTreeMap<String, String>> {
    let saved = local_storage()?.get_item(SERVERS)?;
    Ok(serde_json::from_str(saved.as_deref().unwrap_or("{}"))?)
}

pub fn save_server(name: &str, url: &str) -> Result<()> {
    let mut servers = servers()?;
    servers.insert(name.into(), url.into());
    Ok(local_storage()?.set_item(SERVERS, &serde_json::to_string(&servers)?)?)
}

/// For the host's "always" answers.
pub struct LocalStore;

impl Store for LocalStore {
    async fn get(&self, key: &str) -> Result<Option<String>> {
        Ok(local_storage()?.get_item(key)?)
    }

    async fn set(&self, key: &str, value: &str) -> Result<()> {
        Ok(local_storage()?.set_item(key, value)?)
    }

    async fn delete(&self, key: &str) -> Result<()> {
        Ok(local_storage()?.remove_item(key)?)
    }
}
