//! What a provider knows about one user at one server.

use super::settings::Settings;
use crate::auth::platform::crypto::{digest, wall_clock};
use crate::auth::platform::dpop::DpopKey;
use crate::auth::platform::http::HttpClient;
use crate::auth::platform::{page, url};
use crate::auth::rules::address::Address;
use crate::auth::rules::challenge::Challenge;
use crate::auth::rules::discovery::{keeps_to_named_origin, same_issuer};
use crate::auth::rules::recovery::Effort;
use crate::auth::rules::session::{Binding, StoredKey, StoredSession};
use crate::auth::storage::records::{self, StartedFlow};
use crate::auth::storage::{unsaved, vault};
use crate::auth_provider::AuthRequest;
use crate::js::http::{Fetch, Headers};
use crate::js::{Error, JsString, JsValue, Payload, Result, error, object, text};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How long a failed early renewal is left alone.
const RENEWAL_PAUSE_MS: f64 = 10_000.0;

pub struct Account {
    pub settings: Rc<Settings>,
    pub server: Address,
    /// The server's URL, which names it to the app.
    pub href: String,
    /// The server, fit for a message.
    pub place: JsString,
    /// The name of the stored session.
    pub name: JsString,
    /// Which user this is, if the store may serve many.
    pub owner: Option<String>,
    /// Names this user's session to locks and to shared work.
    pub lock_name: JsString,
    pub memory: AccountMemory,
}

#[derive(Default)]
pub struct AccountMemory {
    /// The `fetch` and `headers` of this user's latest client, for what the app asks outside any client.
    client: RefCell<(Fetch, Headers)>,
    /// The last challenge that called for a new sign-in, and the access token that it refused.
    pub challenge: RefCell<Option<Rc<Challenge>>>,
    pub refused_token: RefCell<Option<String>>,
    /// Why the last refresh was refused, to be told with the sign-in that this calls for.
    pub refresh_refusal: RefCell<Option<Error>>,
    /// The MCP server's DPoP nonce.
    pub server_nonce: RefCell<Option<String>>,
    pub effort: Cell<Effort>,
    /// Taken over from the session, and kept until the server accepts a request.
    pub fresh_until: Cell<f64>,
    /// Why the redirect that led to this page did not sign the user in, and whether the app has been told.
    pub redirect_failure: RefCell<Option<Error>>,
    pub redirect_failure_is_told: Cell<bool>,
    /// With the revision of the stores at which it was read.
    session: RefCell<Option<(u32, Rc<StoredSession>)>>,
    /// With its id.
    key: RefCell<Option<(String, Rc<DpopKey>)>>,
    /// A token endpoint, and its DPoP nonce.
    token_nonce: RefCell<Option<(String, String)>>,
    renewal_paused_until: Cell<f64>,
}

impl AccountMemory {
    /// Whether a DPoP key has been used.
    pub fn has_key(&self) -> bool {
        self.key.borrow().is_some()
    }

    pub fn token_nonce(&self, endpoint: &str) -> Option<String> {
        let known = self.token_nonce.borrow();
        let (source, nonce) = known.as_ref()?;
        (source == endpoint).then(|| nonce.clone())
    }

    pub fn set_token_nonce(&self, endpoint: &str, nonce: String) {
        self.token_nonce.replace(Some((endpoint.into(), nonce)));
    }
}

/// An account, as one call reaches it.
#[derive(Clone)]
pub struct Caller {
    pub account: Rc<Account>,
    pub http: HttpClient,
}

/// Whether [`Account::needing_sign_in`] has marked it.
pub fn needs_sign_in(error: &Error) -> bool {
    error.data().get("signInNeeded").is_true()
}

pub fn parse_server(server: &JsValue) -> Result<Address> {
    let url = server
        .as_string()
        .and_then(|server| url::parse(&server, page::address().as_ref()));
    let is_web =
        |address: &Address| address.origin.starts_with("http") || address.origin.starts_with("ws");
    let address = url.map(|url| url::address_of(&url)).filter(is_web);
    address.ok_or_else(|| {
        error!(
            Usage,
            "Give the URL of the MCP server, as you do to connect()."
        )
    })
}

impl Account {
    pub fn new(settings: Rc<Settings>, server: Address, owner: Option<String>) -> Rc<Self> {
        let href = server.href();
        let name = settings.session_name(&href.as_str().into());
        Rc::new(Self {
            lock_name: if owner.is_some() {
                text!("{} {}", name, owner)
            } else {
                name.clone()
            },
            place: server.place().into(),
            memory: AccountMemory::default(),
            settings,
            server,
            href,
            name,
            owner,
        })
    }

    pub fn note_client(&self, request: &AuthRequest) {
        let client = (request.fetch.clone(), request.headers.clone());
        self.memory.client.replace(client);
    }

    pub fn caller(self: &Rc<Self>) -> Caller {
        let (fetch, headers) = self.memory.client.borrow().clone();
        let http = HttpClient {
            fetch: if fetch.is_custom() {
                fetch
            } else {
                self.settings.fetch.clone()
            },
            server: self.href.clone(),
            headers,
        };
        Caller {
            account: self.clone(),
            http,
        }
    }

    pub fn challenge(&self) -> Rc<Challenge> {
        self.memory.challenge.borrow().clone().unwrap_or_default()
    }

