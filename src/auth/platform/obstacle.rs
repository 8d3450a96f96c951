//! Why nobody can sign in to a server until the app changes something.

use crate::js::{Error, object};

const FIELD: &str = "signInObstacle";

#[derive(Clone, Copy)]
pub struct SignInObstacle(&'static str);

impl SignInObstacle {
    pub const NO_OAUTH: Self = Self("no-oauth");
    pub const CORS: Self = Self("cors");
    pub const NO_REGISTRATION: Self = Self("no-registration");

    /// Gives the error a `SignInBlocked` as its `data`.
    pub fn mark(self, error: Error, server: &String) -> Error {
        error.with_data(object! { FIELD => self.0, "server" => server })
    }

    pub fn is_cause_of(self, error: &Error) -> bool {
        error.data().get(FIELD).is(self.0)
    }
}
