//! The app's functions that a client calls.

use crate::auth_provider::AuthProvider;
use crate::js::http::{Fetch, Headers};
use crate::js::{Boxed, JsString, JsValue, Payload, Result};
use std::rc::Rc;

/// Answers a server's request, given its params. Dropping the future says that the answer is no longer wanted.
pub type Handler = Box<dyn Fn(Payload, &HandlerContext) -> Boxed<'static, Result<Payload>>>;

#[derive(Clone)]
pub struct HandlerContext {
    /// Who asks, by the server's own account.
    pub server: Payload,
    /// The `tag` of the call that the request belongs to, where that is known.
    pub call_tag: JsValue,
}

pub enum HeaderSource {
    Fixed(Headers),
    /// Asked for every request.
    Changing(Box<dyn Fn() -> Boxed<'static, Result<Headers>>>),
}

#[derive(Default)]
pub struct Hooks {
    pub fetch: Fetch,
    pub headers: Option<HeaderSource>,
    pub auth: Option<Rc<dyn AuthProvider>>,
    pub on_sampling: Option<Handler>,
    pub on_elicit_form: Option<Handler>,
    pub on_elicit_url: Option<Handler>,
    /// For the requests of extensions, by method.
    pub handlers: Vec<(JsString, Handler)>,
}

impl Hooks {
    pub fn has_credentials(&self) -> bool {
        self.headers.is_some() || self.auth.is_some()
    }

    pub fn can_elicit(&self) -> bool {
        self.on_elicit_form.is_some() || self.on_elicit_url.is_some()
    }
}
