//! Following a request through the rounds in which the server asks for input.

use super::send::send;
use super::state::Session;
use super::url_visits::Visits;
use crate::js::{self, Boxed, JsString, Payload, Result, error, object};
use crate::protocol::view::{ElicitResultView, ElicitationView, MessageView, ResultView};
use crate::protocol::{Request, code, method};
use crate::rpc::Call;
use crate::transport::Outcome;
use crate::wire::backoff_ms;
use std::rc::Rc;

/// How often the server is asked whether a user is back from a link.
const FIRST_VISIT_POLL_MS: f64 = 100.0;
const LONGEST_VISIT_POLL_MS: f64 = 2000.0;

/// Gives the request's complete result, or the task that it became.
pub async fn request(session: &Session, call: &Rc<Call>, mut request: Request) -> Result<Payload> {
    let mut visits = Visits::default();
    let mut accepted = AcceptedLinks::default();
    loop {
        let answer = Box::pin(send(session, call, &request));
        let result = match accepted.wait_for(session, call, answer).await {
            Ok(result) => result,
            Err(failure)
                if failure.error.has_code(code::URL_ELICITATION_REQUIRED) && call.is_running() =>
            {
                js::out_of_line(visits.after_refusal(session, call, failure.error)).await?;
                continue;
            }
            Err(failure) => return Err(failure.error),
        };
        if !session.is_stateless() {
            return Ok(result);
        }
        let kind = ResultView(&result).result_type();
        if kind.is("complete") || !kind.is_present() {
            return Ok(result);
        } else if kind.is("input_required") && call.is_running() {
            let params = next_params(session, call, &request.params, &result, &mut accepted);
            request.params = js::out_of_line(params).await?;
        } else if request.method.is(&method::UNKNOWN)
            || kind.is("task") && request.method.is(&method::CALL_TOOL)
        {
            return Ok(result);
        } else {
            let template = "The server answered {} with the unknown resultType {}.";
            return Err(error!(Protocol, template, request.name, js::excerpt(&kind)));
        }
    }
}

/// Links that the user has gone to. The server goes on asking, for nothing or for the same links, until they are done.
#[derive(Default)]
struct AcceptedLinks {
    /// By URL.
    answers: Option<Payload>,
    polls: u32,
    waited_ms: f64,
}

impl AcceptedLinks {
    /// A server may hold its answer until the user is back, which is no reason to time out.
    async fn wait_for(
        &mut self,
        session: &Session,
        call: &Call,
        answer: Boxed<'_, Outcome>,
    ) -> Outcome {
        if self.answers.is_none() {
            return answer.await;
        }
        let left_ms = session.context.options.limits.url_wait_ms - self.waited_ms;
        let since = js::now();
        let pause = async {
            call.deadline.sleep(left_ms).await;
            std::future::pending().await
        };
        let outcome = js::first(answer, pause).await;
        self.waited_ms += js::now() - since;
        outcome
    }

    /// The answers to a round that asks for nothing new.
    fn repeated_answers(&self, requests: &Payload, patience_ms: f64) -> Option<Payload> {
        let links = self
            .answers
            .as_ref()
            .filter(|_| self.waited_ms < patience_ms)?;
        let answers = Payload::object();
        for key in requests.keys() {
            let answer = links.get_key(link_of(&requests.get_key(&key))?.as_ref());
            answers.set_key(&key, answer.present()?.as_ref());
        }
        Some(answers)
    }

    fn next_wait_ms(&mut self) -> f64 {
        let wait_ms = backoff_ms(FIRST_VISIT_POLL_MS, self.polls, 0.0).min(LONGEST_VISIT_POLL_MS);
        self.polls += 1;
        self.waited_ms += wait_ms;
        wait_ms
    }

    fn after(requests: &Payload, answers: &Payload) -> Self {
        let mut accepted = Self::default();
        for key in requests
            .keys()
            .filter(|key| ElicitResultView(&answers.get_key(key)).is_accepted())
        {
            if let Some(url) = link_of(&requests.get_key(&key)) {
                accepted
                    .answers
                    .get_or_insert_with(Payload::object)
                    .set_key(&url, &answers.get_key(&key));
            }
        }
        accepted
    }
}

fn link_of(request: &Payload) -> Option<JsString> {
    let params = MessageView(request).params();
    let elicitation = ElicitationView(&params);
    elicitation.url().filter(|_| elicitation.is_link())
}

async fn next_params(
    session: &Session,
    call: &Call,
    params: &Payload,
    result: &Payload,
    accepted: &mut AcceptedLinks,
) -> Result<Payload> {
    let requests = ResultView(result).input_requests();
    let state = ResultView(result).request_state().present();
    let keys = requests.key_list();
    let answers = if let Some(answers) =
        accepted.repeated_answers(&requests, session.context.options.limits.url_wait_ms)
    {
        call.deadline.sleep(accepted.next_wait_ms()).await;
        answers
    } else if keys.count() > 0 {
        let answers = answer_all(session, call, &requests, &keys).await?;
        *accepted = AcceptedLinks::after(&requests, &answers);
        answers
    } else if state.is_some() {
        // The server wants nothing but time.
        call.count_round()?;
        call.deadline
            .sleep(backoff_ms(10.0, call.rounds() / 16, 0.0))
            .await;
        Payload::default()
    } else {
        return Err(error!(
            Protocol,
            "The server said that it needs input, but not what."
        ));
    };
    let input = object! { "inputResponses" => (keys.count() > 0).then_some(answers), "requestState" => state };
    Ok(params
        .without("inputResponses")
        .without("requestState")
        .merged(&input))
}

/// One round: puts the requests under these keys to the app together, and gives the answers by key.
pub async fn answer_all(
    session: &Session,
    call: &Call,
    requests: &Payload,
    keys: &Payload,
) -> Result<Payload> {
    let responder = &session.calls.responder;
    call.count_round()?;
    if f64::from(keys.count()) > session.context.options.limits.server_requests {
        return Err(responder.too_many_requests());
    }
    let _paused = call.deadline.paused();
    let asker = session.handler_context(call);
    let answers = &Payload::object();
    let mut asking: Vec<Boxed<Result<()>>> = Vec::new();
    for key in keys.items() {
        let request = requests.get_key(&key);
        let params = MessageView(&request)
            .params()
            .record()
            .unwrap_or_else(Payload::object);
        let answer = responder.answer(MessageView(&request).method(), params, &asker);
        asking.push(Box::pin(async move {
            answer.await.map(|answer| answers.set_key(&key, &answer))
        }));
    }
    js::all(asking).await?;
    Ok(answers.clone())
}
