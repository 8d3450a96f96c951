//! Seeing a task through: 2025-11-25's, or the tasks extension's.

use super::task_status::{PollStep, TaskStatus, poll_interval_ms, poll_step};
use crate::js::{self, Error, JsString, Payload, Result, error, object, on_drop};
use crate::protocol::view::{TaskView, ToolResultView};
use crate::protocol::{Method, Request, method, rpc_error};
use crate::rpc::resend::asks_after_task_again;
use crate::rpc::{Call, CallState};
use crate::session::send::{send, send_cleanup};
use crate::session::{Session, TaskStyle, rounds};
use crate::transport::Effect;
use std::cell::{Cell, RefCell};
use std::future::pending;
use std::rc::Rc;

struct Task<'a> {
    session: &'a Session,
    call: &'a Rc<Call>,
    id: JsString,
    /// What the server last said of it. A copy, since a server in the same thread may change its own.
    account: RefCell<Payload>,
    reports: Cell<u32>,
}

/// Only the app's abort cancels the task. After any other ending it is left to be resumed.
pub async fn follow(session: &Rc<Session>, call: &Rc<Call>, account: Payload) -> Result<Payload> {
    let Some(id) = TaskView(&account).id() else {
        return Err(error!(Protocol, "The server made a task without a taskId."));
    };
    let task = Task {
        session,
        call,
        id,
        account: RefCell::default(),
        reports: Cell::new(0),
    };
    let _following = session.calls.follow_task(call, &task.id);
    let _cancel = on_drop(|| {
        if call.state() == CallState::Aborted && !task.status().is_over() {
            send_cleanup(session, call, task.request(&method::CANCEL_TASK));
        }
    });
    if let Some(on_task) = call.options.on_task.as_ref().filter(|_| call.is_running()) {
        on_task(&task.summary(TaskView(&account)));
    }
    task.update(&account);
    if !call.is_running() {
        return Ok(Payload::default());
    } else if matches!(session.task_style(), TaskStyle::ServerDecides { .. }) {
        return task.poll_for_result().await;
    }
    let _stream = call
        .options
        .on_progress
        .as_ref()
        .map(|_| session.watches.main.follow_task());
    task.collect_result().await
}

