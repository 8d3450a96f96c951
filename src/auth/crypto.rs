//! Hashes, randomness and base64, none of which needs a secure context.

use super::values::{builtin, replace};
use crate::array;
use crate::js::strings::Strings;
use crate::js::{JsValue, Json, Result, construct, global};
use js_sys::Uint8Array;
use sha2::{Digest, Sha256};
use wasm_bindgen::JsCast;

pub fn utf8(text: &JsValue) -> JsValue {
    construct("TextEncoder", array![])
        .unwrap_or_default()
        .ask("encode", array![text])
}

/// `bytes` is a `Uint8Array` or an `ArrayBuffer`.
pub fn base64url(bytes: &JsValue) -> JsValue {
    let bytes = construct("Uint8Array", array![bytes]).unwrap_or_default();
    let binary = global("String")
        .get("fromCharCode")
        .ask("apply", array![JsValue::NULL, bytes]);
    let base64 = replace(&builtin("btoa", &binary), "=", "");
    replace(&replace(&base64, r"\+", "-"), "/", "_")
}

pub fn from_base64(text: &JsValue) -> JsValue {
    let binary = builtin("atob", text);
    let bytes = construct("Uint8Array", array![binary.get("length")]).unwrap_or_default();
    for index in 0..bytes.length() as u32 {
        bytes.set_key(&index.into(), &binary.ask("charCodeAt", array![index]));
    }
    bytes
}

/// The SHA-256 of a string, as base64url.
pub fn digest(text: &JsValue) -> JsValue {
    let hash = Sha256::digest(utf8(text).unchecked_into::<Uint8Array>().to_vec());
    base64url(&Uint8Array::new_from_slice(&hash))
}

/// 256 random bits as base64url.
pub fn random() -> Result {
    Ok(base64url(&global("crypto").invoke(
        "getRandomValues",
        array![construct("Uint8Array", array![32])?],
    )?))
}

/// `undefined` on a plain-HTTP page.
pub fn subtle() -> JsValue {
    global("crypto").get("subtle")
}
