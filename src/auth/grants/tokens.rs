//! Storing, refreshing and revoking a session's tokens. Every change is made under the session's lock.

use crate::auth::platform::dpop::DpopKey;
use crate::auth::requests::token_endpoint::{self, TokenOutcome, request_tokens};
use crate::auth::rules::client::AuthMethod;
use crate::auth::rules::recovery::Effort;
use crate::auth::rules::refusal::Verdict;
use crate::auth::rules::scopes::Scopes;
use crate::auth::rules::session::{Binding, StoredSession, Tokens};
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::changes;
use crate::js::{Boxed, JsString, Payload, Result, all, error, object, text};
use std::rc::Rc;

/// The name of the record of a flow that `start()` began.
pub fn flow_name(state: &String) -> JsString {
    text!("flow {}", state)
}

/// `changes` are the app's. They may replace `resource`, but not the grant.
fn request<'a>(
    caller: &'a Caller,
    binding: &'a Binding,
    key: Option<&'a DpopKey>,
    changes: &Payload,
    grant: &Payload,
) -> Boxed<'a, TokenOutcome> {
    let fields = object! { "resource" => binding.resource }
        .merged(changes)
        .merged(grant);
    Box::pin(async move {
        let tokens = request_tokens(caller, binding, key, fields).await?;
        if caller.account.settings.dpop == Some(true) && !tokens.is_bound {
            let error = error!(
                Unsupported,
                "{} did not bind the token to a key, as dpop: true demands.", binding.issuer
            );
            return Err(error.into());
        }
        Ok(tokens)
    })
}

/// Trades a grant for tokens, and stores them.
pub fn establish(
    caller: &Caller,
    mut binding: Rc<Binding>,
    uses_dpop: bool,
    grant: Payload,
) -> Boxed<'_, Result<()>> {
    Box::pin(async move {
        let account = &*caller.account;
        let (settings, sign_outs) = (&*account.settings, account.memory.sign_outs.get());
        let (key, stored_key) = match uses_dpop {
            true => Some(DpopKey::generate(!settings.vault.keeps_keys()).await?).unzip(),
            false => (None, None),
        };
        let mut tokens = loop {
            let outcome = request(
                caller,
                &binding,
                key.as_ref(),
                &settings.parameters.token,
                &grant,
            )
            .await;
            let is_given_for_basic =
                binding.client.method == AuthMethod::SecretBasic && !binding.client.is_dynamic;
            match outcome {
                // Nothing tells which of the two ways a secret was registered for.
                Err(failure) if failure.verdict == Verdict::UnknownClient && is_given_for_basic => {
                    Rc::make_mut(&mut binding).client.method = AuthMethod::SecretPost;
                }
                outcome => break outcome?,
            }
        };
        tokens.key = stored_key;

        let _lock = settings.vault.lock(&account.lock_name).await?;
        if account.memory.sign_outs.get() != sign_outs {
            revoke(caller, &binding, &tokens).await?;
            return Err(account.needing_sign_in(error!(Denied, "Signing in was cancelled.")));
        }
        let mut session = account.read_record().await?;
        if let (Some(key), Some(stored)) = (&key, &tokens.key) {
            settings.vault.write_key(&stored.id, key).await?;
        }
        session.binding = Some(binding);
        session.missing = Scopes::default();
        replace_tokens(account, session, Some(tokens)).await?;
        account.memory.effort.set(Effort::SignedIn);
        changes::announce(account, true);
        Ok(())
    })
}

/// Also deletes a key that only the old tokens needed.
fn replace_tokens(
    account: &Account,
    mut session: Box<StoredSession>,
    tokens: Option<Box<Tokens>>,
) -> Boxed<'_, Result<()>> {
    let old_key = session.key().map(|key| key.id.clone());
    session.tokens = tokens.map(|tokens| Rc::new(*tokens));
    let unused_key = old_key.filter(|old| session.key().is_none_or(|new| new.id != *old));
    Box::pin(async move {
        account.write_record(session).await?;
        if let Some(id) = &unused_key {
            account.settings.vault.delete_key(id).await?;
        }
        Ok(())
    })
}

/// Replaces the access token `seen`, unless another tab has. A definite refusal drops the tokens and is no error.
pub async fn refresh(caller: &Caller, seen: Option<&str>) -> Result<()> {
    let account = &*caller.account;
    let _lock = account.settings.vault.lock(&account.lock_name).await?;
    let session = account.load().await?;
    let (Some(binding), Some(old)) = (&session.binding, &session.tokens) else {
        return Ok(());
    };
    if session.has_moved_on(seen) || old.refresh.is_none() {
        return Ok(());
    }
    let outcome = request_refresh(caller, binding, old).await;
    // A store that several processes share may have no lock, and then one of them may have won meanwhile.
    let latest = account.read_record().await?;
    if latest.refresh_token() != session.refresh_token() {
        return Ok(());
    }
    let renewed = match outcome {
        Ok(mut new) => {
            new.follow(old);
            Some(new)
        }
        Err(failure) if failure.verdict.ends_session() => None,
        Err(failure) => return Err(failure.error),
    };
    let has_ended = renewed.is_none();
    replace_tokens(account, latest, renewed).await?;
    if has_ended {
        changes::announce(account, false);
    } else {
        account
            .memory
            .effort
            .set(account.memory.effort.get().max(Effort::Refreshed));
    }
    Ok(())
}

async fn request_refresh(caller: &Caller, binding: &Binding, old: &Tokens) -> TokenOutcome {
    let key = match &old.key {
        Some(stored) => caller.account.key(stored).await?,
        None => None,
    };
    let grant = object! { "grant_type" => "refresh_token", "refresh_token" => old.refresh };
    let mut changes = caller.account.settings.parameters.refresh.clone();
    let mut may_add_scope = !binding.asked.is_empty() && changes.get("scope").is_undefined();
    loop {
        match request(caller, binding, key.as_ref(), &changes, &grant).await {
            // Entra needs a scope here, which others refuse if they granted less.
            Err(failure) if failure.verdict == Verdict::BadRequest && may_add_scope => {
                changes = changes.merged(&object! { "scope" => binding.asked });
                may_add_scope = false;
            }
            outcome => return outcome,
        }
    }
}

/// Deletes the session, then revokes its tokens as far as the authorization server can be reached.
pub async fn end(caller: &Caller) -> Result<()> {
    let account = &*caller.account;
    let vault = &account.settings.vault;
    let lock = vault.lock(&account.lock_name).await?;
    let session = account.read_record().await?;
    vault.write(&account.name, Payload::default()).await?;
    for state in &session.started {
        vault.write(&flow_name(state), Payload::default()).await?;
    }
    if let Some(key) = session.key() {
        vault.delete_key(&key.id).await?;
    }
    drop(lock);
    let (Some(binding), Some(tokens)) = (&session.binding, &session.tokens) else {
        return Ok(());
    };
    changes::announce(account, false);
    // Revoking sends the app's secret, which belongs to its own issuer.
    if !account.may_use(&binding.issuer) {
        return Ok(());
    }
    revoke(caller, binding, tokens).await
}

fn revoke<'a>(
    caller: &'a Caller,
    binding: &'a Binding,
    tokens: &'a Tokens,
) -> Boxed<'a, Result<()>> {
    Box::pin(all(vec![
        token_endpoint::revoke(caller, binding, tokens.refresh.as_ref(), "refresh_token"),
        token_endpoint::revoke(caller, binding, Some(&tokens.access), "access_token"),
    ]))
}
