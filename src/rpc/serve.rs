//! Answering a server's requests, which only the revisions with sessions have.

use super::call::{Call, CallState};
use super::link::{Link, Served};
use crate::error::Kind;
use crate::js::{self, Error, Payload, Result, error, object, on_drop};
use crate::protocol::code;
use crate::protocol::view::{
    ElicitResultView, ElicitationView, RELATED_TASK, ResultView, ServerRequestView, TaskView,
};
use std::rc::Rc;

/// Requests past the limit are refused, and past this many more are not even answered.
const MOST_REFUSALS: f64 = 1024.0;

/// A request of the server's.
struct Question {
    link: Rc<Link>,
    id: Payload,
    method: Payload,
    callers: Callers,
}

/// The calls that may be waiting for the answer.
enum Callers {
    None,
    One(Rc<Call>),
    /// Any whose request has an id below this. There may be thousands, so they are not listed.
    Before {
        id: u32,
        oldest: Rc<Call>,
    },
}

pub fn begin(
    link: &Rc<Link>,
    id: Payload,
    method: Payload,
    params: Result<Payload>,
    cause: Option<u32>,
) {
    let calls = &link.calls;
    if link.is_stateless() {
        let warning = error!(
            Protocol,
            "The server sent a request, which its revision forbids. It was ignored."
        );
        return calls.context.warn(warning);
    }
    let room = calls.context.options.limits.server_requests - link.serving.len() as f64;
    if room < -MOST_REFUSALS || calls.context.is_closed() {
        return;
    }
    let is_ping = method.is("ping");
    let params = if room > 0.0 || is_ping {
        params
    } else {
        Err(calls.responder.too_many_requests())
    };
    let callers = match &params {
        Ok(params) if !is_ping => callers(link, cause, params),
        _ => Callers::None,
    };

    let call = calls.admit_own("", f64::INFINITY);
    // An id that kept its digits is compared as the number that a cancellation will name.
    let plain_id = id
        .stringify()
        .and_then(|text| Payload::parse(&text))
        .unwrap_or_default();
    let entry = link.serving.insert(Rc::new(Served {
        id: plain_id,
        call: call.clone(),
    }));
    let question = Question {
        link: link.clone(),
        id,
        method,
        callers,
    };
    let caller = question
        .caller()
        .filter(|caller| caller.is_running())
        .cloned();
    let job = Box::pin(async move { question.serve(&call, params, entry).await });
    match caller {
        Some(caller) => caller.spawn(job),
        None => calls.context.async_context.spawn(job),
    }
}

/// A request belongs to the call whose HTTP reply it came in, or whose task it names. Otherwise it may be any call's.
fn callers(link: &Link, cause: Option<u32>, params: &Payload) -> Callers {
    let task_id = TaskView(&ServerRequestView(params).related_task()).id();
    let caller = if let Some(id) = cause {
        link.pending.get(id).map(|pending| pending.call.clone())
    } else if let Some(task_id) = task_id {
        link.calls.follower_of(&task_id)
    } else {
        let id = link.pending.next_id();
        match oldest_waiting(link, id, None) {
            Some(oldest) if oldest_waiting(link, id, Some(&oldest)).is_some() => {
                return Callers::Before { id, oldest };
            }
            only => only,
        }
    };
    caller.map_or(Callers::None, Callers::One)
}

/// Among the calls on whose account a server may ask, with a request whose id is below `before`.
fn oldest_waiting(link: &Link, before: u32, except: Option<&Rc<Call>>) -> Option<Rc<Call>> {
    let found = link.pending.find(&|pending| {
        pending.method.interactive && except.is_none_or(|call| !Rc::ptr_eq(call, &pending.call))
    });
    let pending = link.pending.get(found.filter(|id| *id < before)?)?;
    Some(pending.call.clone())
}

impl Question {
    /// The call that it belongs to, if only one can be meant.
    fn caller(&self) -> Option<&Rc<Call>> {
        match &self.callers {
            Callers::One(caller) => Some(caller),
            _ => None,
        }
    }

    /// Waits for the callers to end, oldest first, and gives the state of the last.
    async fn until_callers_end(&self) -> Option<CallState> {
        let (mut caller, before) = match &self.callers {
            Callers::None => return None,
            Callers::One(caller) => (caller.clone(), 0),
            Callers::Before { id, oldest } => (oldest.clone(), *id),
        };
        let running = &self.link.calls.running;
        let changes = &self.link.calls.context.changes;
        loop {
            changes.until(|| !running.has(caller.id)).await;
            match oldest_waiting(&self.link, before, Some(&caller))
                .filter(|next| running.has(next.id))
            {
                Some(next) => caller = next,
                None => return Some(caller.state()),
            }
        }
    }

