//! Where metadata is looked for, and which of it is believed.

use super::address::{Address, Zone};
use super::metadata::IssuerMetadata;

const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
const OAUTH_METADATA: &str = "/.well-known/oauth-authorization-server";
const OPENID_METADATA: &str = "/.well-known/openid-configuration";
/// How many of a server's authorization servers are tried.
const MAX_ISSUERS: usize = 4;

/// RFC 9728, section 3.1; then without the query, and at the root. Some may be the same.
pub fn resource_metadata_urls(server: &Address) -> [String; 3] {
    let (origin, folder) = (&*server.origin, server.folder());
    [
        [origin, RESOURCE_METADATA, folder, &server.query].concat(),
        [origin, RESOURCE_METADATA, folder].concat(),
        [origin, RESOURCE_METADATA].concat(),
    ]
}

/// In the specification's order. Some may be the same.
pub fn issuer_metadata_urls(issuer: &Address) -> [String; 3] {
    let (origin, folder) = (&*issuer.origin, issuer.folder());
    [
        [origin, OAUTH_METADATA, folder].concat(),
        [origin, OPENID_METADATA, folder].concat(),
        [origin, folder, OPENID_METADATA].concat(),
    ]
}

/// The `preferred` one alone if it is listed, and the `implied` one if none is.
pub fn issuers_to_try<'a>(
    listed: &'a [String],
    preferred: Option<&str>,
    implied: &'a String,
) -> &'a [String] {
    let is_preferred =
        |issuer: &&String| preferred.is_some_and(|preferred| same_issuer(issuer, preferred));
    match listed.iter().find(is_preferred) {
        Some(issuer) => std::slice::from_ref(issuer),
        None if listed.is_empty() => std::slice::from_ref(implied),
        None => listed.get(..MAX_ISSUERS).unwrap_or(listed),
    }
}

/// A server may speak only for itself or for what contains it, or it would be handed another's token.
/// A resource with a query contains the addresses that have each of its parameters.
pub fn resource_contains(resource: &Address, server: &Address) -> bool {
    let below = server.folder().strip_prefix(resource.folder());
    let is_within = below.is_some_and(|rest| rest.is_empty() || rest.starts_with("/"));
    let is_shared = |pair: &str| pair.is_empty() || parameters(server).any(|own| own == pair);
    resource.origin == server.origin && is_within && parameters(resource).all(is_shared)
}

fn parameters(address: &Address) -> impl Iterator<Item = &str> {
    address.query.get(1..).unwrap_or_default().split('&')
}

/// Identical, but for the slash that URL libraries add to a bare origin.
pub fn same_issuer(left: &str, right: &str) -> bool {
    let adds_slash = |bare: &str, other: &str| {
        bare.matches('/').count() == 2 && other.strip_suffix("/") == Some(bare)
    };
    left == right || adds_slash(left, right) || adds_slash(right, left)
}

/// Whether metadata that gives `claimed` as its issuer leads to the one that the app named: it is a gateway's
/// copy of that one's, or Entra's for all tenants.
fn stands_for(claimed: &str, named: &str) -> bool {
    let mut own = named.split('/');
    let mut pattern = claimed.split('/');
    let fits = pattern.all(|part| {
        own.next()
            .is_some_and(|own| part == own || part == "{tenantid}")
    });
    same_issuer(claimed, named) || fits && own.next().is_none()
}

/// Whether the app named the server's own origin as the issuer, and each of `urls` is on it.
pub fn keeps_to_named_origin(urls: &[Option<&String>], named: &str, server: &Address) -> bool {
    let is_on_origin = |url: &String| {
        let rest = url.strip_prefix(&*server.origin);
        rest.is_some_and(|rest| rest.starts_with("/"))
    };
    same_issuer(named, &server.origin) && urls.iter().all(|url| url.is_none_or(is_on_origin))
}

