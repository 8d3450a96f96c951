//! The verbs that an app calls.

mod cache;
mod lists;
mod param_headers;
mod tasks;
mod tool_index;
mod tools;

use crate::app::{check_field, copy_argument};
use crate::error;
use crate::js::{Boxed, JsValue, Json, Result};
use crate::protocol::{Method, Request, method};
use crate::rpc::Call;
use crate::session::Session;
use std::rc::Rc;

/// What is done with a request, beyond sending it.
#[derive(Clone, Copy)]
pub enum Handling {
    /// Whatever the client's method of that name does.
    Full,
    /// Nothing: no cache, pages, tasks or checks of the result.
    Raw,
}

pub struct Client {
    pub session: Rc<Session>,
    cache: cache::Cache,
    tools: tool_index::ToolIndex,
}

impl Client {
    pub async fn connect(server: JsValue, options: JsValue) -> Result<Rc<Self>> {
        let session = Session::connect(server, options).await?;
        Ok(Rc::new(Self {
            session,
            cache: cache::Cache::default(),
            tools: tool_index::ToolIndex::default(),
        }))
    }

    /// Arguments are checked and copied before this returns.
    pub fn call(
        self: &Rc<Self>,
        name: JsValue,
        params: &JsValue,
        options: &JsValue,
        handling: Handling,
    ) -> Result<Boxed<'static, Result>> {
        let request = read_request(name, params)?;
        let (client, call) = (
            self.clone(),
            self.session.calls.begin(&request.name, options)?,
        );
        Ok(call.clone().run(Box::pin(async move {
            client.perform(&call, request, handling).await
        })))
    }

    pub fn set_roots(&self, roots: &JsValue) -> Result<Boxed<'static, Result>> {
        let session = self.session.clone();
        session.app.set_roots(roots)?;
        let call = session.calls.begin_own(
            crate::js::untyped::literal("setRoots()"),
            session.app.timeout_ms,
        );
        Ok(call
            .clone()
            .run(Box::pin(async move { session.announce_roots(&call).await })))
    }

    fn perform<'a>(
        &'a self,
        call: &'a Rc<Call>,
        request: Request,
        handling: Handling,
    ) -> Boxed<'a, Result> {
        let (session, method) = (&self.session, request.method);
        match handling {
            Handling::Full if method.is(&method::CALL_TOOL) => {
                Box::pin(self.call_tool(call, request))
            }
            Handling::Raw if method.is(&method::CALL_TOOL) => self.send_tool_call(call, request),
            Handling::Full if method.list.is_some() => self.list(call, request),
            Handling::Full if method.topic.is_some() => self.cached(call, request),
            Handling::Full if method.is(&method::GET_TASK) => {
                Box::pin(self.resume_task(call, request.params))
            }
            Handling::Full if method.is(&method::PING) => Box::pin(session.ping(call)),
            Handling::Full if method.is(&method::SET_LOG_LEVEL) => {
                Box::pin(session.set_log_level(call, request))
            }
            Handling::Full if method.is(&method::SUBSCRIBE) => {
                Box::pin(session.subscribe(call, request))
            }
            Handling::Full if method.is(&method::UNSUBSCRIBE) => {
                Box::pin(session.unsubscribe(call, request))
            }
            _ => session.request(call, request),
        }
    }
}

fn read_request(name: JsValue, params: &JsValue) -> Result<Request> {
    let (method, params) = (Method::named(&name), copy_argument(params, "params")?);
    if method.is(&method::UNKNOWN) && !name.matches(r"^[!-~]+$") {
        return Err(error!(
            Usage,
            "request() needs { method, params }, whose method is a name such as \"tasks/list\"."
        ));
    }
    for field in ["_meta", "arguments"] {
        let value = params.get(field);
        if value.is_null() {
            params.remove(field);
        } else if !value.is_undefined()
            && !value.is_record()
            && (field == "_meta" || !method.is(&method::UNKNOWN))
        {
            return Err(error!(Usage, "{} must be of type object.", field));
        }
    }
    if method.list.is_some() {
        check_field(&params, "cursor", "string")?;
    }
    if let Some(subject) = method
        .subject
        .filter(|subject| !params.get(subject).is_string())
    {
        return Err(error!(
            Usage,
            "{} needs params with a string {}.", name, subject
        ));
    } else if method.is(&method::COMPLETE)
        && !(params.get("ref").is_record() && params.get("argument").is_record())
    {
        return Err(error!(
            Usage,
            "{} needs params with a ref and an argument.", name
        ));
    }
    Ok(Request {
        method,
        name,
        params,
        headers: JsValue::UNDEFINED,
    })
}
