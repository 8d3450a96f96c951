//! The options of one call.

use crate::js::http::Headers;
use crate::js::{Boxed, JsValue, Payload, Result};
use std::rc::Rc;
use web_sys::AbortSignal;

pub type Observer = Box<dyn Fn(&Payload)>;

#[derive(Default)]
pub struct CallOptions {
    /// Replaces the client's timeout.
    pub timeout_ms: Option<f64>,
    pub signal: Option<AbortSignal>,
    /// Sent over the client's, with every HTTP request of this call.
    pub headers: Option<Headers>,
    /// Any value of the app's, which its handlers get back.
    pub tag: JsValue,
    pub on_progress: Option<Observer>,
    pub on_task: Option<Observer>,
    /// Awaited before a tool call goes out, if the tools may have changed since the call began.
    pub before_resend: Option<Rc<dyn Fn() -> Boxed<'static, Result<()>>>>,
}
