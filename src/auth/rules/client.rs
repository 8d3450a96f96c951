//! Who the app is to an authorization server.

use super::metadata::AuthMethods;
use super::scopes::Scopes;
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AuthMethod {
    #[default]
    None,
    SecretBasic,
    SecretPost,
    PrivateKeyJwt,
}

impl AuthMethod {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::SecretBasic => "client_secret_basic",
            Self::SecretPost => "client_secret_post",
            Self::PrivateKeyJwt => "private_key_jwt",
        }
    }

    pub fn from_name(name: &str) -> Self {
        let known = [Self::SecretBasic, Self::SecretPost, Self::PrivateKeyJwt];
        known
            .into_iter()
            .find(|method| method.name() == name)
            .unwrap_or_default()
    }

    /// For a secret that the app was given. Every server must take Basic (RFC 6749), so that comes first.
    pub fn for_given_secret(offered: AuthMethods) -> Self {
        if offered.post && !offered.basic {
            Self::SecretPost
        } else {
            Self::SecretBasic
        }
    }

    /// What to register for. Some servers list Basic, and yet find a client only by the form's `client_id`.
    pub fn to_register(offered: AuthMethods) -> Self {
        if offered.none || !offered.is_listed {
            Self::None
        } else if offered.post {
            Self::SecretPost
        } else {
            Self::SecretBasic
        }
    }

    /// A secret that a registration gives without naming a method is meant to be used, if the server takes any.
    pub fn for_unexplained_secret(offered: AuthMethods) -> Self {
        if offered.post {
            Self::SecretPost
        } else if offered.basic || !offered.is_listed {
            Self::SecretBasic
        } else {
            Self::None
        }
    }
}

#[derive(Default)]
pub struct OAuthClient {
    /// A workload may have none.
    pub id: Option<String>,
    /// It changes if the token endpoint turns out to want another.
    pub method: Cell<AuthMethod>,
    /// Whether it registered itself (RFC 7591).
    pub is_dynamic: bool,
    /// One that registering gave. The app's own secret is never put here, since this is stored.
    pub secret: Option<String>,
    pub expires_at: Option<f64>,
    /// The scopes that it is registered for, if the server limits them.
    pub scopes: Option<Scopes>,
}

impl OAuthClient {
    /// Whether a stored registration will do for a new sign-in.
    pub fn is_usable(&self, wanted: &Scopes, now: f64) -> bool {
        let in_date = self.expires_at.is_none_or(|at| at > now);
        let wide_enough = self.scopes.as_ref().is_none_or(|own| own.covers(wanted));
        self.id.is_some() && in_date && wide_enough
    }
}

#[cfg(test)]
mod tests {
    use super::AuthMethod::{SecretBasic, SecretPost};
    use super::*;

    fn offered(list: &str) -> AuthMethods {
        AuthMethods {
            is_listed: !list.is_empty(),
            none: list.contains("none"),
            basic: list.contains("basic"),
            post: list.contains("post"),
        }
    }

    #[test]
    fn the_method_follows_what_the_server_lists() {
        for (list, given, to_register, unexplained) in [
            ("", SecretBasic, AuthMethod::None, SecretBasic),
            ("none", SecretBasic, AuthMethod::None, AuthMethod::None),
            ("basic", SecretBasic, SecretBasic, SecretBasic),
            ("post", SecretPost, SecretPost, SecretPost),
            ("basic post", SecretBasic, SecretPost, SecretPost),
            ("none basic", SecretBasic, AuthMethod::None, SecretBasic),
        ] {
            let offered = offered(list);
            assert_eq!(AuthMethod::for_given_secret(offered), given, "{list}");
            assert_eq!(AuthMethod::to_register(offered), to_register, "{list}");
            assert_eq!(
                AuthMethod::for_unexplained_secret(offered),
                unexplained,
                "{list}"
            );
        }
    }

    #[test]
    fn a_registration_is_reused_while_in_date_and_wide_enough() {
        let client = OAuthClient {
            id: Some("app".into()),
            expires_at: Some(100.0),
            scopes: Some(Scopes::parse("a b")),
            ..Default::default()
        };
        assert!(client.is_usable(&Scopes::parse("b"), 99.0));
        assert!(!client.is_usable(&Scopes::parse("b"), 100.0));
        assert!(!client.is_usable(&Scopes::parse("c"), 99.0));
        assert!(!OAuthClient::default().is_usable(&Scopes::default(), 0.0));
    }
}
