//! What is kept for one user at one server.

use super::client::OAuthClient;
use super::extras::Extra;
use super::scopes::Scopes;
use std::rc::Rc;

/// A token is renewed this long before it expires, or a tenth of its life if that is less.
const EARLY_MS: f64 = 30_000.0;
/// A store cannot be listed, so the session names its unfinished flows, and the oldest beyond these is dropped.
const MAX_STARTED: usize = 8;

/// Where tokens come from, and what they are for.
#[derive(Default)]
pub struct Binding {
    pub issuer: String,
    pub resource: String,
    pub token_endpoint: String,
    pub revocation_endpoint: Option<String>,
    pub client: OAuthClient,
    pub asked: Scopes,
    /// The part of `asked` that was asked for because a request was refused without it.
    pub stepped_up: Scopes,
}

#[derive(Default)]
pub struct Tokens {
    /// Names the sign-in that began these tokens. Release 0.2.0 stored none.
    pub sign_in_id: Option<String>,
    pub access: String,
    pub refresh: Option<String>,
    /// `None` means what was asked for (RFC 6749, section 5.1).
    pub granted: Option<Scopes>,
    /// Milliseconds since 1970, as is `renew_at`.
    pub expires_at: Option<f64>,
    pub renew_at: Option<f64>,
    /// The key that requests for these tokens prove possession of.
    pub key: Option<Rc<StoredKey>>,
    /// Whether requests to the MCP server must prove it too.
    pub is_bound: bool,
}

/// A DPoP key, as a record holds it.
pub struct StoredKey {
    pub id: String,
    /// The private key as JSON, unless the browser keeps it under `id`, where it cannot be exported.
    pub jwk: Option<String>,
}

#[derive(Clone, Default)]
pub struct StoredSession {
    /// Tells apart the users of a store that answers each caller differently.
    pub owner: Option<String>,
    pub binding: Option<Rc<Binding>>,
    /// Only while the user is signed in, and only beside a binding.
    pub tokens: Option<Rc<Tokens>>,
    /// What a call was refused for, kept for the process in which the user will sign in.
    pub missing: Scopes,
    /// The `state` of each unfinished `start()` or trade of a code, oldest first. A sign-out ends them all.
    pub started: Vec<String>,
    /// Set by `finish()`, and taken by the first request, in whichever process that is made.
    pub fresh_until: Option<f64>,
    /// What the next sign-in leaves out, since one with it was refused.
    pub refused_extras: Vec<Extra>,
    /// The access token that the store has, if `tokens` are newer and only in memory.
    pub spent_token: Option<String>,
}

impl Tokens {
    /// Takes what the answer to a refresh leaves out from the tokens that it replaces.
    pub fn follow(&mut self, old: &Self) {
        if self.refresh.is_none() {
            self.refresh = old.refresh.clone();
        }
        if self.granted.is_none() {
            self.granted = old.granted.clone();
        }
        self.key = old.key.clone();
        self.sign_in_id = old.sign_in_id.clone();
    }

    pub fn set_lifetime(&mut self, asked_at: f64, seconds: f64) {
        if seconds > 0.0 && seconds.is_finite() {
            let life_ms = seconds * 1000.0;
            self.expires_at = Some(asked_at + life_ms);
            self.renew_at = Some(asked_at + life_ms - EARLY_MS.min(life_ms / 10.0));
        }
    }
}

/// Anything else could not go in a header, and the runtime's complaint would quote it.
pub fn is_sendable(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())
}

impl StoredSession {
    pub fn access_token(&self) -> Option<&str> {
        Some(&self.tokens.as_ref()?.access)
    }

    pub fn refresh_token(&self) -> Option<&str> {
        self.tokens.as_ref()?.refresh.as_deref()
    }

    pub fn sign_in_id(&self) -> Option<String> {
        self.tokens.as_ref()?.sign_in_id.clone()
    }

    pub fn key(&self) -> Option<&StoredKey> {
        self.tokens.as_ref()?.key.as_deref()
    }

    pub fn key_id(&self) -> Option<&str> {
        Some(&self.key()?.id)
    }

    pub fn note_started(&mut self, state: &str) {
        if self.started.len() >= MAX_STARTED {
            self.started.remove(0);
        }
        self.started.push(state.into());
    }

    pub fn has_started(&self, state: &str) -> bool {
        self.started.iter().any(|started| started == state)
    }

