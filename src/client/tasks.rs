//! Seeing a task through: 2025-11-25's, or the tasks extension's.

use super::Client;
use super::lists::keep;
use crate::js::{self, Boxed, JsValue, Json, Result, on_drop};
use crate::protocol::{Method, Request, method, rpc_error};
use crate::rpc::{Call, State};
use crate::transport::Fate;
use crate::{array, error, object};
use std::cell::{Cell, RefCell};
use std::future::pending;
use std::rc::Rc;

const USUAL_POLL_MS: f64 = 1000.0;
const SHORTEST_POLL_MS: f64 = 10.0;

struct Task<'a> {
    client: &'a Client,
    call: &'a Rc<Call>,
    id: JsValue,
    /// The server's latest account of it.
    state: RefCell<JsValue>,
    reports: Cell<u32>,
}

impl Client {
    pub(super) async fn resume_task(&self, call: &Rc<Call>, params: JsValue) -> Result {
        let listings = self.tools.listings();
        let request = Request::new(
            &method::GET_TASK,
            object! { "taskId" => params.get("taskId") },
        );
        let state = self.session.send(call, &request).await?;
        let result = self.follow_task(call, state).await?;
        self.check_result(call, &params.get("name"), result, listings)
            .await
    }

    /// If the call is abandoned the task is cancelled. Closing the client leaves it to be resumed.
    pub(super) fn follow_task<'a>(
        &'a self,
        call: &'a Rc<Call>,
        state: JsValue,
    ) -> Boxed<'a, Result> {
        Box::pin(async move {
            let id = state.get("taskId");
            if !id.is_string() {
                return Err(error!(Protocol, "The server made a task without a taskId."));
            }
            let task = Task {
                client: self,
                call,
                id,
                state: RefCell::default(),
                reports: Cell::new(0),
            };
            call.has_task.set(true);
            let _cancel = on_drop(|| {
                if call.state() != State::Closed && !task.is_over() {
                    self.session
                        .send_farewell(&task.request(&method::CANCEL_TASK));
                }
            });
            self.session
                .app
                .listeners
                .tell("onTask", &call.on_task, &summary(&state));
            task.update(state);
            if self.session.has_inline_tasks() {
                task.poll_for_result().await
            } else {
                task.collect_result().await
            }
        })
    }
}

