//! Storing, refreshing and revoking a session's tokens. Every change is made under the session's lock.

use crate::auth::platform::claims::are_for_one_account;
use crate::auth::platform::crypto::random;
use crate::auth::platform::dpop::DpopKey;
use crate::auth::requests::token_endpoint::{TokenFailure, TokenOutcome, request_tokens, revoke};
use crate::auth::rules::client::AuthMethod;
use crate::auth::rules::recovery::Effort;
use crate::auth::rules::refusal::{Amendment, Verdict};
use crate::auth::rules::scopes::Scopes;
use crate::auth::rules::session::{Binding, StoredSession, Tokens};
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::changes;
use crate::auth::storage::unsaved;
use crate::js::{Payload, Result, object, sleep};
use std::rc::Rc;

/// The waits before a store that failed is asked again to take the tokens of a refresh.
const SAVE_BACKOFF_MS: [f64; 2] = [50.0, 1000.0];

/// `changes` are the app's. They may replace `resource`, but not the grant.
fn form(binding: &Binding, changes: &Payload, grant: &Payload) -> Payload {
    object! { "resource" => binding.resource }
        .merged(changes)
        .merged(grant)
}

/// Who is being signed in.
pub enum Principal<'a> {
    /// By the flow with this `state`, which the stored session names until a sign-out.
    User {
        state: &'a str,
        fresh_until: Option<f64>,
    },
    Service {
        sign_in_id: String,
    },
}

/// Trades a grant for tokens, and stores them.
pub async fn establish(
    caller: &Caller,
    binding: &Rc<Binding>,
    uses_dpop: bool,
    grant: Payload,
    principal: Principal<'_>,
) -> std::result::Result<(), TokenFailure> {
    let account = &*caller.account;
    let vault = &account.settings.vault;
    let fields = form(binding, &account.settings.parameters().token(), &grant);
    let uses_basic = binding.client.method.get() == AuthMethod::SecretBasic;
    let amendment = uses_basic.then_some(Amendment::SecretInForm);
    let (key, stored_key) = match uses_dpop {
        true => Some(DpopKey::generate(!vault.keeps_keys()).await?).unzip(),
        false => (None, None),
    };
    let mut tokens = request_tokens(caller, binding, key.as_deref(), fields, amendment).await?;
    tokens.key = stored_key;

    let _lock = vault.lock(&account.lock_name).await?;
    let old = account.read_record().await?;
    tokens.sign_in_id = Some(match &principal {
        Principal::User { state, .. } if !old.has_started(state) => {
            revoke(caller, binding, &tokens).await;
            return Err(account.cancellation().into());
        }
        Principal::User { .. } => sign_in_id_after(&old, binding, &tokens)?,
        Principal::Service { sign_in_id } => sign_in_id.clone(),
    });
    if let (Some(key), Some(stored)) = (&key, &tokens.key) {
        vault.write_key(&stored.id, key).await?;
    }
    let tokens = Rc::new(tokens);
    let sign_in = |session: &mut StoredSession| {
        session.binding = Some(binding.clone());
        session.tokens = Some(tokens.clone());
        session.missing = Scopes::default();
        if let Principal::User { state, fresh_until } = principal {
            session.note_ended(state);
            session.fresh_until = fresh_until;
        }
    };
    account.save(&old, &sign_in).await?;
    account.memory.effort.set(Effort::SignedIn);
    account.memory.refresh_refusal.take();
    changes::announce(account, true, tokens.sign_in_id.clone());
    Ok(())
}

/// A user may choose another account on any visit to the authorization server, even for a step-up.
fn sign_in_id_after(old: &StoredSession, binding: &Binding, new: &Tokens) -> Result<String> {
    let is_same_account = old.issuer() == Some(&binding.issuer)
        && old
            .access_token()
            .is_some_and(|old| are_for_one_account(old, &new.access));
    let kept = old.sign_in_id().filter(|_| is_same_account);
    kept.map_or_else(random, Ok)
}

/// Replaces the access token `seen`, unless another tab has. A refusal that calls for a new sign-in is marked so.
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
    let mut new = match request_refresh(caller, binding, old).await {
        Ok(new) => new,
        Err(failure) => return refresh_failed(account, &session, failure).await,
    };
    new.follow(old);
    let spent = session.spent_token.as_ref().unwrap_or(&old.access);
    unsaved::keep(&account.name, spent, Rc::new(new));
    let memory = &account.memory;
    memory
        .effort
        .set(memory.effort.get().max(Effort::Refreshed));
    memory.refresh_refusal.take();

    // The lock is kept meanwhile, or another process would send the spent refresh token.
    for wait_ms in SAVE_BACKOFF_MS {
        if save_refreshed(account, spent).await.is_ok() {
            return Ok(());
        }
        sleep(wait_ms).await;
    }
    save_refreshed(account, spent).await
}

/// A store that several processes share may have no lock, and then one of them may have won meanwhile.
async fn save_refreshed(account: &Account, spent: &str) -> Result<()> {
    let latest = account.read_record().await?;
    if latest.spent_token.is_some() {
        account.save(&latest, &|_| ()).await?;
    }
    unsaved::forget(&account.name, spent);
    Ok(())
}

async fn refresh_failed(
    account: &Account,
    session: &StoredSession,
    TokenFailure { verdict, error }: TokenFailure,
) -> Result<()> {
    let latest = account.read_record().await?;
    // Another process has won.
    if latest.refresh_token() != session.refresh_token() {
        return Ok(());
    }
    if verdict.ends_session() {
        account
            .save(&latest, &|session| session.tokens = None)
            .await?;
        changes::announce(account, false, session.sign_in_id());
    } else if verdict != Verdict::Unexplained {
        return Err(error);
    }
    account.memory.refresh_refusal.replace(Some(error.clone()));
    Err(account.needing_sign_in(error))
}

async fn request_refresh(caller: &Caller, binding: &Binding, old: &Tokens) -> TokenOutcome {
    let key = match &old.key {
        Some(stored) => caller.account.key(stored).await?,
        None => None,
    };
    let grant = object! { "grant_type" => "refresh_token", "refresh_token" => old.refresh };
    let changes = caller.account.settings.parameters().refresh();
    let fields = form(binding, &changes, &grant);
    let may_add_scope = !binding.asked.is_empty() && fields.get("scope").is_undefined();
    let amendment = may_add_scope.then_some(Amendment::AddScope);
    request_tokens(caller, binding, key.as_deref(), fields, amendment).await
}

/// Deletes the session, then revokes its tokens as far as the authorization server can be reached.
pub async fn end(caller: &Caller) -> Result<()> {
    let account = &*caller.account;
    let ended = account
        .update(&|session| *session = StoredSession::default())
        .await?;
    if let (Some(binding), Some(tokens)) = (&ended.binding, &ended.tokens) {
        changes::announce(account, false, ended.sign_in_id());
        // Revoking sends the app's secret, which belongs to its own issuer.
        if account.may_use(binding) {
            revoke(caller, binding, tokens).await;
        }
    }
    Ok(())
}
