//! Settling what a sign-in asks for, and of whom.

use super::discovery::{Discovered, discover, wrong_issuer};
use super::registration;
use crate::auth::platform::crypto::has_subtle;
use crate::auth::platform::obstacle::SignInObstacle;
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::discovery::same_issuer;
use crate::auth::rules::extras::Extra;
use crate::auth::rules::metadata::{IssuerMetadata, Obstacle, both_take_dpop};
use crate::auth::rules::scopes::{self, OfflineAccess, ScopeSources, Scopes};
use crate::auth::rules::session::{Binding, StoredSession};
use crate::auth::state::account::{Account, Caller};
use crate::js::{Error, Result, error};
use std::rc::Rc;

pub struct Terms {
    pub binding: Rc<Binding>,
    pub uses_dpop: bool,
    pub metadata: IssuerMetadata,
}

/// `old` is the session so far.
pub async fn settle(caller: &Caller, old: &StoredSession) -> Result<Terms> {
    let account = &*caller.account;
    let (settings, challenge) = (&*account.settings, account.challenge());
    let known = settings
        .issuer
        .as_ref()
        .or(settings.first_issuer.get())
        .map(String::as_str)
        .or(old.issuer());
    let found = discover(caller, &challenge, known).await?;
    check_issuer(account, &found.issuer, known)?;

    let (asked, stepped_up) = choose_scopes(account, &found, &challenge, old);
    let client = registration::client(caller, &found.issuer, &asked).await?;
    let is_offered =
        both_take_dpop(&found.resource, &found.issuer, challenge.offers_dpop) && has_subtle();
    let uses_dpop = settings
        .dpop
        .unwrap_or(found.resource.requires_dpop || is_offered);
    let metadata = found.issuer;
    let binding = Binding {
        issuer: metadata.issuer.clone(),
        resource: found.resource.resource.clone(),
        token_endpoint: metadata.token_endpoint.clone(),
        revocation_endpoint: metadata.revocation_endpoint.clone(),
        client,
        asked,
        stepped_up,
    };
    Ok(Terms {
        binding: Rc::new(binding),
        uses_dpop,
        metadata,
    })
}

fn check_issuer(account: &Account, metadata: &IssuerMetadata, known: Option<&str>) -> Result<()> {
    let settings = &*account.settings;
    // A client id means something at one authorization server only. Discovery has enforced the issuer option.
    if settings.client_id.is_some() && settings.issuer.is_none() {
        if let Some(known) = known.filter(|known| !same_issuer(known, &metadata.issuer)) {
            return Err(wrong_issuer(account, &metadata.issuer, known));
        }
        _ = settings.first_issuer.set(metadata.issuer.clone());
    }
    let app_knows_issuer = settings.client_id.is_some() || settings.issuer.is_some();
    let lack = match settings
        .user()
        .and(metadata.obstacle_for_users(app_knows_issuer))
    {
        None => return Ok(()),
        Some(Obstacle::NoAuthorizationEndpoint) => "an authorization_endpoint",
        Some(Obstacle::NoS256) => {
            "S256 in code_challenge_methods_supported (PKCE), which its operator must add"
        }
        Some(Obstacle::PkceUnlisted) => {
            "code_challenge_methods_supported (PKCE). If it does S256 all the same, as Entra and Cognito do, set the \
             issuer or clientId option"
        }
    };
    Err(error!(
        Auth,
        "A user cannot sign in at {}: its metadata lacks {}.", metadata.issuer, lack
    ))
}

/// The scopes to ask for, and those of them that are a step up.
fn choose_scopes(
    account: &Account,
    found: &Discovered,
    challenge: &Challenge,
    old: &StoredSession,
) -> (Scopes, Scopes) {
    let binding = old
        .binding
        .as_ref()
        .filter(|binding| same_issuer(&binding.issuer, &found.issuer.issuer));
    let mut demanded = old.missing.clone();
    demanded.add(challenge.scopes.as_str());
    let offline = if old.refused_extras.contains(&Extra::OfflineScope) {
        OfflineAccess::Refused
    } else if account.settings.user().is_some() && found.issuer.offers_offline_access {
        OfflineAccess::Offered
    } else {
        OfflineAccess::Unknown
    };
    let asked = scopes::choose(&ScopeSources {
        earlier: binding
            .and(old.scopes_to_keep())
            .unwrap_or(&Scopes::default()),
        chosen: account.settings.scopes.as_ref(),
        demanded: &demanded,
        listed: &found.resource.scopes,
        offline,
    });
    if !challenge.is_step_up() && old.missing.is_empty() {
        return (asked, Scopes::default());
    }
    if let Some(binding) = binding {
        demanded.add(binding.stepped_up.as_str());
    }
    (asked, demanded)
}

/// For an app that is about to offer a sign-in: the error to give instead, if the server has no OAuth.
pub async fn lack_of_oauth(caller: &Caller, old: &StoredSession) -> Option<Error> {
    let challenge = caller.account.challenge();
    if challenge.resource_metadata.is_some() || old.binding.is_some() {
        return None;
    }
    let error = match discover(caller, &challenge, None).await {
        // A server of 2025-03-26 may have no metadata, and only registering shows whether this is one.
        Ok(found) if found.issuer.is_guessed => settle(caller, old).await.err()?,
        found => found.err()?,
    };
    SignInObstacle::NO_OAUTH
        .is_cause_of(&error)
        .then_some(error)
}
