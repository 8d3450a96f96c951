//! Finding a server's authorization server (RFC 9728), and that one's endpoints (RFC 8414, OpenID Connect).

use super::documents::{
    Lookup, Miss, check_address, first_document, read_issuer_metadata, read_resource_metadata,
};
use crate::auth::platform::json::quote;
use crate::auth::platform::obstacle::SignInObstacle;
use crate::auth::platform::{http, url};
use crate::auth::rules::address::Address;
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::discovery::{
    Kinship, issuer_metadata_urls, issuers_to_try, kinship, resource_metadata_urls, same_issuer,
};
use crate::auth::rules::metadata::{IssuerMetadata, ResourceMetadata};
use crate::auth::state::account::{Account, Caller};
use crate::error::Kind;
use crate::js::http::Headers;
use crate::js::{Error, Fields, Result, ToJs, error, literal};
use std::rc::Rc;

pub struct Discovered {
    pub resource: ResourceMetadata,
    pub issuer: IssuerMetadata,
}

/// `preferred` is the issuer to take if the server lists several.
pub async fn discover(
    caller: &Caller,
    challenge: &Challenge,
    preferred: Option<&str>,
) -> Result<Discovered> {
    let account = &*caller.account;
    let (resource, flaw) = resource_metadata(caller, challenge).await?;

    // For want of a list: the issuer that the app named, or as in 2025-03-26 the server's own origin.
    let origin = &account.server.origin;
    let implied = account.settings.issuer.as_ref().unwrap_or(origin);
    let mut failure = None;
    for listed in issuers_to_try(&resource.issuers, preferred, implied) {
        let issuer = match issuer_metadata(caller, listed).await {
            Ok(issuer) => issuer,
            Err(Miss::Absent(error)) if resource.issuers.is_empty() => {
                if flaw.is_some() || !same_issuer(implied, origin) {
                    let error = flaw.unwrap_or(error);
                    let is_absent = error.is(Kind::Auth) && account.settings.issuer.is_none();
                    return Err(match is_absent {
                        true => SignInObstacle::NO_OAUTH.mark(error, &account.href),
                        false => error,
                    });
                }
                IssuerMetadata::guessed(origin)
            }
            Err(miss) => {
                failure.get_or_insert(miss.into());
                continue;
            }
        };
        return Ok(Discovered { resource, issuer });
    }
    Err(failure.unwrap_or_else(|| lists_no_issuer(account)))
}

/// Also gives what is wrong with it, to be reported if no authorization server is found in spite of that.
async fn resource_metadata(
    caller: &Caller,
    challenge: &Challenge,
) -> Result<(ResourceMetadata, Option<Error>)> {
    let account = &*caller.account;
    check_address(account, &account.href, "MCP server", false)?;
    let named = named_metadata_url(account, challenge);
    let [exact, plain, root] = &resource_metadata_urls(&account.server);
    let urls = [named.as_deref().unwrap_or(exact), exact, plain, root];
    match first_document(caller, &urls, &["authorization_servers", "resource"], false).await {
        Ok(document) => {
            let resource = read_resource_metadata(account, &document)?;
            let flaw = resource
                .issuers
                .is_empty()
                .then(|| lists_no_issuer(account));
            Ok((resource, flaw))
        }
        Err(Miss::Absent(error)) => {
            let resource = ResourceMetadata::implied(&account.server);
            Ok((resource, named.is_some().then_some(error)))
        }
        Err(Miss::Failed(error)) => Err(error),
    }
}

fn named_metadata_url(account: &Account, challenge: &Challenge) -> Option<String> {
    let named = url::resolve(challenge.resource_metadata.as_ref()?, &account.href);
    // Behind a proxy that ends TLS, a server takes its own address for http. The well-known ones may still do.
    let is_downgraded = |named: Address| named.host == account.server.host && !named.is_secure;
    (!url::address(&named).is_some_and(is_downgraded)).then_some(named)
}

fn lists_no_issuer(account: &Account) -> Error {
    error!(
        Auth,
        "The metadata of {} lists no authorization server.", account.place
    )
}

/// The metadata to use for an authorization server that the MCP server lists.
async fn issuer_metadata(caller: &Caller, listed: &str) -> Lookup<IssuerMetadata> {
    let account = &*caller.account;
    let claimed = fetch_metadata(caller, listed).await;
    let named = account.settings.issuer.as_deref().unwrap_or(listed);
    if same_issuer(named, listed) {
        return verify(account, claimed?, listed);
    }
    if let Ok(claimed) = claimed
        && let kinship = kinship(&claimed, named, &account.server)
        && kinship != Kinship::Foreign
    {
        match fetch_metadata(caller, named).await {
            own if kinship == Kinship::StandIn => return verify(account, own?, named),
            // Only the origin's own answer shows that it is no issuer, and a failure to reach it does not.
            Err(Miss::Absent(error)) if error.is(Kind::Auth) => {
                return verify(account, claimed, listed);
            }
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

async fn fetch_metadata(caller: &Caller, issuer: &str) -> Lookup<IssuerMetadata> {
    let address = check_address(&caller.account, issuer, "authorization server", false)?;
    let [oauth, openid, appended] = &issuer_metadata_urls(&address);
    let urls = [&**oauth, openid, appended];
    let is_named = is_named(&caller.account, issuer);
    let document = first_document(caller, &urls, &["token_endpoint"], is_named).await?;
    Ok(read_issuer_metadata(&document))
}

/// RFC 8414, section 3.3, and the endpoints' addresses.
fn verify(account: &Account, metadata: IssuerMetadata, issuer: &str) -> Lookup<IssuerMetadata> {
    if !same_issuer(&metadata.issuer, issuer) {
        return Err(error!(
            Auth,
            "The metadata of {} names another issuer, {}, so it cannot be used. If you trust that one, set the issuer \
             option to it, with your tenant's id for any placeholder. Otherwise the server's operator must correct it.",
            quote(issuer),
            quote(&metadata.issuer)
        ).into());
    }
    for (role, endpoint) in metadata.endpoints() {
        if let Some(endpoint) = endpoint {
            check_address(account, endpoint, role, is_named(account, issuer))?;
        }
    }
    Ok(metadata)
}

/// Only a refusal tells where a server keeps metadata that is not at a well-known address.
pub async fn provoke_challenge(caller: &Caller) -> Result<Rc<Challenge>> {
    let headers = Headers::default()
        .with("content-type", &"application/json")
        .with("accept", &"application/json, text/event-stream");
    let ping = literal(r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#).clone();
    let reply = caller
        .http
        .post(&caller.account.href, headers, ping)
        .await?;
    http::challenge(&Fields::of(&reply.response.to_js(), "response")?)
}
