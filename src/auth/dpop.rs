//! Proof of possession (RFC 9449). A key is `{ privateKey, jwk }`, and its private half cannot be exported.

use super::crypto::{digest, subtle};
use super::jwt;
use super::values::url;
use crate::js::{JsValue, Json, Result, describe_url, wait};
use crate::{array, error, object};

pub const ALGORITHM: &str = "ES256";

pub async fn new_key() -> Result {
    let usages = array!["sign"];
    let pair = wait(subtle().invoke(
        "generateKey",
        array![jwt::parameters(ALGORITHM), false, usages],
    ))
    .await
    .map_err(|_| {
        error!(
            Unsupported,
            "DPoP needs WebCrypto, which a page has only over https."
        )
    })?;
    let jwk = wait(subtle().invoke("exportKey", array!["jwk", pair.get("publicKey")])).await?;
    Ok(
        object! { "privateKey" => pair.get("privateKey"), "jwk" => jwk.without("ext").without("key_ops") },
    )
}

/// Names a key in a stored record.
pub fn key_id(key: &JsValue) -> JsValue {
    key.get("jwk").get("x")
}

/// `request` is `{ method, url }`. `token` and `nonce` may be `undefined`.
pub async fn proof(key: &JsValue, request: &JsValue, token: &JsValue, nonce: &JsValue) -> Result {
    let header = object! { "typ" => "dpop+jwt", "jwk" => key.get("jwk") };
    let claims = object! {
        "htm" => request.get("method"),
        "htu" => describe_url(&url(&request.get("url"))),
        "nonce" => nonce,
    };
    if token.is_present() {
        claims.set("ath", &digest(token));
    }
    jwt::sign(&key.get("privateKey"), ALGORITHM, header, claims).await
}
