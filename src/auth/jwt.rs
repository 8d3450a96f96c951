//! Signing JSON Web Tokens with WebCrypto.

use super::crypto::{base64url, from_base64, random, subtle, utf8};
use super::values::{replace, wall_clock};
use crate::js::{JsValue, Json, Result, stringify, wait};
use crate::{array, error, object, text};

/// In the order in which they are tried on a key that does not name one.
const ALGORITHMS: [&str; 10] = [
    "ES256", "RS256", "ES384", "ES512", "EdDSA", "PS256", "RS384", "PS384", "RS512", "PS512",
];

/// What WebCrypto needs to import, make or sign with a key of a JWS algorithm. It ignores the rest.
pub fn parameters(algorithm: &'static str) -> JsValue {
    let (name, bits) = match algorithm.as_bytes() {
        [b'E', b'S', bits @ ..] => ("ECDSA", bits),
        [b'R', b'S', bits @ ..] => ("RSASSA-PKCS1-v1_5", bits),
        [b'P', b'S', bits @ ..] => ("RSA-PSS", bits),
        _ => return object! { "name" => "Ed25519" },
    };
    let (hash, curve, salt) = match bits {
        b"256" => ("SHA-256", "P-256", 32),
        b"384" => ("SHA-384", "P-384", 48),
        _ => ("SHA-512", "P-521", 64),
    };
    object! { "name" => name, "hash" => hash, "namedCurve" => curve, "saltLength" => salt }
}

/// Adds `alg` to the header, and `jti` and `iat` to the claims.
pub async fn sign(
    key: &JsValue,
    algorithm: &'static str,
    header: JsValue,
    claims: JsValue,
) -> Result {
    header.set("alg", &algorithm);
    claims.set("jti", &random()?);
    claims.set("iat", &seconds_from_now(0.0));
    let input = text!("{}.{}", encode(&header)?, encode(&claims)?);
    let signature = wait(subtle().invoke("sign", array![parameters(algorithm), key, utf8(&input)]))
        .await
        .map_err(|error| {
            error.or_wrap(
                crate::error::Kind::Usage,
                "The private key could not sign: {}",
            )
        })?;
    Ok(text!("{}.{}", input, base64url(&signature)))
}

fn encode(part: &JsValue) -> Result {
    Ok(base64url(&utf8(&stringify(part)?)))
}

fn seconds_from_now(seconds: f64) -> f64 {
    (wall_clock() / 1000.0).floor() + seconds
}

/// The `private_key_jwt` assertion of RFC 7523, from the options `privateKey`, `algorithm` and `keyId`.
pub async fn client_assertion(options: &JsValue, issuer: &JsValue) -> Result {
    let given = options.get("privateKey");
    let wanted = options.get("algorithm").or(&given.get("alg"));
    for algorithm in ALGORITHMS {
        if (!wanted.is_present() || wanted.is(algorithm))
            && let Some(key) = import(&given, &parameters(algorithm)).await
        {
            let header = object! { "kid" => options.get("keyId").or(&given.get("kid")) };
            let id = options.get("clientId");
            let claims = object! { "iss" => id, "sub" => id, "aud" => issuer, "exp" => seconds_from_now(120.0) };
            return sign(&key, algorithm, header, claims).await;
        }
    }
    Err(error!(
        Usage,
        "privateKey must be a PKCS #8 PEM (\"BEGIN PRIVATE KEY\"), a JWK or a CryptoKey, and suit the algorithm. \
         `openssl pkcs8 -topk8 -nocrypt` converts other PEMs."
    ))
}

async fn import(key: &JsValue, parameters: &JsValue) -> Option<JsValue> {
    let own = key.get("algorithm");
    if own.is_present() {
        let variant = own.get("namedCurve").or(&own.get("hash").get("name"));
        let fits =
            variant.same(&parameters.get("namedCurve")) || variant.same(&parameters.get("hash"));
        return (fits && own.get("name").same(&parameters.get("name"))).then(|| key.clone());
    }
    let (format, data) = if key.is_string() {
        // A PEM that came through an environment variable often has `\n` spelled out.
        (
            "pkcs8",
            from_base64(&replace(
                key,
                r"^[^]*?-BEGIN PRIVATE KEY-+|-----END[^]*|\\[nr]",
                "",
            )),
        )
    } else if key.has("asymmetricKeyType") {
        (
            "jwk",
            key.ask("export", array![object! { "format" => "jwk" }]),
        )
    } else {
        ("jwk", key.clone())
    };
    wait(subtle().invoke(
        "importKey",
        array![format, data, parameters, false, array!["sign"]],
    ))
    .await
    .ok()
}