/// What an authorization server that the MCP server lists is to the different one that the app named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kinship {
    /// Its metadata leads to the named one, whose own is used.
    StandIn,
    /// The app named the server's origin, and this is wholly on it. It will do if that origin is no issuer itself.
    OnNamedOrigin,
    Foreign,
}

pub fn kinship(listed: &IssuerMetadata, named: &str, server: &Address) -> Kinship {
    let mut urls = vec![Some(&listed.issuer)];
    urls.extend(listed.endpoints().map(|(_, url)| url));
    if stands_for(&listed.issuer, named) {
        Kinship::StandIn
    } else if keeps_to_named_origin(&urls, named, server) {
        Kinship::OnNamedOrigin
    } else {
        Kinship::Foreign
    }
}

/// Why sign-in does not go to an address.
#[derive(Debug, PartialEq)]
pub enum Objection {
    Insecure,
    /// It is further inside the network than the server that points at it.
    Inward,
}

/// An address is `trusted` if it is on the origin of the issuer that the app named, or that issuer gave it.
pub fn objection(target: &Address, server: &Address, trusted: bool) -> Option<Objection> {
    let server_zone = match server.zone() {
        // It may be a public address in disguise.
        Zone::Reserved => Zone::Public,
        zone => zone,
    };
    if !target.is_secure {
        Some(Objection::Insecure)
    } else if target.zone() > server_zone && target.host != server.host && !trusted {
        Some(Objection::Inward)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resource_metadata_keeps_the_query_at_first() {
        assert_eq!(
            resource_metadata_urls(&Address::of("https://s.example/a/mcp/?tenant=a")),
            [
                "https://s.example/.well-known/oauth-protected-resource/a/mcp?tenant=a",
                "https://s.example/.well-known/oauth-protected-resource/a/mcp",
                "https://s.example/.well-known/oauth-protected-resource",
            ]
        );
    }

    #[test]
    fn issuer_metadata_is_tried_in_the_specifications_order() {
        assert_eq!(
            issuer_metadata_urls(&Address::of("https://id.example/realms/main")),
            [
                "https://id.example/.well-known/oauth-authorization-server/realms/main",
                "https://id.example/.well-known/openid-configuration/realms/main",
                "https://id.example/realms/main/.well-known/openid-configuration",
            ]
        );
    }

    #[test]
    fn which_of_the_listed_issuers_are_tried() {
        let listed = ["a", "b", "c", "d", "e"].map(String::from);
        let implied = String::from("own");
        assert_eq!(issuers_to_try(&listed, None, &implied), &listed[..4]);
        assert_eq!(issuers_to_try(&listed, Some("e"), &implied), ["e"]);
        assert_eq!(issuers_to_try(&listed[..1], Some("e"), &implied), ["a"]);
        assert_eq!(issuers_to_try(&[], Some("e"), &implied), ["own"]);
    }

    #[test]
    fn a_resource_is_the_server_or_contains_it() {
        let server = Address::of("https://s.example/team/mcp?tenant=a&key=1");
        for (resource, contains) in [
            ("https://s.example/team/mcp?tenant=a&key=1", true),
            ("https://s.example/team/mcp?tenant=a", true),
            ("https://s.example/team/mcp/", true),
            ("https://s.example", true),
            ("https://s.example/team/mcp?tenant=b", false),
            ("https://s.example/team?tenant=ab", false),
            ("https://s.example/team/mcp?tenant=a&admin", false),
            ("https://s.example/te", false),
            ("https://s.example/team/mcp/more", false),
            ("https://s.example:8443/team/mcp", false),
        ] {
            assert_eq!(
                resource_contains(&Address::of(resource), &server),
                contains,
                "{resource}"
            );
        }
        let tenant = Address::of("https://s.example/mcp?tenant=a");
        assert!(!resource_contains(
            &tenant,
            &Address::of("https://s.example/mcp")
        ));
    }

    #[test]
    fn issuers_differ_in_all_but_a_bare_origins_slash() {
        assert!(same_issuer("https://a.example/", "https://a.example"));
        assert!(same_issuer("https://a.example", "https://a.example/"));
        assert!(!same_issuer("https://a.example/t/", "https://a.example/t"));
        assert!(!same_issuer("https://A.example", "https://a.example"));
    }

    #[test]
    fn a_template_stands_for_one_tenant_of_its_own_host() {
        let template = "https://id.example/{tenantid}/v2.0";
        assert!(stands_for(template, "https://id.example/1234/v2.0"));
        assert!(!stands_for(template, "https://other.example/1234/v2.0"));
        assert!(!stands_for(template, "https://id.example/1234/v2.0/more"));
        assert!(!stands_for(
            "https://id.example/5678/v2.0",
            "https://id.example/1234/v2.0"
        ));
    }

    #[test]
    fn only_the_servers_own_origin_can_be_named_as_a_whole() {
        let server = Address::of("https://s.example/mcp");
        for (listed, named, expected) in [
            (
                "https://s.example/a",
                "https://s.example/",
                Kinship::OnNamedOrigin,
            ),
            (
                "https://s.example.org/a",
                "https://s.example",
                Kinship::Foreign,
            ),
            (
                "https://s.example:8443/a",
                "https://s.example",
                Kinship::Foreign,
            ),
            (
                "https://s.example@other.example/a",
                "https://s.example",
                Kinship::Foreign,
            ),
            (
                "https://s.example/a",
                "https://s.example/b",
                Kinship::Foreign,
            ),
            (
                "https://id.example/a",
                "https://id.example",
                Kinship::Foreign,
            ),
            (
                "https://id.example/{tenantid}",
                "https://id.example/1",
                Kinship::StandIn,
            ),
        ] {
            let metadata = IssuerMetadata::guessed(listed);
            assert_eq!(kinship(&metadata, named, &server), expected, "{listed}");
        }
    }

    #[test]
    fn no_endpoint_may_leave_the_named_origin() {
        const OTHER: &str = "https://other.example/a";
        let changes: [fn(&mut IssuerMetadata); 4] = [
            |metadata| metadata.token_endpoint = OTHER.into(),
            |metadata| metadata.authorization_endpoint = Some(OTHER.into()),
            |metadata| metadata.registration_endpoint = Some(OTHER.into()),
            |metadata| metadata.revocation_endpoint = Some(OTHER.into()),
        ];
        let server = Address::of("https://s.example/mcp");
        for change in changes {
            let mut metadata = IssuerMetadata::guessed("https://s.example/a");
            change(&mut metadata);
            assert_eq!(
                kinship(&metadata, &server.origin, &server),
                Kinship::Foreign
            );
        }
    }

    #[test]
    fn a_server_cannot_point_inwards() {
        for (server, target, trusted, expected) in [
            ("https://s.example", "https://id.example", false, None),
            (
                "https://s.example",
                "https://10.0.0.1",
                false,
                Some(Objection::Inward),
            ),
            ("https://s.example", "https://10.0.0.1", true, None),
            (
                "https://s.example",
                "http://10.0.0.1",
                true,
                Some(Objection::Insecure),
            ),
            ("https://10.0.0.2", "https://10.0.0.1", false, None),
            (
                "https://10.0.0.2",
                "http://localhost",
                false,
                Some(Objection::Inward),
            ),
            ("http://localhost", "https://10.0.0.1", false, None),
            (
                "https://[64:ff9b::1]",
                "https://[64:ff9b::1]:8443",
                false,
                None,
            ),
            (
                "https://[64:ff9b::1]",
                "https://10.0.0.1",
                false,
                Some(Objection::Inward),
            ),
            (
                "http://localhost",
                "https://169.254.1.1",
                false,
                Some(Objection::Inward),
            ),
        ] {
            let found = objection(&Address::of(target), &Address::of(server), trusted);
            assert_eq!(found, expected, "{server} to {target}");
        }
    }
}
