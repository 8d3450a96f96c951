//! Seeing a task through: 2025-11-25's, or the tasks extension's.

use super::task_account::TaskAccount;
use super::task_status::{PollStep, TaskStatus, poll_interval_ms, poll_step};
use crate::js::{self, Boxed, Error, JsString, Payload, Result, error, object, on_drop};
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
    /// The server's latest.
    account: RefCell<Rc<TaskAccount>>,
    reports: Cell<u32>,
}

/// Only the app's abort cancels the task. After any other ending it is left to be resumed.
pub fn follow<'a>(
    session: &'a Rc<Session>,
    call: &'a Rc<Call>,
    account: Payload,
) -> Boxed<'a, Result<Payload>> {
    Box::pin(async move {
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
                send_cleanup(session, call, &task.request(&method::CANCEL_TASK));
            }
        });
        let account = TaskAccount::read(&account);
        if let Some(on_task) = call.options.on_task.as_ref().filter(|_| call.is_running()) {
            on_task(&account.summary(&task.id));
        }
        task.update(account);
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
    })
}

impl Task<'_> {
    /// The extension: each poll carries the requests for input, and at last the result.
    async fn poll_for_result(&self) -> Result<Payload> {
        // A request stays listed for a while after it has been answered.
        let mut answered = Payload::object();
        let mut is_from_poll = false;
        loop {
            let account = self.account();
            match poll_step(
                account.status,
                account.result.is_record(),
                account.error.is_present(),
                is_from_poll,
            ) {
                PollStep::GiveResult => return Ok(account.result.clone()),
                PollStep::GiveError => return Err(rpc_error(&account.error)),
                PollStep::GiveUp => return Err(self.ended_without_result()),
                PollStep::Poll => {}
            }
            let requests = &account.input_requests;
            let fresh: Payload = requests
                .keys()
                .filter(|key| !answered.get_key(key).is_present())
                .collect();
            if fresh.count() > 0 {
                let asking = rounds::answer_all(self.session, self.call, requests, &fresh);
                if let Some(answers) = js::first(asking, self.until_over()).await?.present() {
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
        let cancellation = Box::pin(async {
            self.until_over().await?;
            match self.status() {
                TaskStatus::Cancelled => Err(self.ended_without_result()),
                _ => pending().await,
            }
        });
        let result = match js::first(
            cancellation,
            self.send_through_outage(self.request(&method::TASK_RESULT)),
        )
        .await
        {
            // Some servers keep the reason only in the task's status.
            Err(error) if error.code().is_some() => {
                if let Ok(account) =
                    send(self.session, self.call, &self.request(&method::GET_TASK)).await
                {
                    self.update(TaskAccount::read(&account));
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
            self.update(TaskAccount::read(&object! { "status" => status }));
        }
        Ok(result)
    }

    /// Polls beside other work, which a failure to poll is left to meet for itself.
    fn until_over(&self) -> Boxed<'_, Result<Payload>> {
        Box::pin(async {
            while !self.status().is_over() {
                if self.poll().await.is_err() {
                    return pending().await;
                }
            }
            Ok(Payload::default())
        })
    }

    fn poll(&self) -> Boxed<'_, Result<()>> {
        Box::pin(async {
            if !self.status().is_over() {
                self.wait_to_poll().await;
            }
            let account = self
                .send_through_outage(self.request(&method::GET_TASK))
                .await?;
            self.update(TaskAccount::read(&account));
            Ok(())
        })
    }

    /// The task goes on through an outage, so it is asked after for as long as the call's timeout.
    fn send_through_outage(&self, request: Request) -> Boxed<'_, Result<Payload>> {
        Box::pin(async move {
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
        })
    }

    fn wait_to_poll(&self) -> Boxed<'_, ()> {
        let interval_ms = poll_interval_ms(self.account().poll_interval_ms);
        self.call.deadline.sleep(interval_ms)
    }

    fn update(&self, account: TaskAccount) {
        let earlier = self.account.replace(Rc::new(account));
        let account = self.account();
        if account.status.is_over() {
            self.call.task.take();
        }
        if matches!(account.status, TaskStatus::Failed | TaskStatus::Cancelled) {
            self.call.effects.settled.set(Effect::Reported);
        }
        if !account.says_the_same_as(&earlier) {
            // Where the server sends progress of its own, the numbers stay the server's.
            let count = self.reports.replace(self.reports.get() + 1);
            let numbers = self.call.last_progress.borrow().clone();
            let numbers = numbers.unwrap_or_else(|| object! { "progress" => count });
            let news = object! {
                "message" => account.message.clone().or(&account.status_name),
                "task" => account.summary(&self.id),
            };
            self.call.report_progress(&numbers.merged(&news));
        }
    }

    fn account(&self) -> Rc<TaskAccount> {
        self.account.borrow().clone()
    }

    fn status(&self) -> TaskStatus {
        self.account().status
    }

    fn request(&self, method: &'static Method) -> Request {
        Request::new(method, object! { "taskId" => self.id })
    }

    fn ended_without_result(&self) -> Error {
        let account = self.account();
        let detail = js::excerpt(&account.message.clone().or("No reason was given."));
        let template = "The task {} has no result; its status is {}. {}";
        error!(Rpc, template, self.id, account.status_name, detail)
    }
}