    async fn serve(&self, call: &Rc<Call>, params: Result<Payload>, entry: u32) {
        let link = &self.link;
        let asked = params.clone().unwrap_or_default();
        let is_shared = matches!(self.callers, Callers::Before { .. });
        let pause = (
            self.caller().map(|caller| caller.deadline.paused()),
            is_shared.then(|| link.pauses.clone().pause()),
        );
        let asking = Box::pin(async { Ok(self.ask_app(call, params).await?) });
        let answer = link.calls.run(call, asking).await.map_err(Error::from);
        let has_left_for_link = ElicitationView(&asked).is_link()
            && answer
                .as_ref()
                .is_ok_and(|answer| ElicitResultView(answer).is_accepted());
        if !has_left_for_link {
            drop(pause);
        }
        if call.state() != CallState::Closed {
            self.send_answer(answer, ServerRequestView(&asked).related_task())
                .await;
        }
        link.serving.remove(entry);
        if has_left_for_link {
            // The server says nothing while the user is away, and that is no reason to time out.
            let context = &link.calls.context;
            let is_back = || link.calls.responder.link_offers.is_complete(&asked);
            let back = js::unless(self.until_callers_end(), context.changes.until(is_back));
            js::within(context.options.limits.url_wait_ms, back).await;
        }
    }

    async fn ask_app(&self, call: &Call, params: Result<Payload>) -> Result<Payload> {
        let params = params?;
        if self.method.is("ping") {
            return Ok(Payload::object());
        }
        let owner = self.caller().map_or(call, |caller| caller);
        let open = &owner.open_questions;
        // Requests that overlap make one round, as they would in a single `input_required` result.
        if open.get() == 0 && self.caller().is_some() {
            let counted = owner.count_round();
            counted.inspect_err(|error| owner.interrupt(CallState::Failed, error.clone()))?;
        }
        open.set(open.get() + 1);
        let _answered = on_drop(|| open.set(open.get() - 1));

        let calls = &self.link.calls;
        let abandoned = async {
            if !self
                .until_callers_end()
                .await
                .is_some_and(CallState::is_abandoned)
            {
                std::future::pending::<()>().await;
            }
            Err(error!(Closed, "The call was cancelled."))
        };
        let asker = owner.handler_context(self.link.server_info());
        let answer = calls.responder.answer(self.method.clone(), params, &asker);
        js::first(abandoned, answer).await
    }

    async fn send_answer(&self, answer: Result<Payload>, related_task: Payload) {
        let calls = &self.link.calls;
        let context = &calls.context;
        let fields = object! { "id" => self.id };
        match answer {
            Ok(result) => {
                // The answer to a request that belongs to a task must name the task too.
                if related_task.is_present() {
                    result.set(
                        "_meta",
                        &ResultView(&result)
                            .meta()
                            .merged(&object! { RELATED_TASK => related_task }),
                    );
                }
                fields.set("result", &result);
            }
            Err(error) => {
                let (code, message) = wire_error(error.kind(), error.code());
                fields.set("error", &object! { "code" => code, "message" => message });
                if !error.is(Kind::Denied) && !error.is(Kind::Closed) {
                    context.warn(error);
                }
            }
        }
        let mut call = Call::own(
            context,
            "An answer to the server",
            context.options.timeout_ms,
        );
        call.options.headers = self
            .caller()
            .and_then(|caller| caller.options.headers.clone());
        let call = calls.admit(call);
        let post = Box::pin(self.link.post(&call, &fields));
        if let Err(failure) = calls.run(&call, post).await
            && !context.is_closed()
        {
            context.warn(failure.error);
        }
    }
}

/// The server gets a fixed text: the app's own error may quote a key or what the user typed.
fn wire_error(kind: Kind, error_code: Option<i32>) -> (i32, &'static str) {
    match (kind, error_code) {
        (Kind::Denied, _) => (code::USER_REJECTED, "The user refused the request"),
        (Kind::Limit, _) => (code::INTERNAL, "The request passes a limit of the client"),
        (Kind::Unsupported, Some(code::METHOD_NOT_FOUND)) => {
            (code::METHOD_NOT_FOUND, "Method not found")
        }
        (_, Some(code::INVALID_PARAMS)) if kind != Kind::Rpc => (
            code::INVALID_PARAMS,
            "The request is invalid, or needs a capability that the client did not declare",
        ),
        _ => (code::INTERNAL, "The client could not answer"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_servers_error_is_not_passed_off_as_the_clients_verdict() {
        assert_eq!(
            wire_error(Kind::Protocol, Some(code::INVALID_PARAMS)).0,
            code::INVALID_PARAMS
        );
        assert_eq!(
            wire_error(Kind::Rpc, Some(code::INVALID_PARAMS)).0,
            code::INTERNAL
        );
        assert_eq!(
            wire_error(Kind::Rpc, Some(code::METHOD_NOT_FOUND)).0,
            code::INTERNAL
        );
    }
}