impl Task<'_> {
    /// The extension: each poll carries the requests for input, and at last the result.
    async fn poll_for_result(&self) -> Result {
        let (session, answered) = (&self.client.session, js::set());
        let mut is_polled = false;
        loop {
            let (status, requests) = (self.field("status"), self.field("inputRequests"));
            if status.is("completed") && self.field("result").is_record() {
                return Ok(self.field("result"));
            } else if status.is("failed") && self.field("error").is_present() {
                return Err(rpc_error(&self.field("error")));
            } else if status.is("cancelled") || self.is_over() && is_polled {
                return Err(self.ended_without_result());
            }
            // A request stays listed for a while after it has been answered.
            let fresh = keep(&requests.key_list(), &mut |key| {
                !answered.ask("has", array![key]).is_true()
            });
            if fresh.count() > 0 {
                let answers = js::first(
                    session.answer_all(self.call, &requests, fresh.items()),
                    self.until_over(),
                );
                let answers = answers.await?;
                if answers.is_present() {
                    let update = self.request(&method::UPDATE_TASK);
                    update.params.set("inputResponses", &answers);
                    self.insist(update).await?;
                    fresh
                        .items()
                        .for_each(|key| drop(answered.ask("add", array![key])));
                }
            }
            self.poll().await?;
            is_polled = true;
        }
    }

    /// 2025-11-25: `tasks/result` waits for the end, and the server asks for input on its reply.
    async fn collect_result(&self) -> Result {
        while !self.is_over() && !self.field("status").is("input_required") {
            self.poll().await?;
        }
        if self.field("status").is("cancelled") {
            return Err(self.ended_without_result());
        }
        let cancellation = Box::pin(async {
            self.until_over().await?;
            if self.field("status").is("cancelled") {
                Err(self.ended_without_result())
            } else {
                pending().await
            }
        });
        let result = match js::first(
            self.insist(self.request(&method::TASK_RESULT)),
            cancellation,
        )
        .await
        {
            // Some servers keep the reason only in the task's status.
            Err(error) if error.old().has("code") => {
                if let Ok(state) = self
                    .client
                    .session
                    .send(self.call, &self.request(&method::GET_TASK))
                    .await
                {
                    self.update(state);
                }
                return Err(error.noting(&self.ended_without_result().message()));
            }
            result => result?,
        };
        if !self.is_over() {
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
    fn until_over(&self) -> Boxed<'_, Result> {
        Box::pin(async {
            while !self.is_over() {
                if self.poll().await.is_err() {
                    return pending().await;
                }
            }
            Ok(JsValue::UNDEFINED)
        })
    }

    fn poll(&self) -> Boxed<'_, Result<()>> {
        Box::pin(async {
            if !self.is_over() {
                self.rest().await;
            }
            self.update(self.insist(self.request(&method::GET_TASK)).await?);
            Ok(())
        })
    }

    /// The task goes on through an outage, so it is asked after for as long as the call's timeout.
    fn insist(&self, request: Request) -> Boxed<'_, Result> {
        Box::pin(async move {
            let mut down_since = None;
            loop {
                match self.client.session.send(self.call, &request).await {
                    Err(failure)
                        if matches!(failure.fate, Fate::Lost | Fate::Unsent | Fate::Busy)
                            && js::now() - *down_since.get_or_insert_with(js::now)
                                < self.call.deadline.silence_ms => {}
                    outcome => return Ok(outcome?),
                }
                self.rest().await;
            }
        })
    }

    async fn rest(&self) {
        let _paused = self.call.deadline.paused();
        js::sleep(self.poll_interval_ms()).await;
    }

    fn update(&self, state: JsValue) {
        let is_news = ["status", "statusMessage"]
            .into_iter()
            .any(|field| !state.get(field).same(&self.field(field)));
        self.state.replace(state.clone());
        if is_news {
            // Where the server sends progress of its own, the numbers stay the server's.
            let count = object! { "progress" => self.reports.replace(self.reports.get() + 1) };
            let progress = self
                .call
                .last_progress
                .take()
                .inspect(|last| self.call.last_progress.set(Some(last.clone())));
            let news = object! { "message" => state.get("statusMessage").or(&state.get("status")), "task" => summary(&state) };
            self.call
                .report_progress(&progress.unwrap_or(count).merged(&news));
        }
    }

    fn field(&self, name: &'static str) -> JsValue {
        self.state.borrow().clone().get(name)
    }

    fn is_over(&self) -> bool {
        self.field("status")
            .is_any(&["completed", "failed", "cancelled"])
    }

    fn poll_interval_ms(&self) -> f64 {
        self.field("pollIntervalMs")
            .or(&self.field("pollInterval"))
            .number()
            .unwrap_or(USUAL_POLL_MS)
            .max(SHORTEST_POLL_MS)
    }

    fn request(&self, method: &'static Method) -> Request {
        Request::new(method, object! { "taskId" => self.id })
    }

    fn ended_without_result(&self) -> js::Error {
        let (status, detail) = (
            self.field("status"),
            js::excerpt(&self.field("statusMessage").or(&"No reason was given.")),
        );
        error!(
            Rpc,
            "The task {} has no result; its status is {}. {}", self.id, status, detail
        )
    }
}

fn summary(state: &JsValue) -> JsValue {
    let message = Some(state.get("statusMessage"))
        .filter(JsValue::is_string)
        .unwrap_or_default();
    object! { "taskId" => state.get("taskId"), "status" => state.get("status"), "statusMessage" => message }
}
