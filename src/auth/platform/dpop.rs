//! Proof of possession (RFC 9449).

use super::crypto::{digest, subtle};
use super::{jwt, url};
use crate::auth::rules::session::StoredKey;
use crate::js::{JsString, Payload, Result, array, object};
use std::rc::Rc;

pub const ALGORITHM: &str = "ES256";

pub struct DpopKey {
    /// A `CryptoKey`.
    pub private: Payload,
    pub public_jwk: Payload,
}

impl DpopKey {
    /// `jwk` may be either half.
    pub fn new(private: Payload, jwk: &Payload) -> Rc<Self> {
        Rc::new(Self {
            private,
            public_jwk: jwk.without("d").without("ext").without("key_ops"),
        })
    }

    /// An `exportable` key comes with its private half as text. Any other can be kept only by a browser.
    pub async fn generate(exportable: bool) -> Result<(Rc<Self>, Rc<StoredKey>)> {
        let arguments = array![jwt::parameters(ALGORITHM), exportable, array!["sign"]];
        let pair = subtle("generateKey", arguments).await?;
        let private = pair.get("privateKey");
        let exported = if exportable {
            private.clone()
        } else {
            pair.get("publicKey")
        };
        let jwk = subtle("exportKey", array!["jwk", exported]).await?;
        let text = jwk.stringify()?;
        let stored = StoredKey {
            id: jwk.get("x").as_string().unwrap_or_default(),
            jwk: exportable.then(|| text.into()),
        };
        Ok((Self::new(private, &jwk), Rc::new(stored)))
    }

    /// `None` if the text is damaged.
    pub async fn import(jwk: &str) -> Option<Rc<Self>> {
        let jwk = Payload::parse(&jwk.into()).ok()?;
        let private = jwt::import("jwk", &jwk, ALGORITHM).await.ok()?;
        Some(Self::new(private, &jwk))
    }

    pub async fn prove(
        &self,
        method: &str,
        target: &str,
        token: Option<&str>,
        nonce: Option<String>,
    ) -> Result<JsString> {
        let header = object! { "typ" => "dpop+jwt", "jwk" => self.public_jwk };
        let claims = object! {
            "htm" => JsString::from(method),
            "htu" => url::parse(target, None).map(|url| url.describe()),
            "nonce" => nonce,
            "ath" => token.map(digest),
        };
        jwt::sign(&self.private, ALGORITHM, header, claims).await
    }
}
