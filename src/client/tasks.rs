//! Seeing a task through: 2025-11-25's, or the tasks extension's.

use super::task_status::{PollStep, TaskStatus, poll_interval_ms, poll_step};
use crate::js::{self, Boxed, Error, JsString, Payload, Result, error, object, on_drop};
use crate::protocol::{Method, Request, method, rpc_error};
use crate::rpc::{Call, CallState};
use crate::session::rules::resend::asks_after_task_again;
use crate::session::send::{send, send_farewell};
use crate::session::{Session, TaskStyle, rounds};
use std::cell::{Cell, RefCell};
use std::future::pending;
use std::rc::Rc;

struct Task<'a> {
    session: &'a Session,
    call: &'a Rc<Call>,
    id: JsString,
    status: Cell<TaskStatus>,
    /// The server's latest account of it.
    account: RefCell<Payload>,
    reports: Cell<u32>,
}

/// Only the app's abort cancels the task. After any other ending it is left to be resumed.
pub fn follow<'a>(
    session: &'a Rc<Session>,
    call: &'a Rc<Call>,
    account: Payload,
) -> Boxed<'a, Result<Payload>> {
    Box::pin(async move {
        let Some(id) = account.get("taskId").text() else {
            return Err(error!(Protocol, "The server made a task without a taskId."));
        };
        call.open_task.replace(Some(id.clone()));
        let task = Task {
            session,
            call,
            id,
            status: Cell::default(),
            account: RefCell::default(),
            reports: Cell::new(0),
        };
        let _cancel = on_drop(|| {
            if call.state() == CallState::Aborted && !task.status.get().is_over() {
                send_farewell(session, call, &task.request(&method::CANCEL_TASK));
            }
        });
        if let Some(on_task) = call.options.on_task.as_ref().filter(|_| call.is_running()) {
            on_task(&summary(&account));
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
            let result = self.field("result");
            let error = self.field("error");
            match poll_step(
                self.status.get(),
                result.is_record(),
                error.is_present(),
                is_from_poll,
            ) {
                PollStep::GiveResult => return Ok(result),
                PollStep::GiveError => return Err(rpc_error(&error)),
                PollStep::GiveUp => return Err(self.ended_without_result()),
                PollStep::Poll => {}
            }
            let requests = self.field("inputRequests");
            let fresh: Payload = requests
                .keys()
                .filter(|key| !answered.get_key(key).is_present())
                .collect();
            if fresh.count() > 0 {
                let asking = rounds::answer_all(self.session, self.call, &requests, &fresh);
                if let Some(answers) = js::first(asking, self.until_over()).await?.present() {
                    let update = self.request(&method::UPDATE_TASK);
                    update.params.set("inputResponses", &answers);
                    self.insist(update).await?;
                    answered = answered.merged(&answers);
                }
            }
            self.poll().await?;
            is_from_poll = true;
        }
    }

    /// 2025-11-25: `tasks/result` waits for the end, and the server asks for input on its reply.
    async fn collect_result(&self) -> Result<Payload> {
        while self.status.get() == TaskStatus::Working {
            self.poll().await?;
        }
        let cancellation = Box::pin(async {
            self.until_over().await?;
            match self.status.get() {
                TaskStatus::Cancelled => Err(self.ended_without_result()),
                _ => pending().await,
            }
        });
        let result = match js::first(
            cancellation,
            self.insist(self.request(&method::TASK_RESULT)),
        )
        .await
        {
            // Some servers keep the reason only in the task's status.
            Err(error) if error.code().is_some() => {
                if let Ok(account) =
                    send(self.session, self.call, &self.request(&method::GET_TASK)).await
                {
                    self.update(account);
                }
                return Err(error.noting(self.ended_without_result().message()));
            }
            result => result?,
        };
        if !self.status.get().is_over() {
            let status = if result.get("isError").is_true() {
                "failed"
            } else {
                "completed"
            };
            self.update(object! { "taskId" => self.id, "status" => status });
        }
        Ok(result)
    }

    /// Polls beside other work, which a failure to poll is left to meet for itself.
    fn until_over(&self) -> Boxed<'_, Result<Payload>> {
        Box::pin(async {
            while !self.status.get().is_over() {
                if self.poll().await.is_err() {
                    return pending().await;
                }
            }
            Ok(Payload::default())
        })
    }

    fn poll(&self) -> Boxed<'_, Result<()>> {
        Box::pin(async {
            if !self.status.get().is_over() {
                self.call.deadline.rest(self.poll_interval_ms()).await;
            }
            self.update(self.insist(self.request(&method::GET_TASK)).await?);
            Ok(())
        })
    }

    /// The task goes on through an outage, so it is asked after for as long as the call's timeout.
    fn insist(&self, request: Request) -> Boxed<'_, Result<Payload>> {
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
                self.call.deadline.rest(self.poll_interval_ms()).await;
            }
        })
    }

    fn update(&self, account: Payload) {
        let name = account.get("status");
        let message = account.get("statusMessage");
        let is_news = !js::same(&name, &self.field("status"))
            || !js::same(&message, &self.field("statusMessage"));
        let status = TaskStatus::NAMED
            .into_iter()
            .find(|(known, _)| name.is(known));
        self.status
            .set(status.map(|(_, status)| status).unwrap_or_default());
        if self.status.get().is_over() {
            self.call.open_task.take();
        }
        let task = summary(&account);
        self.account.replace(account);
        if is_news {
            // Where the server sends progress of its own, the numbers stay the server's.
            let count = self.reports.replace(self.reports.get() + 1);
            let numbers = self.call.last_progress.borrow().clone();
            let numbers = numbers.unwrap_or_else(|| object! { "progress" => count });
            self.call.report_progress(
                &numbers.merged(&object! { "message" => message.or(name), "task" => task }),
            );
        }
    }

    fn field(&self, name: &'static str) -> Payload {
        self.account.borrow().get(name)
    }

    fn poll_interval_ms(&self) -> f64 {
        poll_interval_ms(
            self.field("pollIntervalMs")
                .or(self.field("pollInterval"))
                .number(),
        )
    }

    fn request(&self, method: &'static Method) -> Request {
        Request::new(method, object! { "taskId" => self.id })
    }

    fn ended_without_result(&self) -> Error {
        let detail = js::excerpt(&self.field("statusMessage").or("No reason was given."));
        error!(
            Rpc,
            "The task {} has no result; its status is {}. {}",
            self.id,
            self.field("status"),
            detail
        )
    }
}

fn summary(account: &Payload) -> Payload {
    object! {
        "taskId" => account.get("taskId"),
        "status" => account.get("status"),
        "statusMessage" => account.get("statusMessage").text(),
    }
}
