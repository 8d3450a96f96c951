//! Answering a server's requests, which only the revisions with sessions have.

use super::{Call, Link, State};
use crate::error::Kind;
use crate::js::{self, Error, JsValue, Json, Result, on_drop};
use crate::protocol::code;
use crate::{error, object};
use std::rc::Rc;

/// Requests past the limit are refused, and past this many more are not even answered.
const MOST_REFUSALS: f64 = 1024.0;

const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";

impl Link {
    pub(super) fn serve(
        self: &Rc<Self>,
        id: JsValue,
        method: JsValue,
        params: Result,
        cause: Option<u32>,
    ) {
        let app = &self.calls.app;
        if self.is_stateless() {
            return app.warn(error!(
                Protocol,
                "The server sent a request, which its revision forbids. It was ignored."
            ));
        }
        let room = app.limits.server_requests - self.serving.len() as f64;
        let params = if room > 0.0 || method.is("ping") {
            params
        } else {
            Err(app.too_many_requests())
        };
        if room < -MOST_REFUSALS || app.is_closed() {
            return;
        }
        let callers = if params.is_ok() && !method.is("ping") {
            self.callers(cause)
        } else {
            Vec::new()
        };
        let task = params
            .as_ref()
            .map(|params| params.get("_meta").get(RELATED_TASK))
            .unwrap_or_default();
        let (link, call) = (self.clone(), self.calls.begin_own(&method, f64::INFINITY));
        let entry = self.serving.insert((id.clone(), call.clone()));
        js::spawn(Box::pin(async move {
            let answer = call
                .clone()
                .run(Box::pin(link.respond(method, params, &callers)))
                .await;
            if call.state() != State::Closed {
                link.reply(&id, answer.inspect(|result| relate(result, &task)))
                    .await;
            }
            link.serving.remove(entry);
        }));
    }

    /// The calls that may be waiting for this request's answer. Only HTTP replies say which one it is.
    fn callers(&self, cause: Option<u32>) -> Vec<Rc<Call>> {
        let mut callers = Vec::new();
        match cause.and_then(|id| self.pending.get(id)) {
            Some(pending) => callers.push(pending.call.clone()),
            None => {
                for pending in self
                    .pending
                    .values()
                    .filter(|pending| pending.method.interactive)
                {
                    callers.push(pending.call.clone());
                }
            }
        }
        callers
    }

    async fn respond(&self, method: JsValue, params: Result, callers: &[Rc<Call>]) -> Result {
        let params = params?;
        if method.is("ping") {
            return Ok(object! {});
        }
        // Requests that overlap make one round, as they would in a single `input_required` result.
        if let [caller] = callers
            && !caller.deadline.is_paused()
        {
            caller
                .count_round()
                .inspect_err(|error| caller.interrupt(State::Abandoned, error.clone()))?;
        }
        callers.iter().for_each(|caller| caller.deadline.pause());
        let _resume = on_drop(|| callers.iter().for_each(|caller| caller.deadline.resume()));

        let (app, server) = (&self.calls.app, self.server.get("serverInfo"));
        let is_moot = || {
            !callers.is_empty()
                && callers
                    .iter()
                    .all(|caller| caller.state() == State::Abandoned)
        };
        let moot = Box::pin(async {
            app.changes.until(is_moot).await;
            Err(error!(Closed, "The call was cancelled."))
        });
        js::first(moot, app.answer(method, params, &server)).await
    }

    async fn reply(&self, id: &JsValue, answer: Result) {
        let app = &self.calls.app;
        let fields = match answer {
            Ok(result) => object! { "id" => id, "result" => result },
            Err(error) => {
                let fields = object! { "id" => id, "error" => wire_error(&error) };
                if !error.is(Kind::Denied) && !error.is(Kind::Closed) {
                    app.warn(error);
                }
                fields
            }
        };
        let call = self.calls.begin_own(
            crate::js::untyped::literal("An answer to the server"),
            app.timeout_ms,
        );
        let posted = call.clone().run(Box::pin(async {
            Ok(self.post(&call, fields).await.map(|()| JsValue::NULL)?)
        }));
        if let Err(error) = posted.await
            && !app.is_closed()
        {
            app.warn(error);
        }
    }
}

/// The answer to a request that belongs to a task must name the task too.
fn relate(result: &JsValue, task: &JsValue) {
    if task.is_present() {
        result.set(
            "_meta",
            &result
                .get("_meta")
                .merged(&object! { RELATED_TASK => task }),
        );
    }
}

/// The server gets a fixed text: the app's own error may quote a key or what the user typed.
fn wire_error(error: &Error) -> JsValue {
    let (code, message) = if error.is(Kind::Denied) {
        (code::USER_REJECTED, "The user refused the request")
    } else if error.is(Kind::Limit) {
        (code::INTERNAL, "The request passes a limit of the client")
    } else if error.is(Kind::Unsupported) && error.has_code(code::METHOD_NOT_FOUND) {
        (code::METHOD_NOT_FOUND, "Method not found")
    } else if !error.is(Kind::Rpc) && error.has_code(code::INVALID_PARAMS) {
        (
            code::INVALID_PARAMS,
            "The request is invalid, or needs a capability that the client did not declare",
        )
    } else {
        (code::INTERNAL, "The client could not answer")
    };
    object! { "code" => code, "message" => message }
}