impl Task<'_> {
    /// The extension: each poll carries the requests for input, and at last the result.
    async fn poll_for_result(&self) -> Result<Payload> {
        // A request stays listed for a while after it has been answered.
        let mut answered = Payload::object();
        let mut is_from_poll = false;
        loop {
            let account = self.account();
            let (result, error) = (TaskView(&account).result(), TaskView(&account).error());
            match poll_step(
                self.status(),
                result.is_record(),
                error.is_present(),
                is_from_poll,
            ) {
                PollStep::GiveResult => return Ok(result),
                PollStep::GiveError => return Err(rpc_error(&error)),
                PollStep::GiveUp => return Err(self.ended_without_result()),
                PollStep::Poll => {}
            }
            let requests = &TaskView(&account).input_requests();
            let fresh: Payload = requests
                .keys()
                .filter(|key| !answered.get_key(key).is_present())
                .collect();
            if fresh.count() > 0 {
                let asking = rounds::answer_all(self.session, self.call, requests, &fresh);
                if let Some(answers) = js::unless(self.until_over(), asking).await.transpose()? {
                    let update = self.request(&method::UPDATE_TASK);
                    update.params.set("inputResponses", &answers);
                    self.send_through_outage(update).await?;
                    answered = answered.merged(&answers);
                }
            }
            self.poll().await?;
            is_from_poll = true;
        }
    }

    /// 2025-11-25: `tasks/result` waits for the end, and the server asks for input on its reply.
    async fn collect_result(&self) -> Result<Payload> {
        while self.status() == TaskStatus::Working {
            self.poll().await?;
        }
        let cancellation = async {
            self.until_over().await;
            match self.status() {
                TaskStatus::Cancelled => Err(self.ended_without_result()),
                _ => pending().await,
            }
        };
        let collection = self.send_through_outage(self.request(&method::TASK_RESULT));
        let result = match js::first(cancellation, collection).await {
            // Some servers keep the reason only in the task's status.
            Err(error) if error.code().is_some() => {
                if let Ok(account) =
                    send(self.session, self.call, &self.request(&method::GET_TASK)).await
                {
                    self.update(&account);
                }
                return Err(error.noting(self.ended_without_result().message()));
            }
            result => result?,
        };
        if !self.status().is_over() {
            let status = if ToolResultView(&result).is_error() {
                "failed"
            } else {
                "completed"
            };
            self.update(&object! { "status" => status });
        }
        Ok(result)
    }

    /// Polls beside other work, which a failure to poll is left to meet for itself.
    async fn until_over(&self) {
        while !self.status().is_over() {
            if self.poll().await.is_err() {
                return pending().await;
            }
        }
    }

    async fn poll(&self) -> Result<()> {
        if !self.status().is_over() {
            self.wait_to_poll().await;
        }
        let account = self
            .send_through_outage(self.request(&method::GET_TASK))
            .await?;
        self.update(&account);
        Ok(())
    }

    /// The task goes on through an outage, so it is asked after for as long as the call's timeout.
    async fn send_through_outage(&self, request: Request) -> Result<Payload> {
        let is_poll = request.method.is(&method::GET_TASK);
        let mut down_since = None;
        loop {
            let failure = match send(self.session, self.call, &request).await {
                Err(failure) if asks_after_task_again(failure.symptoms(), is_poll) => failure,
                outcome => return Ok(outcome?),
            };
            let now = js::now();
            if now - *down_since.get_or_insert(now) >= self.call.deadline.silence_ms {
                return Err(failure.error);
            }
            self.wait_to_poll().await;
        }
    }

    async fn wait_to_poll(&self) {
        let account = self.account();
        let task = TaskView(&account);
        let asked_ms = task.poll_interval_ms().or(task.poll_interval());
        self.call.deadline.sleep(poll_interval_ms(asked_ms)).await;
    }

    fn update(&self, account: &Payload) {
        let earlier = self.account.replace(account.shallow_copy());
        let (earlier, latest) = (TaskView(&earlier), TaskView(account));
        if self.status().is_over() {
            self.call.task.take();
        }
        if matches!(self.status(), TaskStatus::Failed | TaskStatus::Cancelled) {
            self.call.effects.settled.set(Effect::Reported);
        }
        let is_same = js::same(&latest.status(), &earlier.status())
            && js::same(&latest.status_message(), &earlier.status_message());
        if !is_same {
            // Where the server sends progress of its own, the numbers stay the server's.
            let count = self.reports.replace(self.reports.get() + 1);
            let numbers = self.call.last_progress.borrow().clone();
            let numbers = numbers.unwrap_or_else(|| object! { "progress" => count });
            let news = object! {
                "message" => latest.status_message().or(latest.status()),
                "task" => self.summary(latest),
            };
            self.call.report_progress(&numbers.merged(&news));
        }
    }

    /// What the app is told.
    fn summary(&self, task: TaskView) -> Payload {
        object! {
            "taskId" => self.id,
            "status" => task.status(),
            "statusMessage" => task.status_message().text(),
        }
    }

    fn account(&self) -> Payload {
        self.account.borrow().clone()
    }

    fn status(&self) -> TaskStatus {
        let name = TaskView(&self.account()).status();
        let known = TaskStatus::NAMED.iter().find(|(known, _)| name.is(known));
        known.map(|(_, status)| *status).unwrap_or_default()
    }

    fn request(&self, method: &'static Method) -> Request {
        Request::new(method, object! { "taskId" => self.id })
    }

    fn ended_without_result(&self) -> Error {
        let account = self.account();
        let task = TaskView(&account);
        let detail = js::excerpt(&task.status_message().or("No reason was given."));
        let template = "The task {} has no result; its status is {}. {}";
        error!(Rpc, template, self.id, task.status(), detail)
    }
}
