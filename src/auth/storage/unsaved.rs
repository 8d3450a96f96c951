//! Tokens from a refresh that the store has yet to take. They are the only copy, and to send the spent refresh token
//! again would look like theft. Any provider of this realm that reads the spent tokens is given these in their place.

use crate::auth::rules::session::{StoredSession, Tokens};
use crate::js::{JsString, same};
use std::cell::RefCell;
use std::rc::Rc;

/// Beyond this many, the oldest are given up.
const MAX_UNSAVED: usize = 1000;

struct Unsaved {
    /// The name of the session's record.
    name: JsString,
    /// The access token that the record still has.
    spent: String,
    tokens: Rc<Tokens>,
}

impl Unsaved {
    fn is_for(&self, name: &JsString, spent: &str) -> bool {
        self.spent == spent && same(&self.name, name)
    }
}

thread_local! {
    static UNSAVED: RefCell<Vec<Unsaved>> = const { RefCell::new(Vec::new()) };
}

pub fn keep(name: &JsString, spent: &str, tokens: Rc<Tokens>) {
    forget(name, spent);
    UNSAVED.with_borrow_mut(|all| {
        if all.len() >= MAX_UNSAVED {
            all.remove(0);
        }
        all.push(Unsaved {
            name: name.clone(),
            spent: spent.into(),
            tokens,
        });
    });
}

pub fn forget(name: &JsString, spent: &str) {
    UNSAVED.with_borrow_mut(|all| all.retain(|unsaved| !unsaved.is_for(name, spent)));
}

/// Brings a session that was just read up to date.
pub fn apply(name: &JsString, session: &mut StoredSession) {
    UNSAVED.with_borrow(|all| {
        let stored = session.access_token().unwrap_or_default();
        if let Some(unsaved) = all.iter().find(|unsaved| unsaved.is_for(name, stored)) {
            session.spent_token = Some(unsaved.spent.clone());
            session.tokens = Some(unsaved.tokens.clone());
        }
    });
}
