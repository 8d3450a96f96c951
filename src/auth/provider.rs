//! The `AuthProvider` that the client calls, and the calls that an app makes.

use super::grants::{backend, callback_page, machine, redirect, tokens};
use super::platform::crypto::{random, wall_clock};
use super::platform::page::Popup;
use super::recovery;
use super::rules::recovery::{Effort, Rejection};
use super::rules::session::StoredSession;
use super::server_response::dpop_nonce;
use super::state::account::{Account, Caller, parse_server};
use super::state::changes::{self, ChangeListener};
use super::state::settings::{Settings, Venue};
use super::state::shared_work::{SharedWork, WorkPurpose};
use crate::auth_provider::AuthRequest;
use crate::js::http::Headers;
use crate::js::{Fields, JsString, JsValue, Payload, Result, Table, ToJs, error, object, text};
use std::rc::Rc;
use web_sys::AbortSignal;

/// Beyond this many, the oldest account that nothing is using is dropped. Its session is in the store.
const MAX_ACCOUNTS: usize = 1000;

pub struct Provider {
    settings: Rc<Settings>,
    accounts: Table<Rc<Account>>,
}

impl Provider {
    pub fn new(settings: Rc<Settings>) -> Self {
        Self {
            settings,
            accounts: Table::new(),
        }
    }

    fn find_account(&self, href: &str, owner: Option<&str>) -> Option<Rc<Account>> {
        let is_it =
            |account: &Rc<Account>| account.owner.as_deref() == owner && account.href == href;
        self.accounts.get(self.accounts.find(&is_it)?)
    }

    fn account(&self, server: &JsValue, owner: Option<&str>) -> Result<Rc<Account>> {
        // A client spells its URL as an account does, which saves parsing it for each request.
        if let Some(account) = self.find_account(&server.as_string().unwrap_or_default(), owner) {
            return Ok(account);
        }
        let server = parse_server(server)?;
        if let Some(account) = self.find_account(&server.href(), owner) {
            return Ok(account);
        }
        if self.accounts.len() >= MAX_ACCOUNTS
            && let Some(idle) = self
                .accounts
                .find(&|account| Rc::strong_count(account) == 1)
        {
            self.accounts.remove(idle);
        }
        let account = Account::new(self.settings.clone(), server, owner.map(String::from));
        self.accounts.insert(account.clone());
        Ok(account)
    }

    /// Finds whose call this is, by reading the store in the call's own async context.
    ///
    /// A user who has nothing stored cannot be told from another, so one who `may_sign_in` is given an owner first.
    async fn open(
        &self,
        server: &JsValue,
        request: Option<&AuthRequest>,
        may_sign_in: bool,
    ) -> Result<(Caller, Rc<StoredSession>)> {
        let mut account = self.account(server, None)?;
        // An app that is its own callback page must not start a second sign-in while the first is finishing.
        _ = callback_page::completed().await;
        if self.settings.signs_in_by_redirect() {
            redirect::resume(caller(&account, request)).await?;
        }
        let mut session = account.load().await?;
        if self.settings.may_serve_many_users() {
            if session.owner.is_none() && may_sign_in {
                session = assign_owner(&account).await?;
            }
            account = self.account(server, session.owner.as_deref())?;
        }
        Ok((caller(&account, request), session))
    }

    /// A bearer token that is in memory and in date, which spares the request a wait.
    pub fn ready_credentials(&self, request: &AuthRequest) -> Result<Option<JsValue>> {
        let account = self.account(&request.server, None)?;
        let is_ready = |session: &Rc<StoredSession>| {
            session.key().is_none()
                && session.fresh_until.is_none()
                && !account.should_renew(session)
        };
        let Some(session) = account.cached_session().filter(is_ready) else {
            return Ok(None);
        };
        account.note_client(request);
        Ok(Some(bearer_token(&session)))
    }

    /// What `token()` gives, and whose it is if the store may serve many, for [`on_response`](Self::on_response).
    pub async fn credentials(&self, request: &AuthRequest) -> Result<(JsValue, Option<String>)> {
        let account = self.account(&request.server, None)?;
        let (caller, session) = match account.cached_session() {
            Some(session) => (caller(&account, Some(request)), session),
            None => self.open(&request.server, Some(request), false).await?,
        };
        let account = &*caller.account;
        let owner = account.owner.clone();
        if let Some(fresh_until) = session.fresh_until {
            recovery::adopt_sign_in(account, fresh_until).await?;
        }
        let session = recovery::renew_if_due(&caller, session).await?;
        if let Some(tokens) = session.tokens.as_ref().filter(|tokens| tokens.is_bound)
            && let Some(stored) = &tokens.key
            && let Some(key) = account.key(stored).await?
        {
            let nonce = account.memory.server_nonce.borrow().clone();
            let (method, url) = (String::from(&request.method), String::from(&request.url));
            let proof = key
                .prove(&method, &url, Some(&tokens.access), nonce)
                .await?;
            let headers =
                object! { "authorization" => text!("DPoP {}", tokens.access), "dpop" => proof };
            return Ok((Headers::read(&headers)?.to_js(), owner));
        }
        Ok((bearer_token(&session), owner))
    }

