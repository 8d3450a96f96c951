//! Proof of possession (RFC 9449).

use super::crypto::{digest, subtle};
use super::{json, jwt, url};
use crate::auth::rules::session::StoredKey;
use crate::js::{Boxed, JsString, Payload, Result, array, object};

pub const ALGORITHM: &str = "ES256";

#[derive(Clone)]
pub struct DpopKey {
    /// A `CryptoKey`.
    pub private: Payload,
    pub public_jwk: Payload,
}

fn public_part(jwk: &Payload) -> Payload {
    jwk.without("d").without("ext").without("key_ops")
}

impl DpopKey {
    /// An `exportable` key comes with its private half as text. Any other can be kept only by a browser.
    pub async fn generate(exportable: bool) -> Result<(Self, StoredKey)> {
        let pair = subtle(
            "generateKey",
            array![jwt::parameters(ALGORITHM), exportable, array!["sign"]],
        )
        .await?;
        let half = pair.get(if exportable {
            "privateKey"
        } else {
            "publicKey"
        });
        let jwk = subtle("exportKey", array!["jwk", half]).await?;
        let stored = StoredKey {
            id: json::string_or_empty(&jwk, "x"),
            jwk: if exportable {
                Some(jwk.stringify()?.into())
            } else {
                None
            },
        };
        Ok((
            Self {
                private: pair.get("privateKey"),
                public_jwk: public_part(&jwk),
            },
            stored,
        ))
    }

    /// `None` if the text is damaged.
    pub async fn import(jwk: &str) -> Option<Self> {
        let jwk = Payload::parse(&jwk.into()).ok()?;
        let private = jwt::import("jwk", &jwk, ALGORITHM).await.ok()?;
        Some(Self {
            private,
            public_jwk: public_part(&jwk),
        })
    }

    pub fn prove(
        &self,
        method: &Payload,
        target: &str,
        token: Option<&str>,
        nonce: Option<JsString>,
    ) -> Boxed<'_, Result<JsString>> {
        let header = object! { "typ" => "dpop+jwt", "jwk" => self.public_jwk };
        let claims = object! {
            "htm" => method,
            "htu" => url::parse(target, None).map(|url| url.describe()),
            "nonce" => nonce,
            "ath" => token.map(digest),
        };
        jwt::sign(&self.private, ALGORITHM, header, claims)
    }
}
