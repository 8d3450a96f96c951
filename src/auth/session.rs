//! The stored tokens for one server. Every change is made under the session's lock.
//!
//! A session is a *binding*, `{ issuer, resource, tokenEndpoint, revocationEndpoint, client, scope }`, and while
//! the user is signed in, `{ accessToken, tokenType, refreshToken, expiresAt, renewAt, dpopKeyId }`.
//! In memory it also has the DPoP `key`.

use super::account::Account;
use super::discovery::same_issuer;
use super::dpop;
use super::token_endpoint::{self, request_tokens};
use super::values::wall_clock;
use crate::js::{Boxed, JsValue, Json, Result, all};
use crate::object;

/// `undefined` if there is none.
pub fn read(account: &Account) -> Boxed<'_, Result> {
    Box::pin(async move {
        let vault = &account.settings.vault;
        let session = vault.read(&account.name).await?;
        let pinned = account.settings.options.get("issuer");
        if pinned.is_present() && !same_issuer(&pinned, &session.get("issuer")) {
            return Ok(JsValue::UNDEFINED);
        }
        let key_id = session.get("dpopKeyId");
        if key_id.is_present() {
            let key = vault.read_key(&key_id).await?;
            if !key.is_present() {
                return Ok(binding(&session));
            }
            session.set("key", &key);
        }
        Ok(session)
    })
}

fn binding(session: &JsValue) -> JsValue {
    let binding = object! {};
    for field in [
        "issuer",
        "resource",
        "tokenEndpoint",
        "revocationEndpoint",
        "client",
        "scope",
    ] {
        binding.set(field, &session.get(field));
    }
    binding
}

/// Whether the session has an access token other than `seen`, which someone else must have obtained.
pub fn has_moved_on(session: &JsValue, seen: &JsValue) -> bool {
    let token = session.get("accessToken");
    token.is_present() && !token.same(seen)
}

/// Whether the access token is in date, or can be replaced without the user.
pub fn is_alive(session: &JsValue) -> bool {
    let expired = session
        .get("expiresAt")
        .number()
        .is_some_and(|at| at <= wall_clock());
    session.has("refreshToken") || session.has("accessToken") && !expired
}

/// `new` may be `undefined`.
fn replace<'a>(account: &'a Account, old: &'a JsValue, new: JsValue) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        let vault = &account.settings.vault;
        let (old_id, new_id) = (old.get("dpopKeyId"), new.get("dpopKeyId"));
        let key_changes = !old_id.same(&new_id);
        if key_changes && new_id.is_present() {
            vault.write_key(&new_id, &new.get("key")).await?;
        }
        new.remove("key");
        vault.write(&account.name, &new).await?;
        if key_changes && old_id.is_present() {
            vault.write_key(&old_id, &JsValue::UNDEFINED).await?;
        }
        Ok(())
    })
}

/// Trades a grant for tokens and stores them. `plan` is a binding, with `dpop` set if they are to be bound.
pub fn establish<'a>(
    account: &'a Account,
    plan: &'a JsValue,
    grant: JsValue,
) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        let (session, sign_outs) = (binding(plan), account.sign_outs.get());
        if plan.get("dpop").is_true() {
            let key = dpop::new_key().await?;
            session.set("dpopKeyId", &dpop::key_id(&key));
            session.set("key", &key);
        }
        let session = request_tokens(account, &session, "token", &grant).await?;
        let _lock = account.settings.vault.lock(&account.name).await?;
        if account.sign_outs.get() != sign_outs {
            return revoke(account, &session).await;
        }
        let old = account.settings.vault.read(&account.name).await?;
        replace(account, &old, session).await?;
        account.just_signed_in.set(true);
        Ok(())
    })
}

/// Replaces the access token `seen`, unless another tab has. A definite refusal drops the tokens and is no error.
pub async fn refresh(account: &Account, seen: &JsValue) -> Result<()> {
    let _lock = account.settings.vault.lock(&account.name).await?;
    let session = read(account).await?;
    let refresh_token = session.get("refreshToken");
    if has_moved_on(&session, seen) || !refresh_token.is_present() {
        return Ok(());
    }
    let grant = object! { "grant_type" => "refresh_token", "refresh_token" => refresh_token };
    let outcome = request_tokens(account, &session, "refresh", &grant).await;
    // A store that several processes share may have no lock, and then one of them may have won meanwhile.
    let latest = read(account).await?;
    if !latest.get("refreshToken").same(&refresh_token) {
        return Ok(());
    }
    account.just_refreshed.set(outcome.is_ok());
    let next = match outcome {
        Ok(renewed) => renewed,
        Err(error) if token_endpoint::is_definite(&error) => binding(&session),
        Err(error) => return Err(error),
    };
    replace(account, &session, next).await
}

/// Deletes the session, then revokes its tokens as far as the authorization server can be reached.
pub async fn end(account: &Account) -> Result<()> {
    let lock = account.settings.vault.lock(&account.name).await?;
    let session = account.settings.vault.read(&account.name).await?;
    replace(account, &session, JsValue::UNDEFINED).await?;
    drop(lock);
    revoke(account, &session).await
}

fn revoke<'a>(account: &'a Account, session: &'a JsValue) -> impl Future<Output = Result<()>> {
    all(vec![
        token_endpoint::revoke(account, session, "refreshToken", "refresh_token"),
        token_endpoint::revoke(account, session, "accessToken", "access_token"),
    ])
}
