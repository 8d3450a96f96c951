//! What a provider knows about one server.

use super::flight::Flight;
use super::settings::{Grant, Settings};
use super::values::{url, wall_clock};
use super::{redirect, session};
use crate::js::{Boxed, Error, JsValue, Json, Result, describe_url, global, parse_url};
use crate::{error, object, text};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How long a failed early renewal is left alone.
const RENEWAL_PAUSE_MS: f64 = 10_000.0;

/// A JS value that may be replaced at any time.
#[derive(Default)]
pub struct Latest(RefCell<JsValue>);

impl Latest {
    pub fn get(&self) -> JsValue {
        self.0.borrow().clone()
    }

    pub fn set(&self, value: JsValue) {
        self.0.replace(value);
    }
}

pub struct Account {
    pub settings: Rc<Settings>,
    /// A `URL`.
    pub server: JsValue,
    /// The name of the stored session, and of its lock.
    pub name: JsValue,
    /// The `fetch` option of the client that last needed something.
    pub client_fetch: Latest,
    /// The last challenge that called for a new sign-in, and the access token that it refused.
    pub challenge: Latest,
    pub refused_token: Latest,
    /// The server's DPoP nonce.
    pub nonce: Latest,
    /// These two hold until the server accepts a request. They stop loops on a server that accepts no token.
    pub just_signed_in: Cell<bool>,
    pub just_refreshed: Cell<bool>,
    /// Why the redirect that led to this page did not sign the user in, and whether the app has been told.
    pub setback: Latest,
    pub setback_reported: Cell<bool>,
    pub sign_outs: Cell<u32>,
    session: Latest,
    read_at: Cell<Option<u32>>,
    renew_at: Cell<f64>,
    paused_until: Cell<f64>,
}

impl Account {
    pub fn new(settings: Rc<Settings>, server: &JsValue) -> Result<Self> {
        let server = parse_url(server, &global("location").get("href"))
            .filter(|url| server.is_string() && url.get("protocol").matches("^(http|ws)s?:$"))
            .ok_or_else(|| {
                error!(
                    Usage,
                    "Give the URL of the MCP server, as you do to connect()."
                )
            })?;
        let address = text!("{}{}", describe_url(&server), server.get("search"));
        let name = text!(
            "session {} {}",
            address,
            settings.options.get("clientId").or(&"-")
        );
        Ok(Self {
            settings,
            server: url(&address),
            name,
            client_fetch: Latest::default(),
            challenge: Latest::default(),
            refused_token: Latest::default(),
            nonce: Latest::default(),
            just_signed_in: Cell::new(false),
            just_refreshed: Cell::new(false),
            setback: Latest::default(),
            setback_reported: Cell::new(false),
            sign_outs: Cell::new(0),
            session: Latest::default(),
            read_at: Cell::new(None),
            renew_at: Cell::new(f64::INFINITY),
            paused_until: Cell::new(0.0),
        })
    }

    pub fn fetch(&self) -> JsValue {
        self.client_fetch
            .get()
            .or(&self.settings.options.get("fetch"))
    }

    /// The server, fit for a message.
    pub fn place(&self) -> JsValue {
        describe_url(&self.server)
    }

    /// The session in memory, unless the store must be read or the token renewed first.
    pub fn ready_session(&self) -> Option<JsValue> {
        (self.read_at.get() == Some(self.settings.vault.revision()) && !self.is_due())
            .then(|| self.session.get())
    }

    pub fn uses_dpop(&self) -> bool {
        self.session.get().has("key")
    }

    pub fn is_due(&self) -> bool {
        wall_clock() >= self.renew_at.get().max(self.paused_until.get())
    }

    pub fn pause_renewal(&self) {
        self.paused_until.set(wall_clock() + RENEWAL_PAUSE_MS);
    }

    /// Reads the session from the store, after finishing any redirect that has come back.
    pub fn load(self: &Rc<Self>) -> Boxed<'_, Result> {
        Box::pin(async move {
            if self.settings.grant == Grant::Redirect {
                redirect::resume(self).await?;
            }
            let revision = self.settings.vault.revision();
            let session = session::read(self).await?;
            let renewable = session.has("refreshToken") || !self.settings.grant.involves_user();
            let renew_at = session.get("renewAt").number().filter(|_| renewable);
            self.renew_at.set(renew_at.unwrap_or(f64::INFINITY));
            self.session.set(session.clone());
            self.read_at.set(Some(revision));
            Ok(session)
        })
    }

    /// The unfinished work of this kind for this server, whichever provider started it.
    pub fn flight(&self, kind: &'static str) -> Option<Rc<Flight>> {
        Flight::find(
            &self.settings.vault.store(),
            &text!("{} {}", kind, self.name),
        )
    }

    /// That work, started now if there is none.
    pub fn share(
        &self,
        kind: &'static str,
        work: &dyn Fn(Rc<Flight>) -> Boxed<'static, Result<()>>,
    ) -> Rc<Flight> {
        let start = || {
            Flight::start(
                self.settings.vault.store(),
                text!("{} {}", kind, self.name),
                work,
            )
        };
        self.flight(kind).unwrap_or_else(start)
    }

    /// An error that the app can answer by calling `signIn()`.
    pub fn sign_in_needed(&self, why: &'static str) -> Error {
        error!(
            Auth,
            "{} needs the user to sign in, but {}. Call signIn() from a click.",
            self.place(),
            why
        )
        .with("data", &self.sign_in_hint())
    }

    /// A `SignInNeeded`.
    pub fn sign_in_hint(&self) -> JsValue {
        object! { "signInNeeded" => true, "server" => self.server.get("href") }
    }
}
