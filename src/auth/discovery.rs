//! Finding a server's authorization server (RFC 9728), and that one's endpoints (RFC 8414, OpenID Connect).

use super::account::Account;
use super::http;
use super::values::{is_text, lists, path, replace, url};
use crate::error::Kind;
use crate::js::strings::Strings;
use crate::js::{
    Boxed, Error, JsValue, Json, Result, describe_url, excerpt, is_secure, page_origin, parse_url,
};
use crate::{array, error, object, text};

/// How many of a server's authorization servers are tried.
const MAX_ISSUERS: usize = 4;

pub struct Discovered {
    /// The protected resource's metadata.
    pub resource: JsValue,
    /// The authorization server's metadata.
    pub metadata: JsValue,
}

/// `preferred` is the issuer to take if the server lists several.
pub fn discover<'a>(
    account: &'a Account,
    challenge: &'a JsValue,
    preferred: JsValue,
) -> Boxed<'a, Result<Discovered>> {
    Box::pin(async move {
        let server = &account.server;
        check_address(account, &server.get("href"), "MCP server")?;
        let named = challenge.get("resource_metadata");
        let addresses = array![];
        if is_text(&named) {
            let named = parse_url(&named, server).map_or(named.clone(), |url| url.get("href"));
            check_address(account, &named, "resource metadata")?;
            addresses.push(&named);
        }
        addresses.push(&well_known(server, "oauth-protected-resource"));
        addresses.push(&text!(
            "{}/.well-known/oauth-protected-resource",
            server.get("origin")
        ));

        let resource = match first_document(account, &addresses, "authorization_servers").await {
            Ok(resource) => resource,
            Err(error) if is_text(&named) || !is_absence(&error) => return Err(error),
            Err(_) => return without_resource_metadata(account).await,
        };
        check_resource(account, &resource.get("resource"))?;

        let mut issuers = resource.get("authorization_servers");
        if let Some(issuer) = issuers
            .items()
            .find(|issuer| same_issuer(issuer, &preferred))
        {
            issuers = array![issuer];
        }
        let mut failure = None;
        for issuer in issuers.items().take(MAX_ISSUERS) {
            match issuer_metadata(account, &issuer).await {
                Ok(metadata) => return Ok(Discovered { resource, metadata }),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.unwrap_or_else(|| {
            error!(
                Auth,
                "The metadata of {} lists no authorization server.",
                account.place()
            )
        }))
    })
}

/// 2025-03-26: the server's own origin authorizes, at fixed paths if it has no metadata either.
async fn without_resource_metadata(account: &Account) -> Result<Discovered> {
    let (server, origin) = (&account.server, account.server.get("origin"));
    let metadata = match issuer_metadata(account, &origin).await {
        Err(error) if is_absence(&error) => object! {
            "issuer" => origin,
            "guessed" => true,
            "authorization_endpoint" => text!("{}/authorize", origin),
            "token_endpoint" => text!("{}/token", origin),
            "registration_endpoint" => text!("{}/register", origin),
            "code_challenge_methods_supported" => array!["S256"],
        },
        found => found?,
    };
    let resource = if path(server).is("") {
        origin
    } else {
        account.place()
    };
    Ok(Discovered {
        resource: object! { "resource" => resource },
        metadata,
    })
}

fn issuer_metadata<'a>(account: &'a Account, issuer: &'a JsValue) -> Boxed<'a, Result> {
    Box::pin(async move {
        check_address(account, issuer, "authorization server")?;
        let base = url(issuer);
        let addresses = array![
            well_known(&base, "oauth-authorization-server"),
            well_known(&base, "openid-configuration"),
            text!(
                "{}{}/.well-known/openid-configuration",
                base.get("origin"),
                path(&base)
            )
        ];
        let metadata = first_document(account, &addresses, "token_endpoint").await?;
        if !same_issuer(&metadata.get("issuer"), issuer) {
            let claimed = excerpt(&metadata.get("issuer"));
            return Err(error!(
                Auth,
                "The metadata of {} names another issuer, {}, so it cannot be used.",
                issuer,
                claimed
            ));
        }
        for field in [
            "authorization_endpoint",
            "token_endpoint",
            "registration_endpoint",
            "revocation_endpoint",
        ] {
            if metadata.get(field).is_truthy() {
                check_address(account, &metadata.get(field), field)?;
            } else {
                metadata.remove(field);
            }
        }
        Ok(metadata)
    })
}

