//! Telling whether two JSON values are the same, without keeping either.

use crate::js::{JsString, Payload, Result};
use sha2::{Digest, Sha256};

/// Wasm memory never shrinks, so a value enters it in pieces.
const PIECE_LENGTH: u32 = 16_384;

/// SHA-256 in hex. Stored approvals depend on it, so it must never change.
pub fn digest(value: &Payload) -> Result<String> {
    Ok(digest_of_text(&value.canonical_json(false)?))
}

/// Also tells apart long integers that are the same double.
pub fn exact_digest(value: &Payload) -> Result<String> {
    Ok(digest_of_text(&value.canonical_json(true)?))
}

pub fn digest_of_text(json: &JsString) -> String {
    let mut hasher = Sha256::new();
    for start in (0..json.length()).step_by(PIECE_LENGTH as usize) {
        hasher.update(String::from(json.slice(start, start + PIECE_LENGTH)));
    }
    let nibbles = hasher
        .finalize()
        .into_iter()
        .flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles
        .filter_map(|nibble| char::from_digit(nibble.into(), 16))
        .collect()
}
