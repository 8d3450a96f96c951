//! Where a host gets its clients: from the crate itself, or from the npm package's other module.

use super::client::{ClientSnapshot, Listening, SchemaCheck, ServerClient};
use super::scope::SignedInAs;
use super::server_config::ServerAddress;
use crate::js::http::Headers;
use crate::js::{Boxed, JsString, Payload, Result};
use std::rc::Rc;
use web_sys::AbortSignal;

pub trait Connector {
    /// The app's options for one attempt to connect to this server.
    fn setup(&self, server: &str) -> Result<Rc<dyn ClientSetup>>;

    fn compile<'a>(&'a self, schema: &'a Payload) -> Boxed<'a, Result<SchemaCheck>>;
}

pub trait ClientSetup {
    /// The app's own way to give up connecting.
    fn signal(&self) -> Option<AbortSignal>;

    fn timeout_ms(&self) -> Option<f64>;

    /// The app's headers, as they would be sent from this async context.
    fn headers(&self) -> Boxed<'_, Result<Headers>>;

    /// Whether a backend's own `fetch` may add credentials for each caller, while nothing else that the app gave
    /// depends on the caller.
    fn hides_credentials(&self) -> bool;

    fn sign_ins(&self) -> Option<&dyn SignIns>;

    fn connect<'a>(&'a self, dial: Dial<'a>) -> Boxed<'a, Result<Rc<dyn ServerClient>>>;
}

pub type MakeHeaders = Box<dyn Fn() -> Boxed<'static, Result<Headers>>>;

/// What the host adds to the app's options.
pub struct Dial<'a> {
    pub address: &'a ServerAddress,
    /// In place of the app's, and asked for every request.
    pub headers: Option<MakeHeaders>,
    pub timeout_ms: Option<f64>,
    pub resume: Option<&'a ClientSnapshot>,
    pub signal: Option<AbortSignal>,
}

/// What an auth provider knows of its user.
pub trait SignIns {
    /// Whom a request from this async context would be made as. `None` while signed out.
    fn account<'a>(&'a self, url: &'a JsString) -> Boxed<'a, Result<Option<SignedInAs>>>;

    /// The listener gets the URL of a server that somebody has signed in to or out of, and that sign-in's id.
    fn on_change(&self, listener: Box<dyn Fn(JsString, Option<String>)>) -> Result<Listening>;
}