    /// The session as it was last read, if no one can have changed it since.
    pub fn cached_session(&self) -> Option<Rc<StoredSession>> {
        let (revision, session) = self.memory.session.borrow().clone()?;
        (revision == vault::revision()).then_some(session)
    }

    /// The session, without the tokens that this provider cannot use.
    pub async fn load(&self) -> Result<Rc<StoredSession>> {
        let revision = vault::revision();
        let mut session = self.read_record().await?;
        if session
            .binding
            .take_if(|binding| !self.may_use(binding))
            .is_some()
        {
            session.tokens = None;
        }
        let must_be_bound = self.settings.dpop == Some(true);
        session
            .tokens
            .take_if(|tokens| must_be_bound && !tokens.is_bound);
        if let Some(key) = session.key().filter(|key| key.jwk.is_none())
            && self.key(key).await?.is_none()
        {
            session.tokens = None;
        }
        let session = Rc::new(session);
        let may_cache = !self.settings.may_serve_many_users() && session.spent_token.is_none();
        let cached = may_cache.then(|| (revision, session.clone()));
        self.memory.session.replace(cached);
        Ok(session)
    }

    /// The session as it is stored.
    pub async fn read_record(&self) -> Result<StoredSession> {
        let mut session = records::read_session(&self.settings.vault.read(&self.name).await?);
        if session.owner.is_none() && self.settings.may_serve_many_users() {
            // Release 0.1.0 wrote no owner. The next write makes this one last.
            session.owner = session.access_token().map(digest);
        }
        if self.settings.user().is_some() {
            records::name_old_sign_in(&mut session);
        }
        unsaved::apply(&self.name, &mut session);
        Ok(session)
    }

    /// Stores `old` with a change, and deletes the flows and the key that it no longer names. The caller has held
    /// the lock since reading it.
    pub async fn save(
        &self,
        old: &StoredSession,
        change: &dyn Fn(&mut StoredSession),
    ) -> Result<()> {
        let mut new = old.clone();
        if new.owner.is_none() {
            new.owner = self.owner.clone();
        }
        change(&mut new);
        let vault = &self.settings.vault;
        vault
            .write(&self.name, records::write_session(&new))
            .await?;
        if let Some(spent) = &old.spent_token {
            unsaved::forget(&self.name, spent);
        }
        for state in &old.started {
            if !new.started.contains(state) {
                vault
                    .write(&StartedFlow::record_name(state), Payload::default())
                    .await?;
            }
        }
        if let Some(id) = old.key_id().filter(|id| new.key_id() != Some(id)) {
            vault.delete_key(id).await?;
        }
        Ok(())
    }

    /// Changes the stored session under its lock, and gives it as it was.
    pub async fn update(&self, change: &dyn Fn(&mut StoredSession)) -> Result<StoredSession> {
        let _lock = self.settings.vault.lock(&self.lock_name).await?;
        let old = self.read_record().await?;
        self.save(&old, change).await?;
        Ok(old)
    }

    /// Whether the `issuer` option allows the app's credentials to go where a stored binding would send them.
    pub fn may_use(&self, binding: &Binding) -> bool {
        let Some(named) = &self.settings.issuer else {
            return true;
        };
        let urls = [
            Some(&binding.issuer),
            Some(&binding.token_endpoint),
            binding.revocation_endpoint.as_ref(),
        ];
        same_issuer(named, &binding.issuer) || keeps_to_named_origin(&urls, named, &self.server)
    }

    /// `None` if the key is lost.
    pub async fn key(&self, stored: &StoredKey) -> Result<Option<Rc<DpopKey>>> {
        if let Some((id, key)) = &*self.memory.key.borrow()
            && *id == stored.id
        {
            return Ok(Some(key.clone()));
        }
        let key = match &stored.jwk {
            Some(jwk) => DpopKey::import(jwk).await,
            None => self.settings.vault.read_key(&stored.id).await?,
        };
        self.memory
            .key
            .replace(key.clone().map(|key| (stored.id.clone(), key)));
        Ok(key)
    }

    pub fn should_renew(&self, session: &StoredSession) -> bool {
        let now = wall_clock();
        now >= self.memory.renewal_paused_until.get()
            && session.is_due(self.settings.user().is_some(), now)
    }

    pub fn pause_renewal(&self) {
        self.memory
            .renewal_paused_until
            .set(wall_clock() + RENEWAL_PAUSE_MS);
    }

    /// Marks an error as one that a new sign-in can put right: its `data` is a `SignInNeeded`.
    pub fn needing_sign_in(&self, error: Error) -> Error {
        error.with_data(object! { "signInNeeded" => true, "server" => self.href })
    }

    pub fn cancellation(&self) -> Error {
        self.needing_sign_in(error!(Denied, "Signing in was cancelled."))
    }

    pub fn sign_in_needed(&self, why: &'static str) -> Error {
        let advice = match self.settings.user().and_then(|user| user.venue.as_ref()) {
            None => {
                "Use start() and finish(), or give oauth() an authorize function, such as loopback()'s"
            }
            Some(_) if page::exists() => "Call signIn() from a click",
            Some(_) => "Call signIn()",
        };
        let mut error = error!(
            Auth,
            "{} needs the user to sign in{}. {}.", self.place, why, advice
        );
        if let Some(refusal) = &*self.memory.refresh_refusal.borrow() {
            error = error.noting(refusal.message()).with_cause(refusal);
        }
        self.needing_sign_in(error)
    }
}
