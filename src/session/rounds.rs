//! Following a request through the rounds in which the server asks for input.

use super::Session;
use super::url_required::Visits;
use crate::js::{self, Boxed, JsValue, Json, Result, untyped::value::Items};
use crate::protocol::{Request, code, method};
use crate::rpc::Call;
use crate::wire::backoff_ms;
use crate::{error, object};
use std::rc::Rc;

impl Session {
    /// Gives the request's complete result, or the task that it became.
    pub fn request<'a>(&'a self, call: &'a Rc<Call>, mut request: Request) -> Boxed<'a, Result> {
        Box::pin(async move {
            let mut visits = Visits::default();
            loop {
                let result = match self.send(call, &request).await {
                    Ok(result) => result,
                    Err(failure) if failure.error.has_code(code::URL_ELICITATION_REQUIRED) => {
                        self.visit_urls(call, failure.error, &mut visits).await?;
                        continue;
                    }
                    Err(failure) => return Err(failure.error),
                };
                let kind = result.get("resultType");
                if !kind.is_present() || kind.is("complete") || !self.is_stateless() {
                    return Ok(result);
                } else if kind.is("input_required") {
                    request.params = self.next_params(call, &request.params, &result).await?;
                } else if request.method.is(&method::UNKNOWN)
                    || kind.is("task") && request.method.is(&method::CALL_TOOL)
                {
                    return Ok(result);
                } else {
                    return Err(error!(
                        Protocol,
                        "The server answered {} with the unknown resultType {}.",
                        request.name,
                        js::excerpt(&kind)
                    ));
                }
            }
        })
    }

    fn next_params<'a>(
        &'a self,
        call: &'a Call,
        params: &'a JsValue,
        result: &'a JsValue,
    ) -> Boxed<'a, Result> {
        Box::pin(async move {
            let (requests, state) = (result.get("inputRequests"), result.get("requestState"));
            let params = params.without("inputResponses").without("requestState");
            if requests.keys().next().is_some() {
                params.set(
                    "inputResponses",
                    &self.answer_all(call, &requests, requests.keys()).await?,
                );
            } else if state.is_present() {
                // The server wants nothing but time.
                call.count_round()?;
                let _paused = call.deadline.paused();
                js::sleep(backoff_ms(10.0, call.rounds() / 16, 0.0)).await;
            } else {
                return Err(error!(
                    Protocol,
                    "The server said that it needs input, but not what."
                ));
            }
            if state.is_present() {
                params.set("requestState", &state);
            }
            Ok(params)
        })
    }

    /// One round: puts the requests under these keys to the app together, and gives the answers by key.
    pub fn answer_all<'a>(
        &'a self,
        call: &'a Call,
        requests: &'a JsValue,
        keys: Items,
    ) -> Boxed<'a, Result> {
        Box::pin(async move {
            call.count_round()?;
            let _paused = call.deadline.paused();
            let (server, responses) = (&self.server().get("serverInfo"), &object! {});
            let mut answers: Vec<Boxed<Result<()>>> = Vec::new();
            for key in keys {
                if answers.len() as f64 >= self.app.limits.server_requests {
                    return Err(self.app.too_many_requests());
                }
                let request = requests.get_key(&key);
                let answer = self.app.answer(
                    request.get("method"),
                    request.get("params").or(&object! {}),
                    server,
                );
                answers.push(Box::pin(async move {
                    answer.await.map(|answer| responses.set_key(&key, &answer))
                }));
            }
            js::all(answers).await?;
            Ok(responses.clone())
        })
    }
}
