//! Whose a thing is. The host remembers nothing but under a [`Scope`].

use super::interop::digest::digest;
use crate::js::{Payload, Result, array};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// Everything that decides what a server will show or do: where it is, and who is asking.
pub struct Scope {
    pub server: Rc<ServerIdentity>,
    pub asker: Asker,
}

impl Scope {
    pub fn new(server: &Rc<ServerIdentity>, asker: Asker) -> Rc<Self> {
        Rc::new(Self {
            server: server.clone(),
            asker,
        })
    }

    /// At a server that is sent no credentials.
    pub fn of_user(server: &Rc<ServerIdentity>, user: Option<String>) -> Rc<Self> {
        let asker = Asker {
            is_seen: user.is_some(),
            user,
            ..Asker::default()
        };
        Self::new(server, asker)
    }

    /// The same in every process, and gives away no key. `None` where nothing may be remembered.
    pub fn digest(&self) -> Result<Option<String>> {
        let (server, asker) = (&self.server, &self.asker);
        if !asker.is_seen {
            return Ok(None);
        }
        let account = asker.account.as_ref().map(SignedInAs::text);
        let whole = array![
            server.config,
            server.folder,
            asker.user,
            account,
            asker.credentials
        ];
        digest(&whole).map(Some)
    }
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.server, &other.server) && self.asker == other.asker
    }
}

/// What is really reached.
pub struct ServerIdentity {
    pub name: String,
    /// The address or command, and the config's own headers.
    pub config: Payload,
    /// Where a command starts, unless its config says so in full.
    pub folder: Option<String>,
    pub config_digest: OnceCell<Result<String>>,
}

impl ServerIdentity {
    /// Every question to the user has it in its fingerprint.
    pub fn config_digest(&self) -> Result<String> {
        self.config_digest
            .get_or_init(|| digest(&self.config))
            .clone()
    }
}

/// The default is somebody of whom nothing is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asker {
    /// The app's `user`.
    pub user: Option<String>,
    pub account: Option<SignedInAs>,
    /// The headers that tell askers apart, where there is no `user`.
    pub credentials: String,
    /// False if several people may be behind the rest.
    pub is_seen: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SignedInAs {
    /// The id of a sign-in, which a refresh keeps.
    SignIn(String),
    /// The credentials themselves, from a provider that has no such id.
    Token(String),
}

impl SignedInAs {
    fn text(&self) -> &String {
        let (Self::SignIn(text) | Self::Token(text)) = self;
        text
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AskerChange {
    /// Nothing private can have come before it.
    SignedIn,
    SignedOut,
    /// Another sign-in took the place of the last, which will not come back.
    OtherSignIn,
    /// Another user or key, or a token that may only have been renewed.
    Other,
}

impl Asker {
    pub fn change_to(&self, next: &Self) -> Option<AskerChange> {
        let is_same_person = self.user == next.user && self.is_seen == next.is_seen;
        Some(match (&self.account, &next.account) {
            _ if self == next => return None,
            _ if !is_same_person => AskerChange::Other,
            (Some(_), None) => AskerChange::SignedOut,
            (None, Some(_)) if self.credentials == next.credentials => AskerChange::SignedIn,
            (Some(SignedInAs::SignIn(_)), next) if self.account != *next => {
                AskerChange::OtherSignIn
            }
            _ => AskerChange::Other,
        })
    }
}

/// A value for each of the scopes that were used last.
pub struct Scoped<T> {
    /// The latest first.
    entries: RefCell<VecDeque<(Rc<Scope>, T)>>,
    capacity: usize,
}

impl<T: Clone> Scoped<T> {
    pub fn new(capacity: usize) -> Self {
        Self {
            entries: RefCell::default(),
            capacity,
        }
    }

    pub fn get(&self, scope: &Scope) -> Option<T> {
        let mut entries = self.entries.borrow_mut();
        let position = entries.iter().position(|(own, _)| **own == *scope)?;
        let entry = entries.remove(position)?;
        let value = entry.1.clone();
        entries.push_front(entry);
        Some(value)
    }

    /// Gives the values that made room: the scope's last one, and the oldest of those that `can_go`.
    pub fn insert(&self, scope: &Rc<Scope>, value: T, can_go: fn(&T) -> bool) -> Vec<T> {
        let mut entries = self.entries.borrow_mut();
        let last = entries.iter().position(|(own, _)| **own == **scope);
        let mut displaced = Vec::from_iter(last.and_then(|last| entries.remove(last)));
        while entries.len() >= self.capacity
            && let Some(oldest) = entries.iter().rposition(|(_, value)| can_go(value))
        {
            displaced.extend(entries.remove(oldest));
        }
        entries.push_front((scope.clone(), value));
        displaced.into_iter().map(|(_, value)| value).collect()
    }

    /// The values of one `user`, the latest first.
    pub fn of_user(&self, user: &Option<String>) -> Vec<T> {
        let entries = self.entries.borrow();
        let own = entries.iter().filter(|(of, _)| of.asker.user == *user);
        own.map(|(_, value)| value.clone()).collect()
    }

    pub fn values(&self) -> Vec<T> {
        let entries = self.entries.borrow();
        entries.iter().map(|(_, value)| value.clone()).collect()
    }

    /// Leaves none.
    pub fn take(&self) -> impl Iterator<Item = T> + use<T> {
        self.entries.take().into_iter().map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asker(user: Option<&str>, sign_in: Option<&str>, credentials: &str) -> Asker {
        Asker {
            user: user.map(Into::into),
            account: sign_in.map(|id| SignedInAs::SignIn(id.into())),
            credentials: credentials.into(),
            is_seen: true,
        }
    }

    #[test]
    fn only_a_first_sign_in_of_the_same_person_keeps_a_connection() {
        let (signed_out, signed_in) = (asker(None, None, "k"), asker(None, Some("1"), "k"));
        assert_eq!(signed_in.change_to(&signed_in), None);
        for (from, to, change) in [
            (&signed_out, signed_in.clone(), AskerChange::SignedIn),
            (&signed_out, asker(None, Some("1"), "j"), AskerChange::Other),
            (&signed_in, signed_out.clone(), AskerChange::SignedOut),
            (
                &signed_in,
                asker(None, Some("2"), "k"),
                AskerChange::OtherSignIn,
            ),
            (&signed_in, asker(None, Some("1"), "j"), AskerChange::Other),
            (&signed_in, asker(Some("bob"), None, ""), AskerChange::Other),
        ] {
            assert_eq!(from.change_to(&to), Some(change), "{to:?}");
        }
    }

    #[test]
    fn not_knowing_who_asks_is_no_sign_out() {
        let change = asker(None, Some("1"), "").change_to(&Asker::default());
        assert_eq!(change, Some(AskerChange::Other));
    }
}
