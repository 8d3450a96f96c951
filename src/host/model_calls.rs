//! A model's calls, from how it wrote them to what it is told.

use super::call::{CallBatch, CallRequest, CallTarget, PendingApproval};
use super::cut_results::Recipient;
use super::model::answers::{AnswerOptions, as_messages};
use super::model::api::{CallAnswer, ModelApi, ModelTurn, WrittenCall};
use super::model::arguments::Arguments;
use super::model::framework::{FrameworkTurn, for_any_api};
use super::model::outcome::as_result;
use super::model::reader::{READ_TOOL, ResourceQuery, links_in};
use super::model::result::{CutText, ShownResult};
use super::model::search::{CALL_TOOL, SEARCH_TOOL, ToolSearch, inner_call};
use super::model::stop::StopReason;
use super::options::BatchOptions;
use super::servers::Host;
use crate::js::{Error, Fields, JsValue, Payload, Result, excerpt, run_apart};
use std::rc::Rc;

/// Who answers a call.
enum Route {
    Server,
    Search,
    Read(ResourceQuery),
    /// A `call_tool` or a `read_resource` that does not say what it is for.
    Unreadable(Error),
}

/// A `CallToolResult`, also for a call that was refused or failed.
struct Answered {
    result: Payload,
    /// `None` if the app cannot say who is asking.
    recipient: Option<Recipient>,
}

/// The calls of one turn, or one call from a framework.
#[derive(Clone)]
pub struct ModelCalls {
    host: Rc<Host>,
    batch: Rc<CallBatch>,
    answers: AnswerOptions,
}

impl ModelCalls {
    #[cfg(feature = "npm")]
    pub fn new(host: &Rc<Host>, options: &JsValue) -> Result<Self> {
        let fields = Fields::of(options, "options")?;
        // The batch gives the client every option that it does not know.
        let mut call_options = Payload::of(options);
        for key in AnswerOptions::KEYS {
            if fields.value(key)?.is_some() {
                call_options = call_options.without(key);
            }
        }
        let call_options = BatchOptions::read(&call_options)?;
        Self::with_options(host, call_options, AnswerOptions::read(&fields)?)
    }

    pub fn with_options(
        host: &Rc<Host>,
        options: BatchOptions,
        answers: AnswerOptions,
    ) -> Result<Self> {
        Ok(Self {
            host: host.clone(),
            batch: CallBatch::new(host, options)?,
            answers,
        })
    }

    /// What must be appended to the conversation.
    pub async fn run_turn(&self, api: &dyn ModelApi, turn: ModelTurn) -> Result<Payload> {
        let page_length = self.answers.content.budget().least_among(turn.calls.len());
        let start = |call| run_apart(self.clone().run(self.routed(call, &turn.stop), page_length));
        let running: Vec<_> = turn.calls.iter().map(start).collect();
        let (mut answers, mut recipients) = (Vec::new(), Vec::new());
        for (call, answered) in turn.calls.into_iter().zip(running) {
            let Answered { result, recipient } = answered.await;
            let result = ShownResult::of(&result);
            recipients.push(recipient);
            answers.push(CallAnswer { call, result });
        }
        self.batch.check_wanted()?;
        for (recipient, cut) in recipients
            .into_iter()
            .zip(self.answers.fit(api, &mut answers))
        {
            self.keep(recipient, cut);
        }
        Ok(as_messages(api, &answers))
    }

    /// Only an abort is an error.
    pub async fn run_one(
        &self,
        call: &WrittenCall,
        turn: &FrameworkTurn,
        place: u32,
    ) -> Result<Payload> {
        let content = self.answers.content;
        let routed = self.routed(call, &StopReason::NotGiven);
        let Answered { result, recipient } = self.clone().run(routed, turn.limit(content)).await;
        self.batch.check_wanted()?;
        let mut shown = for_any_api(&result, content);
        turn.note(place, &shown);
        // The framework will ask for the same cut, or a milder one, and that gives the same URI.
        self.keep(
            recipient,
            shown.cut_to(turn.limit(content), content.can_read_on),
        );
        Ok(result)
    }

    /// The calls that `approve` would be asked about.
    pub async fn pending_approvals(&self, turn: ModelTurn) -> Result<Vec<PendingApproval>> {
        let start = |call| run_apart(self.clone().preview(self.routed(call, &turn.stop)));
        let previews: Vec<_> = turn.calls.iter().map(start).collect();
        let mut pending = Vec::new();
        for preview in previews {
            pending.extend(preview.await);
        }
        self.batch.check_wanted()?;
        Ok(pending)
    }

    async fn preview(self, (route, request): (Route, CallRequest)) -> Option<PendingApproval> {
        let request = match route {
            Route::Server => request,
            Route::Read(query) if !query.is_for_cut_result() => self
                .host
                .read_request(&self.batch, &query, request.id)
                .await
                .ok()?,
            _ => return None,
        };
        self.batch.preview(request).await
    }

    /// `page_length` is what the result is sure to be allowed, so that a page is never cut in its turn.
    async fn run(self, (route, request): (Route, CallRequest), page_length: u32) -> Answered {
        let (host, batch) = (&self.host, &self.batch);
        let (ending, recipient) = match route {
            Route::Server => {
                let (ending, scope) = batch.clone().run_in_scope(request).await;
                return self.answered(ending, scope.map(Recipient::AtServer)).await;
            }
            Route::Read(query) if query.is_for_cut_result() => match host
                .kept_text(batch, &query.uri)
                .await
            {
                Ok((recipient, text)) => (Ok(query.part_of(text, page_length)), Some(recipient)),
                Err(error) => (Err(error), None),
            },
            Route::Read(query) => {
                match host.read_request(batch, &query, request.id.clone()).await {
                    Ok(read) => {
                        let (ending, scope) = batch.clone().run_in_scope(read).await;
                        let ending = ending.map(|whole| query.answer_from(whole, page_length));
                        return self.answered(ending, scope.map(Recipient::AtServer)).await;
                    }
                    Err(error) => (Err(error), None),
                }
            }
            Route::Search => (self.search(&request.arguments).await, None),
            Route::Unreadable(error) => (Err(error), None),
        };
        batch.report_unsent(&request, &ending);
        self.answered(ending, recipient).await
    }

    async fn answered(&self, ending: Result<Payload>, recipient: Option<Recipient>) -> Answered {
        let result = as_result(ending);
        if let Some(Recipient::AtServer(scope)) = &recipient {
            links_in(&result).for_each(|uri| self.host.cut_results.note_link(scope, uri));
        }
        let recipient = match recipient {
            None => self.host.own_recipient().await.ok(),
            known => known,
        };
        Answered { result, recipient }
    }

    fn keep(&self, recipient: Option<Recipient>, cut: Option<CutText>) {
        if let Some((recipient, cut)) = recipient.zip(cut) {
            self.host.cut_results.keep(recipient, cut);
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
        let arguments = Arguments::from_model(written, stop);
        if name.is(SEARCH_TOOL) {
            route = Route::Search;
        } else if name.is(READ_TOOL) && self.answers.content.can_read_on {
            route = ResourceQuery::read(&arguments).map_or_else(Route::Unreadable, Route::Read);
        }
        let request = CallRequest {
            id: call.id.is_truthy().then(|| excerpt(&call.id).into()),
            target: CallTarget::Model {
                name: excerpt(&name).into(),
            },
            arguments,
            parent: None,
            task_id: None,
        };
        (route, request)
    }
}
