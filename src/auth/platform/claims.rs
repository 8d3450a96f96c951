//! Whom a JSON Web Token is about. No signature is checked: these tokens come from the app or from its issuer.

use crate::js::{JsString, Payload};
use base64ct::{Base64UrlUnpadded, Encoding};

/// Claims about the token itself. Any other may say whose it is, as a tenant or a workspace does.
const ABOUT_THE_TOKEN: [&str; 12] = [
    "acr",
    "amr",
    "auth_time",
    "cnf",
    "exp",
    "iat",
    "jti",
    "nbf",
    "permissions",
    "scope",
    "scp",
    "sid",
];

pub struct Claims {
    pub issuer: JsString,
    pub subject: JsString,
    all: Payload,
}

impl Claims {
    /// `None` unless the token is a JWT with an issuer and a subject.
    pub fn of(token: &str) -> Option<Self> {
        let bytes = Base64UrlUnpadded::decode_vec(token.split('.').nth(1)?).ok()?;
        let all = Payload::parse(&str::from_utf8(&bytes).ok()?.into()).ok()?;
        Some(Self {
            issuer: all.get("iss").text()?,
            subject: all.get("sub").text()?,
            all,
        })
    }

    fn about_the_account(self) -> Payload {
        for name in ABOUT_THE_TOKEN {
            self.all.remove(name);
        }
        self.all
    }
}

/// Whether two access tokens are surely for one account. Opaque ones never are.
pub fn are_for_one_account(one: &str, other: &str) -> bool {
    let account = |token| Claims::of(token).map(Claims::about_the_account);
    account(one)
        .zip(account(other))
        .is_some_and(|(one, other)| one.equals(&other))
}
