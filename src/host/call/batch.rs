//! The calls of one `runToolCalls()` or `callTool()`.

use super::consent;
use super::lookup::{FoundTool, find_tool};
use super::request::CallRequest;
use super::send::{send, tool_call};
use super::tracker::CallTracker;
#[cfg(feature = "npm")]
use super::turn;
use super::validation::valid_arguments;
use crate::host::client::HostRequest;
use crate::host::name_map::NameMap;
use crate::host::options::BatchOptions;
use crate::host::reports::CallStatus;
use crate::host::rules::consent::{CallOutcome, CallStage};
use crate::host::scope::Scope;
use crate::host::server::approvals::Approvals;
use crate::host::server::visit::Visit;
use crate::host::servers::Host;
use crate::js::{Error, JsString, Payload, Result, aborted, error, first, object, text};
use std::rc::Rc;

pub struct CallBatch {
    host: Rc<Host>,
    options: Rc<BatchOptions>,
    /// By server. Where the host cannot see who is asking, "always" holds for these calls alone.
    unseen_approvals: NameMap<Rc<Approvals>>,
}

/// A call that `approve` would be asked about.
pub struct PendingApproval {
    pub id: JsString,
    pub server: String,
    pub tool: Payload,
    pub arguments: Payload,
    pub fingerprint: String,
}

enum Ending {
    Finished(Result<Payload>),
    Cancelled(Error),
}

impl CallBatch {
    pub fn new(host: &Rc<Host>, options: BatchOptions) -> Result<Rc<Self>> {
        host.check_open()?;
        Ok(Rc::new(Self {
            host: host.clone(),
            options: Rc::new(options),
            unseen_approvals: NameMap::default(),
        }))
    }

    /// Fails with the reason of the batch's signal, once that has aborted.
    pub fn check_wanted(&self) -> Result<()> {
        aborted(self.options.signal.as_ref())
            .reason()
            .map_or(Ok(()), Err)
    }

    /// Whose these calls are, at one server.
    pub async fn scope_at(&self, server: &str) -> Result<Rc<Scope>> {
        let own = self.host.server(server)?;
        Ok(Visit::of(&own, self.options.headers.as_ref()).await?.scope)
    }

    /// Give each call a task of its own, so that they run side by side.
    pub async fn run(self: Rc<Self>, request: CallRequest) -> Result<Payload> {
        self.run_in_scope(request).await.0
    }

    /// Also gives whose call it was, if it reached its server.
    pub async fn run_in_scope(
        self: Rc<Self>,
        request: CallRequest,
    ) -> (Result<Payload>, Option<Rc<Scope>>) {
        let tracker = CallTracker::new(&self.host, &self.options, &request);
        let stopped = async { Ending::Cancelled(self.until_stopped(&tracker).await) };
        let finished = async { Ending::Finished(self.attempt(&request, &tracker).await) };
        let ending = match first(stopped, finished).await {
            Ending::Finished(ending) => {
                tracker.end_as(tracker.note_ending(&ending));
                ending
            }
            Ending::Cancelled(reason) => {
                tracker.end_as(CallOutcome::Cancelled);
                Err(reason)
            }
        };
        (ending, tracker.scope.get().cloned())
    }

    /// What `approve` would be asked, if anything. Nothing is run, reported or audited.
    pub async fn preview(self: Rc<Self>, request: CallRequest) -> Option<PendingApproval> {
        let tracker = CallTracker::new(&self.host, &self.options, &request);
        let stopped = async {
            self.until_stopped(&tracker).await;
            None
        };
        let previewed = async {
            if self.task_of(&request).ok()?.is_some() {
                return None;
            }
            let tool = find_tool(&self.host, &request, &tracker).await.ok()?;
            let arguments = valid_arguments(&tool, &request, &tracker).await.ok()?;
            if consent::standing(&tool, &*self.approvals_for(&tool).ok()?)
                .await
                .is_some()
            {
                return None;
            }
            Some(PendingApproval {
                id: tracker.id(),
                server: tool.live.server.name.clone(),
                tool: Payload::copy_of(&tool.entry.definition).ok()?,
                fingerprint: consent::fingerprint(&tool, &request, &arguments).ok()?,
                arguments,
            })
        };
        first(stopped, previewed).await
    }

