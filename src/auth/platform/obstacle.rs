//! Why nobody can sign in to a server until the app changes something.

use crate::js::{Error, object};

const FIELD: &str = "signInObstacle";

#[derive(Clone, Copy)]
pub enum SignInObstacle {
    NoOAuth,
    Cors,
    NoRegistration,
}

impl SignInObstacle {
    fn name(self) -> &'static str {
        match self {
            Self::NoOAuth => "no-oauth",
            Self::Cors => "cors",
            Self::NoRegistration => "no-registration",
        }
    }

    /// Gives the error a `SignInBlocked` as its `data`.
    pub fn mark(self, error: Error, server: &String) -> Error {
        error.with_data(object! { FIELD => self.name(), "server" => server })
    }

    pub fn is_cause_of(self, error: &Error) -> bool {
        error.data().get(FIELD).is(self.name())
    }
}
