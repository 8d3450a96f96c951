//! Hashes, randomness and base64, none of which needs a secure context; and WebCrypto, which does.

use crate::js::{Fields, JsValue, Payload, Result, error, global};
use base64ct::{Base64UrlUnpadded, Encoding};
use js_sys::Promise;
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &mut [u8]) -> std::result::Result<(), JsValue>;
}

/// Milliseconds since 1970. Expiry times outlive a page, so the monotonic clock will not do.
pub fn wall_clock() -> f64 {
    js_sys::Date::now()
}

pub fn base64url(bytes: &[u8]) -> String {
    Base64UrlUnpadded::encode_string(bytes)
}

/// The SHA-256 of a string, as base64url.
pub fn digest(text: &str) -> String {
    base64url(&Sha256::digest(text))
}

/// 256 random bits as base64url.
pub fn random() -> Result<String> {
    let mut bytes = [0; 32];
    get_random_values(&mut bytes)?;
    Ok(base64url(&bytes))
}

fn subtle_crypto() -> Result<Fields> {
    Fields::of(&global("crypto"), "crypto")?.nested("subtle")
}

pub fn has_subtle() -> bool {
    subtle_crypto().is_ok_and(|subtle| subtle.source().is_some())
}

/// Calls a method of `crypto.subtle`.
pub async fn subtle(method: &'static str, args: Payload) -> Result<Payload> {
    if !has_subtle() {
        return Err(error!(
            Unsupported,
            "DPoP and private keys need WebCrypto, which a page has only over https."
        ));
    }
    let promise: Promise = subtle_crypto()?.invoke(method, args)?.unchecked_into();
    Ok(JsFuture::from(promise).await?.unchecked_into())
}
