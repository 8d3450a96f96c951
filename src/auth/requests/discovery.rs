//! Finding a server's authorization server (RFC 9728), and that one's endpoints (RFC 8414, OpenID Connect).

use super::documents::{
    Lookup, Miss, check_address, first_document, read_issuer_metadata, read_resource_metadata,
    resolve,
};
use crate::auth::platform::json::quote;
use crate::auth::platform::{http, url};
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::discovery::{
    is_on_named_origin, issuer_metadata_urls, resource_contains, resource_metadata_urls,
    same_issuer, stands_for,
};
use crate::auth::rules::metadata::{IssuerMetadata, ResourceMetadata};
use crate::auth::state::account::{Account, Caller};
use crate::js::http::Headers;
use crate::js::{Boxed, Error, Fields, Result, ToJs, error, literal};

/// How many of a server's authorization servers are tried.
const MAX_ISSUERS: usize = 4;

pub struct Discovered {
    pub resource: ResourceMetadata,
    pub issuer: Box<IssuerMetadata>,
}

/// `preferred` is the issuer to take if the server lists several.
pub fn discover<'a>(
    caller: &'a Caller,
    challenge: &'a Challenge,
    preferred: Option<&'a str>,
) -> Boxed<'a, Result<Discovered>> {
    Box::pin(async move {
        let account = &*caller.account;
        check_address(account, &account.href, "MCP server", false)?;
        let named = challenge
            .resource_metadata
            .clone()
            .map(|named| resolve(named, &account.href));
        let [exact, plain, root] = &resource_metadata_urls(&account.server);
        let urls = [named.as_deref().unwrap_or(exact), exact, plain, root];
        let resource = match first_document(caller, &urls, "authorization_servers", false).await {
            Ok(document) => read_resource_metadata(&document),
            Err(Miss::Absent(_)) if named.is_none() => {
                return without_resource_metadata(caller).await;
            }
            Err(miss) => return Err(miss.into()),
        };
        check_resource(account, &resource.resource)?;

        let is_preferred =
            |issuer: &String| preferred.is_some_and(|preferred| same_issuer(issuer, preferred));
        let (skipped, count) = resource
            .issuers
            .iter()
            .position(is_preferred)
            .map_or((0, MAX_ISSUERS), |at| (at, 1));
        let mut failure = None;
        for listed in resource.issuers.iter().skip(skipped).take(count) {
            match listed_issuer(caller, listed).await {
                Ok(issuer) => return Ok(Discovered { resource, issuer }),
                Err(miss) => _ = failure.get_or_insert(miss.into()),
            }
        }
        Err(failure.unwrap_or_else(|| {
            error!(
                Auth,
                "The metadata of {} lists no authorization server.", account.place
            )
        }))
    })
}

/// The issuer that the app named, or as in 2025-03-26 the server's own origin, at fixed paths if need be.
async fn without_resource_metadata(caller: &Caller) -> Result<Discovered> {
    let server = &caller.account.server;
    let issuer = caller
        .account
        .settings
        .issuer
        .as_ref()
        .unwrap_or(&server.origin);
    let issuer = match verified_metadata(caller, issuer).await {
        Err(Miss::Absent(_)) if same_issuer(issuer, &server.origin) => {
            Box::new(IssuerMetadata::guessed(&server.origin))
        }
        found => found?,
    };
    let resource = if server.folder().is_empty() {
        server.origin.clone()
    } else {
        server.place()
    };
    Ok(Discovered {
        resource: ResourceMetadata {
            resource,
            ..ResourceMetadata::default()
        },
        issuer,
    })
}