    pub fn on_response(
        &self,
        request: &AuthRequest,
        owner: Option<&str>,
        response: &Fields,
    ) -> Result<()> {
        let memory = &self.account(&request.server, owner)?.memory;
        if response.flag("ok")? == Some(true) {
            memory.effort.set(Effort::None);
            memory.fresh_until.set(0.0);
        }
        if memory.has_key()
            && let Some(nonce) = dpop_nonce(response)?
        {
            memory.server_nonce.replace(Some(nonce));
        }
        Ok(())
    }

    /// Gives whether the request is worth repeating.
    pub async fn on_unauthorized(
        &self,
        request: &AuthRequest,
        rejection: Rejection,
        signal: Option<AbortSignal>,
    ) -> Result<bool> {
        if !rejection.is_about_credentials() {
            return Ok(false);
        }
        let (caller, session) = self.open(&request.server, Some(request), true).await?;
        if let Some(nonce) = rejection.nonce.clone() {
            caller.account.memory.server_nonce.replace(Some(nonce));
        }
        recovery::recover(&caller, session, rejection, signal.as_ref()).await
    }

    /// The blank window for [`sign_in`](Self::sign_in), if that uses one. It must be opened within a click.
    pub fn open_popup(&self) -> Option<Popup> {
        let venue = self.settings.user()?.venue.as_ref()?;
        matches!(venue, Venue::Popup).then(Popup::open)?
    }

    pub async fn sign_in(
        &self,
        server: &Payload,
        window: Option<Popup>,
        signal: Option<AbortSignal>,
    ) -> Result<()> {
        let (caller, session) = self.open(server, None, true).await?;
        recovery::sign_in_on_request(&caller, session, window, signal.as_ref()).await
    }

    pub async fn sign_out(&self, server: &Payload) -> Result<()> {
        let (caller, _) = self.open(server, None, false).await?;
        let memory = &caller.account.memory;
        memory.effort.set(Effort::None);
        memory.challenge.take();
        memory.refresh_refusal.take();
        if let Some(work) = SharedWork::find(&caller.account, WorkPurpose::SignIn) {
            work.cancel();
        }
        tokens::end(&caller).await
    }

    pub async fn is_signed_in(&self, server: &Payload) -> Result<bool> {
        let (_, session) = self.open(server, None, false).await?;
        Ok(session.is_alive(wall_clock()))
    }

    /// Names the sign-in whose token a request would carry.
    pub async fn sign_in_id(&self, server: &Payload) -> Result<Option<String>> {
        let (caller, session) = self.open(server, None, false).await?;
        if self.settings.user().is_some() {
            return Ok(session.sign_in_id());
        }
        Ok(Some(machine::sign_in_id(&caller.account, &session).await?))
    }

    /// Gives the page that the user must visit.
    pub async fn start(&self, server: &Payload) -> Result<JsString> {
        let (caller, session) = self.open(server, None, true).await?;
        recovery::learn_challenge(&caller).await;
        backend::start(&caller, &session).await
    }

    /// Gives the server that was signed in to.
    pub async fn finish(&self, callback: &JsString) -> Result<Payload> {
        let started = backend::take_flow(&self.settings, callback).await?;
        let server = Payload::of(&started.flow.server);
        let (caller, _) = self.open(&server, None, true).await?;
        backend::finish(&caller, &started, callback).await?;
        Ok(server)
    }

    /// Gives the function that removes the listener.
    pub fn on_change(&self, listener: ChangeListener) -> impl Fn() + use<> {
        changes::subscribe(self.settings.clone(), listener)
    }
}

/// `undefined` while signed out.
fn bearer_token(session: &StoredSession) -> JsValue {
    session.access_token().map(JsString::from).to_js()
}

/// `request` is that of the client that is calling, if one is.
fn caller(account: &Rc<Account>, request: Option<&AuthRequest>) -> Caller {
    request.inspect(|request| account.note_client(request));
    account.caller()
}

/// Gives the session with its owner, who may be one that another call has just assigned.
async fn assign_owner(account: &Account) -> Result<Rc<StoredSession>> {
    let owner = random()?;
    let assign = |stored: &mut StoredSession| {
        stored.owner.get_or_insert_with(|| owner.clone());
    };
    account.update(&assign).await?;
    let session = account.load().await?;
    if session.owner.is_none() {
        return Err(error!(
            Usage,
            "The credential store did not give back the string that it was given. Its get() must not parse or \
             convert it, and must find this call's user."
        ));
    }
    Ok(session)
}
