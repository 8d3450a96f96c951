//! Fetching metadata documents, from addresses that are checked first.

use crate::auth::platform::http::{self, Reply};
use crate::auth::platform::json::{lists, quote};
use crate::auth::platform::views::{IssuerDocument, ResourceDocument};
use crate::auth::platform::{dpop, url};
use crate::auth::rules::address::Address;
use crate::auth::rules::discovery::{Objection, objection, resource_contains};
use crate::auth::rules::metadata::{AuthMethods, IssuerMetadata, Pkce, ResourceMetadata};
use crate::auth::rules::refusal::Verdict;
use crate::auth::rules::scopes::OFFLINE_ACCESS;
use crate::auth::state::account::{Account, Caller};
use crate::error::Kind;
use crate::js::http::Redirects;
use crate::js::{Error, Payload, Result, array, browser_origin, error, excerpt, text};

const MAX_REDIRECTS: usize = 5;

/// Why there is no document.
pub enum Miss {
    /// No address has one.
    Absent(Error),
    Failed(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Miss> for Error {
    fn from((Miss::Absent(error) | Miss::Failed(error)): Miss) -> Self {
        error
    }
}

pub type Lookup<T> = std::result::Result<T, Miss>;

/// `from_named_issuer` is set for an address that the issuer which the app named has given.
pub fn check_address(
    account: &Account,
    target: &str,
    role: &'static str,
    from_named_issuer: bool,
) -> Result<Address> {
    let insecure = |shown: &str| {
        error!(
            Auth,
            "Signing in needs https (or http on loopback), but the {} is at {}.",
            role,
            quote(shown)
        )
    };
    let target = url::address(target).ok_or_else(|| insecure(target))?;
    let named = account.settings.issuer.as_deref().and_then(url::address);
    let trusted = from_named_issuer || named.is_some_and(|named| named.origin == target.origin);
    match objection(&target, &account.server, trusted) {
        None => Ok(target),
        Some(Objection::Insecure) => Err(insecure(&target.place())),
        Some(Objection::Inward) => Err(error!(
            Auth,
            "{} puts its {} on this machine or a private network, at {}. If that is meant, set the issuer option.",
            account.place,
            role,
            target.origin
        )),
    }
}

/// The first JSON object that has one of `fields`. An outage is reported, not taken for absence.
pub async fn first_document(
    caller: &Caller,
    urls: &[&str],
    fields: &'static [&'static str],
    from_named_issuer: bool,
) -> Lookup<Payload> {
    let is_document = |reply: &Reply| fields.iter().any(|field| reply.json.has(field));
    let tried = array![];
    let (mut outage, mut unreachable) = (None, None);
    for (index, target) in urls.iter().enumerate() {
        if urls.iter().take(index).any(|earlier| earlier == target) {
            continue;
        }
        match follow(caller, target, from_named_issuer).await {
            Ok(reply) if reply.response.is_ok() && is_document(&reply) => {
                return Ok(reply.json);
            }
            Ok(reply) if reply.verdict() == Verdict::Outage => {
                outage = Some(reply.refusal("the request for metadata", "metadata", &array![]));
            }
            Ok(reply) => tried.push(&text!(" {}", reply.place)),
            Err(error) if error.is(Kind::Network) || error.is(Kind::Cors) => {
                unreachable.get_or_insert(error);
            }
            Err(error) => return Err(error.into()),
        }
    }
    Err(match (outage, unreachable) {
        (Some(error), _) => Miss::Failed(error),
        // In a page, a 404 without CORS headers looks like this.
        (_, Some(error)) if browser_origin().is_some() => Miss::Absent(error),
        (_, Some(error)) => Miss::Failed(error),
        _ => Miss::Absent(error!(
            Auth,
            "There is no sign-in metadata at{}. If the server's address and any issuer option are right, its \
                 operator must publish that.",
            excerpt(&tried)
        )),
    })
}

/// Follows redirects by hand, so that each target is checked before it is requested.
async fn follow(caller: &Caller, target: &str, from_named_issuer: bool) -> Result<Reply> {
    let check =
        |target: &str| check_address(&caller.account, target, "metadata", from_named_issuer);
    let mut target = String::from(target);
    let mut redirects = Redirects::Manual;
    for _ in 0..=MAX_REDIRECTS {
        check(&target)?;
        let reply = caller.http.get(&target, redirects).await?;
        if let Some(end) = reply.response.redirected_to()? {
            check(&String::from(end))?;
        }
        match (
            reply.response.status,
            http::location(&reply.response, &target)?,
        ) {
            // A browser hides the target. It follows under its own rules, and the end is checked above.
            (0, _) => redirects = Redirects::Follow,
            (301..=303 | 307 | 308, Some(location)) => target = location,
            _ => return Ok(reply),
        }
    }
    Err(error!(
        Auth,
        "The metadata of {} redirects more than 5 times.", caller.account.place
    ))
}

/// Fails unless the document is about the account's server.
pub fn read_resource_metadata(account: &Account, document: &Payload) -> Result<ResourceMetadata> {
    let document = ResourceDocument(document);
    // Some releases of GitLab give a list.
    let resources = document.resource();
    let contains_server = |resource: &&String| {
        url::address(resource).is_some_and(|resource| resource_contains(&resource, &account.server))
    };
    let Some(resource) = resources.iter().find(contains_server) else {
        return Err(error!(
            Auth,
            "The metadata of {} is for another resource, {}. Connect to that address, or have the server corrected.",
            account.place,
            quote(&resources.join(","))
        ));
    };
    Ok(ResourceMetadata {
        resource: resource.clone(),
        issuers: document.authorization_servers(),
        scopes: document.scopes_supported(),
        takes_dpop: lists(
            &document.dpop_signing_alg_values_supported(),
            dpop::ALGORITHM,
        ),
        requires_dpop: document.dpop_bound_access_tokens_required(),
    })
}

pub fn read_issuer_metadata(document: &Payload) -> IssuerMetadata {
    let document = IssuerDocument(document);
    let methods = document.token_endpoint_auth_methods_supported();
    let pkce = document.code_challenge_methods_supported();
    IssuerMetadata {
        issuer: document.issuer(),
        authorization_endpoint: document.authorization_endpoint(),
        token_endpoint: document.token_endpoint(),
        registration_endpoint: document.registration_endpoint(),
        revocation_endpoint: document.revocation_endpoint(),
        auth_methods: AuthMethods {
            is_listed: methods.count() > 0,
            none: lists(&methods, "none"),
            basic: lists(&methods, "client_secret_basic"),
            post: lists(&methods, "client_secret_post"),
        },
        pkce: match pkce.is_present() {
            false => Pkce::Unlisted,
            true if lists(&pkce, "S256") => Pkce::S256,
            true => Pkce::OtherMethods,
        },
        offers_offline_access: lists(&document.scopes_supported(), OFFLINE_ACCESS),
        takes_dpop: lists(
            &document.dpop_signing_alg_values_supported(),
            dpop::ALGORITHM,
        ),
        takes_client_metadata_url: document.client_id_metadata_document_supported(),
        sends_iss: document.authorization_response_iss_parameter_supported(),
        is_guessed: false,
    }
}
