//! Telling whether two JSON values are the same, without keeping either.

use crate::js::{JsString, Payload, Result};
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

/// Wasm memory never shrinks, so a value enters it in pieces.
const PIECE_LENGTH: u32 = 16_384;

#[wasm_bindgen(module = "/src/host/interop/canonical.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = canonicalJson)]
    fn canonical_json(value: &Payload) -> std::result::Result<JsString, JsValue>;
}

/// SHA-256 in hex. Stored approvals depend on it, so it must never change.
pub fn digest(value: &Payload) -> Result<String> {
    let json = canonical_json(value)?;
    let mut hasher = Sha256::new();
    for start in (0..json.length()).step_by(PIECE_LENGTH as usize) {
        hasher.update(String::from(json.slice(start, start + PIECE_LENGTH)));
    }
    let nibbles = hasher
        .finalize()
        .into_iter()
        .flat_map(|byte| [byte >> 4, byte & 15]);
    Ok(nibbles
        .filter_map(|nibble| char::from_digit(nibble.into(), 16))
        .collect())
}