/// The metadata to use for an authorization server that the MCP server lists.
async fn listed_issuer(caller: &Caller, listed: &str) -> Lookup<Box<IssuerMetadata>> {
    let account = &*caller.account;
    let Some(named) = account
        .settings
        .issuer
        .as_deref()
        .filter(|named| !same_issuer(named, listed))
    else {
        return verified_metadata(caller, listed).await;
    };
    let Ok(claimed) = fetch_metadata(caller, listed).await else {
        return Err(wrong_issuer(account, listed, named).into());
    };
    let is_on_origin = |url: &str| is_on_named_origin(url, named, &account.server);
    let stays_on_origin = is_on_origin(listed)
        && is_on_origin(&claimed.token_endpoint)
        && claimed
            .revocation_endpoint
            .as_deref()
            .is_none_or(is_on_origin);
    let leads_to_named = stands_for(&claimed.issuer, named);
    if leads_to_named || stays_on_origin {
        match verified_metadata(caller, named).await {
            // What is used is the named issuer's own word, not the copy.
            own if leads_to_named => return own,
            // The origin that the app trusts is no issuer itself, and the credentials do not leave it.
            Err(Miss::Absent(_)) => return Ok(verify(account, claimed, listed)?),
            _ => {}
        }
    }
    Err(wrong_issuer(account, listed, named).into())
}

pub fn wrong_issuer(account: &Account, listed: &str, own: &str) -> Error {
    error!(
        Auth,
        "{} signs in at {}, but these credentials belong to {}, and were not sent. Correct the issuer option, or use \
         another provider for that server.",
        account.place,
        quote(listed),
        quote(own)
    )
}

fn is_named(account: &Account, issuer: &str) -> bool {
    account
        .settings
        .issuer
        .as_deref()
        .is_some_and(|named| same_issuer(named, issuer))
}

fn fetch_metadata<'a>(
    caller: &'a Caller,
    issuer: &'a str,
) -> Boxed<'a, Lookup<Box<IssuerMetadata>>> {
    Box::pin(async move {
        let address = check_address(&caller.account, issuer, "authorization server", false)?;
        let [oauth, openid, appended] = &issuer_metadata_urls(&address);
        let urls = [&**oauth, openid, appended];
        let document = first_document(
            caller,
            &urls,
            "token_endpoint",
            is_named(&caller.account, issuer),
        )
        .await?;
        Ok(Box::new(read_issuer_metadata(&document)))
    })
}

fn verified_metadata<'a>(
    caller: &'a Caller,
    issuer: &'a str,
) -> Boxed<'a, Lookup<Box<IssuerMetadata>>> {
    Box::pin(async move {
        Ok(verify(
            &caller.account,
            fetch_metadata(caller, issuer).await?,
            issuer,
        )?)
    })
}

/// RFC 8414, section 3.3, and the endpoints' addresses.
fn verify(
    account: &Account,
    metadata: Box<IssuerMetadata>,
    issuer: &str,
) -> Result<Box<IssuerMetadata>> {
    if !same_issuer(&metadata.issuer, issuer) {
        return Err(error!(
            Auth,
            "The metadata of {} names another issuer, {}, so it cannot be used. If you trust that one, set the issuer \
             option to it, with your tenant's id for any placeholder. Otherwise the server's operator must correct it.",
            quote(issuer),
            quote(&metadata.issuer)
        ));
    }
    for (role, endpoint) in [
        (
            "authorization_endpoint",
            metadata.authorization_endpoint.as_ref(),
        ),
        ("token_endpoint", Some(&metadata.token_endpoint)),
        (
            "registration_endpoint",
            metadata.registration_endpoint.as_ref(),
        ),
        ("revocation_endpoint", metadata.revocation_endpoint.as_ref()),
    ] {
        if let Some(endpoint) = endpoint {
            check_address(account, endpoint, role, is_named(account, issuer))?;
        }
    }
    Ok(metadata)
}

fn check_resource(account: &Account, resource: &str) -> Result<()> {
    if url::address(resource).is_some_and(|resource| resource_contains(&resource, &account.server))
    {
        return Ok(());
    }
    Err(error!(
        Auth,
        "The metadata of {} is for another resource, {}. Connect to that address, or have the server corrected.",
        account.place,
        quote(resource)
    ))
}

/// Only a refusal tells where a server keeps metadata that is not at a well-known address.
pub async fn provoke_challenge(caller: &Caller) -> Result<Challenge> {
    let headers = Headers::default()
        .with("content-type", &"application/json")
        .with("accept", &"application/json, text/event-stream");
    let ping = literal(r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#).clone();
    let reply = http::post(&caller.fetch, &caller.account.href, headers, ping).await?;
    http::challenge(&Fields::of(&reply.response.to_js(), "response")?)
}
