//! What a server (RFC 9728) and its authorization server (RFC 8414) publish about themselves.

use super::address::Address;
use super::scopes::Scopes;

#[derive(Default)]
pub struct ResourceMetadata {
    /// Exactly as published, which is how it is sent.
    pub resource: String,
    pub issuers: Vec<String>,
    pub scopes: Scopes,
    pub takes_dpop: bool,
    pub requires_dpop: bool,
}

impl ResourceMetadata {
    /// For a server that publishes none.
    pub fn implied(server: &Address) -> Self {
        let is_bare = server.folder().is_empty();
        Self {
            resource: if is_bare {
                server.origin.clone()
            } else {
                server.place()
            },
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct IssuerMetadata {
    pub issuer: String,
    pub authorization_endpoint: Option<String>,
    pub token_endpoint: String,
    pub registration_endpoint: Option<String>,
    pub revocation_endpoint: Option<String>,
    pub auth_methods: AuthMethods,
    pub pkce: Pkce,
    pub offers_offline_access: bool,
    pub takes_dpop: bool,
    pub takes_client_metadata_url: bool,
    /// Whether a callback must name its issuer (RFC 9207).
    pub sends_iss: bool,
    /// There was no metadata, and these are the fixed paths of 2025-03-26.
    pub is_guessed: bool,
}

/// From `token_endpoint_auth_methods_supported`.
#[derive(Clone, Copy, Default)]
pub struct AuthMethods {
    pub is_listed: bool,
    pub none: bool,
    pub basic: bool,
    pub post: bool,
}

/// From `code_challenge_methods_supported`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pkce {
    #[default]
    Unlisted,
    S256,
    OtherMethods,
}

/// Why a user cannot sign in at an authorization server.
#[derive(Debug, PartialEq)]
pub enum Obstacle {
    NoAuthorizationEndpoint,
    PkceUnlisted,
    NoS256,
}

impl IssuerMetadata {
    pub fn guessed(origin: &str) -> Self {
        Self {
            issuer: origin.into(),
            authorization_endpoint: Some([origin, "/authorize"].concat()),
            token_endpoint: [origin, "/token"].concat(),
            registration_endpoint: Some([origin, "/register"].concat()),
            pkce: Pkce::S256,
            is_guessed: true,
            ..Self::default()
        }
    }

    /// By their names in the document.
    pub fn endpoints(&self) -> [(&'static str, Option<&String>); 4] {
        let authorization = self.authorization_endpoint.as_ref();
        let registration = self.registration_endpoint.as_ref();
        [
            ("authorization_endpoint", authorization),
            ("token_endpoint", Some(&self.token_endpoint)),
            ("registration_endpoint", registration),
            ("revocation_endpoint", self.revocation_endpoint.as_ref()),
        ]
    }

    /// Entra and Cognito do S256 and do not list it. An app that has set itself up there vouches for them.
    pub fn obstacle_for_users(&self, app_knows_issuer: bool) -> Option<Obstacle> {
        match self.pkce {
            _ if self.authorization_endpoint.is_none() => Some(Obstacle::NoAuthorizationEndpoint),
            Pkce::Unlisted if !app_knows_issuer => Some(Obstacle::PkceUnlisted),
            Pkce::OtherMethods => Some(Obstacle::NoS256),
            _ => None,
        }
    }
}

/// Many authorization servers can bind a token that their MCP servers would then refuse, so both must offer it.
pub fn both_take_dpop(
    resource: &ResourceMetadata,
    issuer: &IssuerMetadata,
    in_challenge: bool,
) -> bool {
    issuer.takes_dpop && (resource.takes_dpop || in_challenge)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pkce_may_go_unlisted_only_where_the_app_knows_the_issuer() {
        for (pkce, known, expected) in [
            (Pkce::S256, false, None),
            (Pkce::Unlisted, true, None),
            (Pkce::Unlisted, false, Some(Obstacle::PkceUnlisted)),
            (Pkce::OtherMethods, true, Some(Obstacle::NoS256)),
        ] {
            let metadata = IssuerMetadata {
                pkce,
                ..IssuerMetadata::guessed("https://a.example")
            };
            assert_eq!(metadata.obstacle_for_users(known), expected);
        }
        let obstacle = IssuerMetadata::default().obstacle_for_users(true);
        assert_eq!(obstacle, Some(Obstacle::NoAuthorizationEndpoint));
    }

    #[test]
    fn dpop_takes_both_servers() {
        for (at_resource, in_challenge, at_issuer, expected) in [
            (false, false, true, false),
            (true, true, false, false),
            (true, false, true, true),
            (false, true, true, true),
        ] {
            let resource = ResourceMetadata {
                takes_dpop: at_resource,
                ..Default::default()
            };
            let issuer = IssuerMetadata {
                takes_dpop: at_issuer,
                ..Default::default()
            };
            assert_eq!(both_take_dpop(&resource, &issuer, in_challenge), expected);
        }
    }
}
