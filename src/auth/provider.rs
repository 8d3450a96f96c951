//! The `AuthProvider` that the client calls, and the calls that an app makes.

use super::account::Account;
use super::settings::Settings;
use super::values::{parameter, url};
use super::{dpop, popup, recovery, redirect, session};
use crate::js::{JsValue, Json, Result, Table, describe_url, header, promise};
use crate::{error, object, text};
use std::rc::Rc;

pub struct Provider {
    settings: Rc<Settings>,
    accounts: Table<Rc<Account>>,
    /// From a server's URL as it was spelled to its id in `accounts`, which saves parsing it for each request.
    ids: JsValue,
}

impl Provider {
    pub fn new(factory: &JsValue, options: &JsValue, platform: JsValue) -> Result<Self> {
        let settings = Rc::new(Settings::new(factory, options, platform)?);
        Ok(Self {
            settings,
            accounts: Table::new(),
            ids: object! {},
        })
    }

    fn account(&self, server: &JsValue) -> Result<Rc<Account>> {
        if server.is_string()
            && let Some(account) = self
                .ids
                .get_key(server)
                .number()
                .and_then(|id| self.accounts.get(id as u32))
        {
            return Ok(account);
        }
        let account = Rc::new(Account::new(self.settings.clone(), server)?);
        let id = self.accounts.find(&|other| other.name.same(&account.name));
        let id = id.unwrap_or_else(|| self.accounts.insert(account.clone()));
        self.ids.set_key(server, &id.into());
        Ok(self.accounts.get(id).unwrap_or(account))
    }

    /// The account that an `AuthRequest` is for, which takes note of its `fetch`.
    fn account_for(&self, request: &JsValue) -> Result<Rc<Account>> {
        let account = self.account(&request.get("serverUrl"))?;
        account.client_fetch.set(request.get("fetch"));
        Ok(account)
    }

    /// A bearer token that is in memory and in date is given at once; anything else is promised.
    pub fn token(&self, request: JsValue) -> Result {
        let account = self.account_for(&request)?;
        let ready = account.ready_session();
        if let Some(session) = &ready
            && !session.get("tokenType").is("DPoP")
        {
            return Ok(session.get("accessToken"));
        }
        Ok(promise(Box::pin(async move {
            let session = match ready {
                Some(session) => session,
                None => recovery::fresh_session(&account).await?,
            };
            let token = session.get("accessToken");
            if !session.get("tokenType").is("DPoP") {
                return Ok(token);
            }
            let proof =
                dpop::proof(&session.get("key"), &request, &token, &account.nonce.get()).await?;
            Ok(object! { "authorization" => text!("DPoP {}", token), "dpop" => proof })
        })))
    }

    pub fn on_response(&self, request: &JsValue, response: &JsValue) -> Result<()> {
        let account = self.account(&request.get("serverUrl"))?;
        if response.get("ok").is_true() {
            account.just_signed_in.set(false);
            account.just_refreshed.set(false);
        }
        if account.uses_dpop() {
            account
                .nonce
                .set(header(response, "dpop-nonce").or(&account.nonce.get()));
        }
        Ok(())
    }

    pub fn on_unauthorized(&self, refusal: JsValue) -> Result {
        let account = self.account_for(&refusal)?;
        Ok(promise(Box::pin(async move {
            recovery::recover(&account, &refusal)
                .await
                .map(JsValue::from_bool)
        })))
    }

    pub fn sign_in(&self, server: &JsValue, window: JsValue, signal: JsValue) -> Result {
        let account = self.account(server)?;
        Ok(promise(Box::pin(async move {
            recovery::sign_in_on_request(&account, &window, &signal)
                .await
                .map(|()| JsValue::UNDEFINED)
        })))
    }

    pub fn sign_out(&self, server: &JsValue) -> Result {
        let account = self.account(server)?;
        Ok(promise(Box::pin(async move {
            account.sign_outs.set(account.sign_outs.get() + 1);
            if let Some(flight) = account.flight("sign-in") {
                flight.cancel();
            }
            // A redirect that has come back but is not yet finished would otherwise sign in afterwards.
            account.load().await?;
            account.just_signed_in.set(false);
            account.challenge.set(JsValue::UNDEFINED);
            session::end(&account).await.map(|()| JsValue::UNDEFINED)
        })))
    }

    pub fn is_signed_in(&self, server: &JsValue) -> Result {
        let account = self.account(server)?;
        Ok(promise(Box::pin(async move {
            Ok(session::is_alive(&account.load().await?).into())
        })))
    }
}

/// `completeSignIn()`.
pub async fn complete_sign_in(address: JsValue, platform: JsValue) -> Result {
    let callback = url(&address);
    if !callback.is_present() {
        return Err(error!(
            Usage,
            "completeSignIn() belongs on the page at redirectUri."
        ));
    }
    let has = |name| parameter(&callback, name).is_present();
    if !has("state") || !has("code") && !has("error") {
        return Ok(JsValue::UNDEFINED);
    }
    // The code should stay neither in the history nor in a Referer header.
    redirect::show_address(&describe_url(&callback));
    let server = match redirect::come_back(&callback, platform).await? {
        Some(server) => server,
        None => popup::hand_over(&callback).await?,
    };
    Ok(object! { "server" => server })
}
