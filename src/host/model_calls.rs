//! A model's calls, from how it wrote them to what it is told.

use super::call::{CallBatch, CallRequest, CallTarget, PendingApproval};
use super::model::answers::{AnswerOptions, as_messages};
use super::model::api::{CallAnswer, ModelApi, ModelTurn, WrittenCall};
use super::model::arguments::Arguments;
use super::model::framework::{FrameworkTurn, for_any_api};
use super::model::outcome::as_result;
use super::model::reader::{READ_TOOL, ResourceQuery};
use super::model::result::ShownResult;
use super::model::search::{CALL_TOOL, SEARCH_TOOL, ToolSearch, inner_call};
use super::model::stop::StopReason;
use super::options::BatchOptions;
use super::servers::Host;
use crate::error::Kind;
use crate::js::{Error, Fields, JsValue, Payload, Result, error, excerpt, run_apart};
use std::rc::Rc;

/// Who answers a call.
enum Route {
    Server,
    Search,
    Read,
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
        let batch = CallBatch::new(host, BatchOptions::read(&call_options)?)?;
        Ok(Self {
            host: host.clone(),
            batch,
            answers: AnswerOptions::read(&fields)?,
        })
    }

    /// What must be appended to the conversation.
    pub async fn run_turn(&self, api: &dyn ModelApi, turn: ModelTurn) -> Result<Payload> {
        let page_length = self.answers.content.budget().least_among(turn.calls.len());
        let start = |call| {
            run_apart(Box::pin(
                self.clone().run(self.routed(call, &turn.stop), page_length),
            ))
        };
        let running: Vec<_> = turn.calls.iter().map(start).collect();
        let mut answers = Vec::new();
        for (call, result) in turn.calls.into_iter().zip(running) {
            let result = ShownResult::of(&result.await);
            answers.push(CallAnswer { call, result });
        }
        self.batch.check_wanted()?;
        for cut in self.answers.fit(api, &mut answers).into_iter().flatten() {
            self.host.cut_results.keep(cut);
        }
        Ok(as_messages(api, &answers))
    }

    /// A `CallToolResult`, also for a call that was refused or failed. Only an abort is an error.
    pub async fn run_one(
        &self,
        call: &WrittenCall,
        turn: &FrameworkTurn,
        place: u32,
    ) -> Result<Payload> {
        let content = self.answers.content;
        let routed = self.routed(call, &StopReason::NotGiven);
        let result = self.clone().run(routed, turn.limit(content)).await;
        self.batch.check_wanted()?;
        let mut shown = for_any_api(&result, content);
        turn.note(place, &shown);
        // The framework will ask for the same cut, or a milder one, and that gives the same URI.
        if let Some(cut) = shown.cut_to(turn.limit(content), content.can_read_on) {
            self.host.cut_results.keep(cut);
        }
        Ok(result)
    }

    /// The calls that `approve` would be asked about.
    pub async fn pending_approvals(&self, turn: ModelTurn) -> Result<Vec<PendingApproval>> {
        let routes = turn.calls.iter().map(|call| self.routed(call, &turn.stop));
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

    /// `page_length` is what the result is sure to be allowed, so that a page is never cut in its turn.
    async fn run(self, (route, request): (Route, CallRequest), page_length: u32) -> Payload {
        let ending = match route {
            Route::Server => return as_result(self.call(request).await),
            Route::Read => self.read(&request.arguments, page_length),
            Route::Search => self.search(&request.arguments).await,
            Route::Unreadable(error) => Err(error),
        };
        self.batch.report_unsent(&request, &ending);
        as_result(ending)
    }

    async fn call(&self, request: CallRequest) -> Result<Payload> {
        let name = request.target.name();
        match self.batch.clone().run(request).await {
            Err(error) if error.is(Kind::Usage) => {
                Err(self.host.with_near_misses(error, &name).await)
            }
            ending => ending,
        }
    }

    fn read(&self, arguments: &Arguments, page_length: u32) -> Result<Payload> {
        let query = ResourceQuery::read(arguments)?;
        match self.host.cut_results.get(&query.uri) {
            Some(text) => Ok(query.part_of(text, page_length)),
            None => Err(error!(
                Usage,
                "That result is no longer kept. Ask its tool for less, if it is safe to call again."
            )),
        }
    }

    async fn search(&self, arguments: &Arguments) -> Result<Payload> {
        self.host.search_tools(ToolSearch::read(arguments)?).await
    }

    /// A `call_tool` becomes the call that it stands for, so that approval, audit and `onCall` see the real tool.
    fn routed(&self, call: &WrittenCall, stop: &StopReason) -> (Route, CallRequest) {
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
        } else if name.is(READ_TOOL) && self.answers.content.can_read_on {
            route = Route::Read;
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
}