    /// A call that reaches no server has no steps, and nothing to audit. `onCall` hears of its end.
    pub fn report_unsent(&self, request: &CallRequest, ending: &Result<Payload>) {
        let tracker = CallTracker::new(&self.host, &self.options, request);
        tracker.stage.set(CallStage::Validating);
        tracker.report(CallStatus::Done(tracker.note_ending(ending)));
    }

    async fn attempt(
        self: &Rc<Self>,
        request: &CallRequest,
        tracker: &Rc<CallTracker>,
    ) -> Result<Payload> {
        if let Some(task_id) = self.task_of(request)? {
            return self.follow_task(task_id, request, tracker).await;
        }
        let tool = match find_tool(&self.host, request, tracker).await {
            Ok(tool) => tool,
            Err(error) => return Err(self.host.with_near_misses(error, &request.target).await),
        };
        let arguments = valid_arguments(&tool, request, tracker).await?;
        let approvals = self.approvals_for(&tool)?;
        consent::obtain(&tool, request, &arguments, tracker, &approvals).await?;
        #[cfg(feature = "npm")]
        let turn = || {
            let this = self.clone();
            turn::methods(
                tracker,
                Rc::new(move |call| Box::pin(this.clone().run(call))),
            )
        };
        // A Rust function is given no methods.
        #[cfg(not(feature = "npm"))]
        let turn = Payload::default;
        let call = tool_call(&tool, request, &arguments, tracker);
        send(&tool, call, tracker, &turn).await
    }

    fn approvals_for(&self, tool: &FoundTool) -> Result<Rc<Approvals>> {
        let (context, server) = (&self.host.context, &tool.live.server);
        let known = server.shared.approvals_of(context, &tool.visit.scope)?;
        let known = known.or_else(|| self.unseen_approvals.get(&server.name));
        Ok(known.unwrap_or_else(|| {
            let approvals = Approvals::new(context, &server.name, None);
            self.unseen_approvals
                .insert(&server.name, approvals.clone());
            approvals
        }))
    }

    fn task_of(&self, request: &CallRequest) -> Result<Option<JsString>> {
        match &request.id {
            Some(id) => self.options.task_of(id),
            None => Ok(request.task_id.clone()),
        }
    }

    /// The call was approved when it was sent, and nothing runs anew.
    async fn follow_task(
        &self,
        task_id: JsString,
        request: &CallRequest,
        tracker: &Rc<CallTracker>,
    ) -> Result<Payload> {
        tracker.state.borrow_mut().task_id = Some(task_id.clone());
        let follow = async {
            let tool = find_tool(&self.host, request, tracker).await?;
            let params = object! { "taskId" => task_id, "name" => tool.entry.own_name };
            send(
                &tool,
                HostRequest::ResumeTask(params),
                tracker,
                &Payload::default,
            )
            .await
        };
        follow.await.map_err(|cause| {
            let template =
                "This call was sent earlier, and may have run. Its task could not be followed: {}";
            let error = Error::with_message(cause.kind(), text!(template, cause.message()));
            error
                .with_data(cause.data().clone())
                .with_cause(&cause)
                .with_may_have_run(true)
        })
    }

    async fn until_stopped(&self, tracker: &CallTracker) -> Error {
        let cancelled = async {
            first(tracker.cancelled.take(), tracker.until_parent_ended()).await;
            match tracker.stage.get() {
                CallStage::Sending => error!(
                    Denied,
                    "The user stopped this call after it was sent. It may have run."
                )
                .with_may_have_run(true),
                _ => error!(Denied, "The user stopped this call. It did not run."),
            }
        };
        first(aborted(self.options.signal.as_ref()), cancelled).await
    }
}