    pub fn note_ended(&mut self, state: &str) {
        self.started.retain(|started| started != state);
    }

    pub fn issuer(&self) -> Option<&str> {
        Some(&self.binding.as_ref()?.issuer)
    }

    pub fn granted(&self) -> Option<&Scopes> {
        let named = self.tokens.as_ref()?.granted.as_ref();
        named.or(self.binding.as_ref().map(|binding| &binding.asked))
    }

    pub fn has_asked_for(&self, scopes: &Scopes) -> bool {
        self.binding
            .as_ref()
            .is_some_and(|binding| binding.asked.covers(scopes))
    }

    /// What the next sign-in must ask for again. Some servers grant scopes that cannot be asked for by those
    /// names, so the granted ones count only where nothing was asked for.
    pub fn scopes_to_keep(&self) -> Option<&Scopes> {
        let asked = &self.binding.as_ref()?.asked;
        if asked.is_empty() {
            self.granted()
        } else {
            Some(asked)
        }
    }

    /// Whether there is an access token other than `seen`, which someone else must have obtained.
    pub fn has_moved_on(&self, seen: Option<&str>) -> bool {
        self.tokens.is_some() && self.access_token() != seen
    }

    /// Whether the access token is in date, or can be replaced without the user.
    pub fn is_alive(&self, now: f64) -> bool {
        self.refresh_token().is_some() || self.is_in_date(now)
    }

    pub fn is_in_date(&self, now: f64) -> bool {
        let in_date = |tokens: &Tokens| tokens.expires_at.is_none_or(|at| at > now);
        self.tokens.as_deref().is_some_and(in_date)
    }

    /// Whether the access token is about to expire, and can be replaced without the user.
    pub fn is_due(&self, involves_user: bool, now: f64) -> bool {
        let renew_at = self.tokens.as_ref().and_then(|tokens| tokens.renew_at);
        let is_renewable = self.refresh_token().is_some() || !involves_user;
        is_renewable && renew_at.is_some_and(|at| at <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lasting(seconds: f64, refresh: Option<&str>) -> StoredSession {
        let mut tokens = Tokens {
            access: "a".into(),
            refresh: refresh.map(Into::into),
            ..Default::default()
        };
        tokens.set_lifetime(0.0, seconds);
        StoredSession {
            tokens: Some(Rc::new(tokens)),
            ..Default::default()
        }
    }

    #[test]
    fn renewal_comes_30_seconds_or_a_tenth_early() {
        for (seconds, due_at) in [(3600.0, 3_570_000.0), (10.0, 9000.0)] {
            let session = lasting(seconds, Some("r"));
            assert!(!session.is_due(true, due_at - 1.0));
            assert!(session.is_due(true, due_at));
        }
    }

    #[test]
    fn a_senseless_lifetime_is_no_lifetime() {
        for seconds in [0.0, -5.0, f64::NAN, f64::INFINITY] {
            assert!(lasting(seconds, None).is_alive(1e15));
            assert!(!lasting(seconds, Some("r")).is_due(true, 1e15));
        }
    }

    #[test]
    fn only_a_service_renews_without_a_refresh_token() {
        assert!(lasting(10.0, None).is_due(false, 9500.0));
        assert!(!lasting(10.0, None).is_due(true, 9500.0));
    }

    #[test]
    fn an_expired_session_lives_by_its_refresh_token() {
        assert!(lasting(10.0, Some("r")).is_alive(20_000.0));
        assert!(!lasting(10.0, None).is_alive(20_000.0));
        assert!(!StoredSession::default().is_alive(0.0));
    }

    #[test]
    fn default_scopes_are_kept_through_a_step_up() {
        for (asked, kept) in [("", "granted"), ("asked", "asked")] {
            let binding = Binding {
                asked: Scopes::parse(asked),
                ..Default::default()
            };
            let tokens = Tokens {
                granted: Some(Scopes::parse("granted")),
                ..Default::default()
            };
            let session = StoredSession {
                binding: Some(Rc::new(binding)),
                tokens: Some(Rc::new(tokens)),
                ..Default::default()
            };
            assert_eq!(session.scopes_to_keep().unwrap().as_str(), kept);
        }
    }

    #[test]
    fn a_token_must_fit_a_header() {
        assert!(is_sendable("a.b-c_d~+/="));
        for token in ["", "a b", "a\r\nb", "é"] {
            assert!(!is_sendable(token), "{token:?}");
        }
    }
}
