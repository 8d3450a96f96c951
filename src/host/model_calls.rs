//! A model's calls, from how it wrote them to what it is told.

use super::call::{CallBatch, CallRequest, CallTarget, PendingApproval};
use super::model::answers::AnswerOptions;
use super::model::api::{ModelApi, ModelTurn, WrittenCall};
use super::model::arguments::Arguments;
use super::model::outcome::as_result;
use super::model::search::{CALL_TOOL, SEARCH_TOOL, ToolSearch, inner_call};
use super::model::stop::StopReason;
use super::servers::Host;
use crate::js::{Error, Fields, JsValue, Payload, Result, excerpt, run_apart};
use std::rc::Rc;

/// Who answers a call.
enum Route {
    Server,
    Search,
    /// A `call_tool` that does not say which tool it is for.
    Unreadable(Error),
}

/// The calls of one turn, or one call from a framework.
#[derive(Clone)]
pub struct ModelCalls {
    host: Rc<Host>,
    batch: Rc<CallBatch>,
    answers: AnswerOptions,
}

impl ModelCalls {
    pub fn new(host: &Rc<Host>, options: &JsValue) -> Result<Self> {
        let fields = Fields::of(options, "options")?;
        // The batch gives the client every option that it does not know.
        let mut call_options = Payload::of(options);
        for key in AnswerOptions::KEYS {
            if fields.value(key)?.is_some() {
                call_options = call_options.without(key);
            }
        }
        let batch = CallBatch::new(host, &call_options)?;
        Ok(Self {
            host: host.clone(),
            batch,
            answers: AnswerOptions::read(&fields)?,
        })
    }

    /// What must be appended to the conversation.
    pub async fn run_turn(&self, api: &dyn ModelApi, turn: ModelTurn) -> Result<Payload> {
        let start = |call| run_apart(Box::pin(self.clone().run(routed(call, &turn.stop))));
        let running: Vec<_> = turn.calls.iter().map(start).collect();
        let mut answers = Vec::new();
        for (call, result) in turn.calls.into_iter().zip(running) {
            answers.push(self.answers.answer(call, &result.await));
        }
        self.batch.check_wanted()?;
        Ok(self.answers.write(api, answers))
    }

    /// A `CallToolResult`, also for a call that was refused or failed. Only an abort is an error.
    pub async fn run_one(&self, call: &WrittenCall) -> Result<Payload> {
        let result = self.clone().run(routed(call, &StopReason::NotGiven)).await;
        self.batch.check_wanted()?;
        Ok(result)
    }

    /// The calls that `approve` would be asked about.
    pub async fn pending_approvals(&self, turn: ModelTurn) -> Result<Vec<PendingApproval>> {
        let routes = turn.calls.iter().map(|call| routed(call, &turn.stop));
        let requests = routes.filter(|(route, _)| matches!(route, Route::Server));
        let start = |(_, request)| run_apart(Box::pin(self.batch.clone().preview(request)));
        let previews: Vec<_> = requests.map(start).collect();
        let mut pending = Vec::new();
        for preview in previews {
            pending.extend(preview.await);
        }
        self.batch.check_wanted()?;
        Ok(pending)
    }

    async fn run(self, (route, request): (Route, CallRequest)) -> Payload {
        let ending = match route {
            Route::Server => return as_result(self.batch.run(request).await),
            Route::Search => self.search(&request.arguments).await,
            Route::Unreadable(error) => Err(error),
        };
        self.batch.report_unsent(&request, &ending);
        as_result(ending)
    }

    async fn search(&self, arguments: &Arguments) -> Result<Payload> {
        self.host.search_tools(ToolSearch::read(arguments)?).await
    }
}

/// A `call_tool` becomes the call that it stands for, so that approval, audit and `onCall` see the real tool.
fn routed(call: &WrittenCall, stop: &StopReason) -> (Route, CallRequest) {
    let (mut name, mut written) = (call.name.clone(), call.arguments.clone());
    let mut route = Route::Server;
    if name.is(CALL_TOOL) {
        match inner_call(&written) {
            Ok(inner) => (name, written) = inner,
            Err(error) => route = Route::Unreadable(error),
        }
    }
    if name.is(SEARCH_TOOL) {
        route = Route::Search;
    }
    let request = CallRequest {
        id: call.id.is_truthy().then(|| excerpt(&call.id).into()),
        target: CallTarget::Model {
            name: excerpt(&name).into(),
        },
        arguments: Arguments::from_model(written, stop),
        parent: None,
        task_id: None,
    };
    (route, request)
}