/// Identical, but for the slash that URL libraries add to a bare origin.
pub fn same_issuer(left: &JsValue, right: &JsValue) -> bool {
    let bare = |issuer: &JsValue| replace(issuer, "^([^/]*//[^/]*)/$", "$1");
    left.is_string() && bare(left).same(&bare(right))
}

fn well_known(base: &JsValue, name: &'static str) -> JsValue {
    text!("{}/.well-known/{}{}", base.get("origin"), name, path(base))
}

/// The first JSON object that has `field`. An outage is reported, not taken for absence.
fn first_document<'a>(
    account: &'a Account,
    addresses: &'a JsValue,
    field: &'static str,
) -> Boxed<'a, Result> {
    Box::pin(async move {
        let (tried, fetch) = (array![], account.fetch());
        let (mut outage, mut unreachable) = (None, None);
        for address in addresses.items() {
            if lists(&tried, &address) {
                continue;
            }
            tried.push(&address);
            match http::get(&fetch, &address).await {
                Ok(reply) if reply.is_ok() && reply.json.get(field).is_truthy() => {
                    if reply.response.get("redirected").is_true() {
                        check_address(account, &reply.response.get("url"), "metadata")?;
                    }
                    return Ok(reply.json);
                }
                Ok(reply) if reply.is_outage() => {
                    outage = Some(reply.refusal("the request for metadata", &[]))
                }
                Err(error) if !is_unreachable(&error) => return Err(error),
                // In a page, a 404 without CORS headers looks like this.
                Err(error) => unreachable = unreachable.or(Some(error)),
                _ => {}
            }
        }
        Err(outage.or(unreachable).unwrap_or_else(|| {
            let places = excerpt(&tried.joined(", "));
            error!(
                Auth,
                "There is no sign-in metadata at {}. Check the server's address.", places
            )
            .with("status", &404)
        }))
    })
}

fn is_unreachable(error: &Error) -> bool {
    error.is(Kind::Network) || error.is(Kind::Cors)
}

fn is_absence(error: &Error) -> bool {
    error.status_or_zero() == 404 || is_unreachable(error) && page_origin().is_some()
}

/// A server may speak only for itself, or a token for another resource would be handed to it.
fn check_resource(account: &Account, resource: &JsValue) -> Result<()> {
    let (claimed, server) = (url(resource), &account.server);
    let within = text!("{}/", path(server))
        .ask("startsWith", array![text!("{}/", path(&claimed))])
        .is_true();
    if resource.is_string() && within && claimed.get("origin").same(&server.get("origin")) {
        return Ok(());
    }
    Err(error!(
        Auth,
        "The metadata of {} is for another resource, {}. Connect to that address, or have the server corrected.",
        account.place(),
        excerpt(resource)
    ))
}

/// Only https, or http on loopback. A remote server may not point at this machine unless the app names the issuer.
fn check_address(account: &Account, address: &JsValue, role: &'static str) -> Result<()> {
    let target = url(address);
    if !address.is_string() || !is_secure(&target) {
        let shown = if target.get("host").is_truthy() {
            describe_url(&target)
        } else {
            excerpt(address).into()
        };
        return Err(error!(
            Auth,
            "Signing in needs https (or http on loopback), but the {} is at {}.", role, shown
        ));
    }
    if is_loopback(&target) && !is_loopback(&account.server) && !account.settings.names_issuer {
        return Err(error!(
            Auth,
            "{} is remote, but puts its {} on this machine, at {}. If that is meant, set the issuer option.",
            account.place(),
            role,
            target.get("origin")
        ));
    }
    Ok(())
}

pub fn is_loopback(target: &JsValue) -> bool {
    is_secure(&url(&text!("http://{}", target.get("hostname"))))
}
