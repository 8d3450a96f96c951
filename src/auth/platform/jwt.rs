//! Signing JSON Web Tokens with WebCrypto.

use super::crypto::{base64url, random, subtle, wall_clock};
use crate::error::Kind;
use crate::js::{
    Fields, JsString, JsValue, Payload, Result, array, error, object, regexp, same, text,
};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/auth/platform/jwt.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = fromBase64)]
    fn from_base64(text: &JsString) -> std::result::Result<JsValue, JsValue>;
}

/// In the order in which they are tried on a key that does not name one.
const ALGORITHMS: [&str; 11] = [
    "ES256", "RS256", "ES384", "ES512", "EdDSA", "Ed25519", "PS256", "RS384", "PS384", "RS512",
    "PS512",
];
const ASSERTION_SECONDS: f64 = 120.0;
/// All of a PEM but its base64. One that came through an environment variable often has `\n` spelled out.
const PEM_WRAPPING: &str = r"^[^]*?-BEGIN PRIVATE KEY-+|-----END[^]*|\\[nr]";

/// What WebCrypto needs to import, make or sign with a key of a JWS algorithm. It ignores the rest.
pub fn parameters(algorithm: &'static str) -> Payload {
    let (name, bits) = match algorithm.as_bytes() {
        [b'E', b'S', bits @ ..] => ("ECDSA", bits),
        [b'R', b'S', bits @ ..] => ("RSASSA-PKCS1-v1_5", bits),
        [b'P', b'S', bits @ ..] => ("RSA-PSS", bits),
        _ => return object! { "name" => "Ed25519" },
    };
    let (hash, curve, salt) = match bits {
        b"256" => ("SHA-256", "P-256", 32.0),
        b"384" => ("SHA-384", "P-384", 48.0),
        _ => ("SHA-512", "P-521", 64.0),
    };
    object! { "name" => name, "hash" => hash, "namedCurve" => curve, "saltLength" => salt }
}

/// Adds `alg` to the header, and `jti` and `iat` to the claims.
pub async fn sign(
    key: &Payload,
    algorithm: &'static str,
    header: Payload,
    claims: Payload,
) -> Result<JsString> {
    let header = header.with_field("alg", &algorithm);
    let claims = claims
        .with_field("jti", &random()?)
        .with_field("iat", &seconds_now());
    let input = [&*encode(&header)?, ".", &encode(&claims)?].concat();
    let bytes = JsValue::from(Uint8Array::new_from_slice(input.as_bytes()));
    let signature = subtle("sign", array![parameters(algorithm), key, bytes]).await;
    let signature = signature
        .map_err(|error| error.or_wrap(Kind::Usage, "The private key could not sign: {}"))?;
    Ok(text!(
        "{}.{}",
        input,
        base64url(&Uint8Array::new(&signature).to_vec())
    ))
}

fn encode(part: &Payload) -> Result<String> {
    Ok(base64url(String::from(part.stringify()?).as_bytes()))
}

fn seconds_now() -> f64 {
    (wall_clock() / 1000.0).floor()
}

pub async fn import(
    format: &'static str,
    data: &JsValue,
    algorithm: &'static str,
) -> Result<Payload> {
    subtle(
        "importKey",
        array![format, data, parameters(algorithm), false, array!["sign"]],
    )
    .await
}

/// The app's `privateKey`, with its `algorithm` and `keyId`.
pub struct PrivateKey {
    material: Material,
    /// Those that it may be for.
    algorithms: &'static [&'static str],
    id: Option<JsString>,
}

enum Material {
    Pem(JsString),
    Jwk(JsValue),
    /// With its own `algorithm`.
    CryptoKey(Payload, Payload),
}

impl Material {
    fn read(given: JsValue) -> Result<Self> {
        if given.is_string() {
            return Ok(Self::Pem(given.unchecked_into()));
        }
        let key = Fields::of(&given, "privateKey")?;
        if let Some(own) = key.value("algorithm")? {
            return Ok(Self::CryptoKey(
                given.unchecked_into(),
                own.unchecked_into(),
            ));
        }
        // Node's `KeyObject`.
        let Some(export) = key.callback("export")? else {
            return Ok(Self::Jwk(given));
        };
        let jwk = export.call(array![object! { "format" => "jwk" }]);
        jwk.map(Self::Jwk)
            .map_err(|error| error.blaming("privateKey"))
    }
}

impl PrivateKey {
    /// A JWK may have its own `algorithm` and `id`.
    pub fn read(given: Payload, algorithm: Payload, id: Payload) -> Result<Self> {
        let algorithm = algorithm.or(given.get("alg"));
        let algorithms = match ALGORITHMS.iter().find(|known| algorithm.is(known)) {
            Some(named) => std::slice::from_ref(named),
            None if algorithm.is_present() => &[],
            None => &ALGORITHMS,
        };
        let id = id.or(given.get("kid")).text();
        Ok(Self {
            material: Material::read(given.into())?,
            algorithms,
            id,
        })
    }

    /// The `private_key_jwt` assertion of RFC 7523.
    pub async fn assert(&self, client_id: &Option<String>, issuer: &String) -> Result<JsString> {
        for algorithm in self.algorithms {
            if let Some(key) = self.for_algorithm(algorithm).await {
                let expiry = seconds_now() + ASSERTION_SECONDS;
                let claims = object! { "iss" => client_id, "sub" => client_id, "aud" => issuer, "exp" => expiry };
                return sign(&key, algorithm, object! { "kid" => self.id }, claims).await;
            }
        }
        Err(error!(
            Usage,
            "privateKey must be a PKCS #8 PEM (\"BEGIN PRIVATE KEY\"), a JWK or a CryptoKey, and suit the algorithm. \
             `openssl pkcs8 -topk8 -nocrypt` converts other PEMs."
        ))
    }

    /// `None` if the key is of another kind.
    async fn for_algorithm(&self, algorithm: &'static str) -> Option<Payload> {
        let imported = match &self.material {
            Material::CryptoKey(key, own) => {
                return fits(own, &parameters(algorithm)).then(|| key.clone());
            }
            Material::Jwk(jwk) => import("jwk", jwk, algorithm).await,
            Material::Pem(pem) => {
                let base64 = pem.replace_by_pattern(&regexp(PEM_WRAPPING, "g"), "");
                import("pkcs8", &from_base64(&base64).ok()?, algorithm).await
            }
        };
        imported.ok()
    }
}

fn fits(own: &Payload, wanted: &Payload) -> bool {
    let variant = own.get("namedCurve").or(own.get("hash").get("name"));
    let is_same_variant =
        same(&variant, &wanted.get("namedCurve")) || same(&variant, &wanted.get("hash"));
    is_same_variant && same(&own.get("name"), &wanted.get("name"))
}
