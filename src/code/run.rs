//! Drives one script: passes its calls to the host, and their results back.

use super::limits::{MAX_CALLS_AT_ONCE, ScriptLimits};
use super::report::{ScriptCall, ScriptCallStatus, describe_calls, describe_failure};
use super::result::value_of;
use super::sandbox::{ScriptSandbox, StepCallView, StepView, answer, failed_step, text_of};
use crate::js::{
    self, Callback, JsString, JsValue, Payload, Result, Settlement, array, object, text,
};
use crate::protocol::view::ToolResultView;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

const MAX_REPORTED_LENGTH: u32 = 200;
const MAX_MESSAGE_LENGTH: u32 = 4_000;

pub struct ScriptRun {
    limits: ScriptLimits,
    /// The host's `context.callTool`. The host cancels what is still running when the script's own call ends.
    call_tool: Callback,
    /// By their numbers.
    calls: Vec<ScriptCall>,
    /// Each as `call_tool` takes it.
    queued: VecDeque<(usize, Payload)>,
    started: Vec<(usize, Settlement)>,
    logs: JsString,
    returned: Option<JsString>,
    /// A call failed that the script had not waited for, so nothing else would tell the model.
    has_unheard_failure: bool,
}

impl ScriptRun {
    pub fn new(limits: ScriptLimits, call_tool: Callback) -> Self {
        Self {
            limits,
            call_tool,
            calls: Vec::new(),
            queued: VecDeque::new(),
            started: Vec::new(),
            logs: text!(""),
            returned: None,
            has_unheard_failure: false,
        }
    }

    /// The text for the model, which is the inner `Err` if the script failed. A script lasts until its last call
    /// has ended, awaited or not.
    pub async fn finish(
        mut self,
        mut sandbox: ScriptSandbox,
        code: &JsString,
        names: &Payload,
    ) -> Result<std::result::Result<JsString, JsString>> {
        let mut reply = sandbox.start(code, names).await?;
        loop {
            let step = StepView(&reply);
            self.logs = self.logs.concat(&text_of(step.logs()));
            if step.failure_cause().is_some() {
                return Ok(Err(self.failure_text(code, step).await));
            }
            self.returned = self.returned.take().or(step.returned());
            self.has_unheard_failure |= step.has_unheard_failure();
            self.start_calls(&step.calls());
            reply = if !self.started.is_empty() {
                sandbox.resume(self.next_answers().await).await?
            } else if let Some(returned) = &self.returned {
                return Ok(Ok(self.success_text(returned)));
            } else {
                failed_step(
                    "threw",
                    "It awaits a promise that nothing is left to settle.",
                )
            };
        }
    }

    fn start_calls(&mut self, new_calls: &Payload) {
        for call in new_calls.items() {
            let name = text_of(StepCallView(&call).name());
            let arguments = text_of(StepCallView(&call).json());
            let call = object! { "modelName" => name, "arguments" => arguments };
            self.queued.push_back((self.calls.len(), call));
            self.calls.push(ScriptCall {
                name: shortened(&name),
                arguments: shortened(&arguments),
                status: ScriptCallStatus::Queued,
            });
        }
        while self.started.len() < MAX_CALLS_AT_ONCE
            && let Some((id, call)) = self.queued.pop_front()
        {
            self.set_status(id, ScriptCallStatus::Started);
            self.started.push((id, self.call_tool.run(array![call])));
        }
    }

    /// Waits for a call to end, and gives the answers of all that have.
    async fn next_answers(&mut self) -> Payload {
        poll_fn(|context| {
            let answers = self.take_answers(context);
            if answers.count() == 0 {
                Poll::Pending
            } else {
                Poll::Ready(answers)
            }
        })
        .await
    }

    fn take_answers(&mut self, context: &mut std::task::Context) -> Payload {
        let answers = Payload::array();
        for (id, mut call) in std::mem::take(&mut self.started) {
            match Pin::new(&mut call).poll(context) {
                Poll::Ready(outcome) => answers.push(&self.settle(id, outcome)),
                Poll::Pending => self.started.push((id, call)),
            }
        }
        answers
    }

    fn settle(&mut self, id: usize, outcome: Result<JsValue>) -> Payload {
        match json_of(outcome) {
            Ok(json) => {
                self.set_status(id, ScriptCallStatus::Succeeded);
                answer(id, &json, false)
            }
            Err(message) => {
                self.has_unheard_failure |= self.returned.is_some();
                self.set_status(id, ScriptCallStatus::Failed(shortened(&message)));
                let json = Payload::from(message).stringify();
                answer(id, &json.unwrap_or_else(|_| text!("null")), true)
            }
        }
    }

    fn set_status(&mut self, id: usize, status: ScriptCallStatus) {
        if let Some(call) = self.calls.get_mut(id) {
            call.status = status;
        }
    }

    fn success_text(&self, returned: &JsString) -> JsString {
        let output = if returned.length() == 0 {
            self.logs.trim_end()
        } else {
            self.logs.concat(returned)
        };
        if output.length() == 0 {
            text!(
                "The script returned nothing and logged nothing. {}",
                describe_calls(&self.calls)
            )
        } else if self.has_unheard_failure {
            text!(
                "{}\nA call failed that the script did not await. {}",
                output,
                describe_calls(&self.calls)
            )
        } else {
            output
        }
    }

    async fn failure_text(&mut self, code: &JsString, step: StepView<'_>) -> JsString {
        // Calls may have ended while the script was computing.
        poll_fn(|context| Poll::Ready(self.take_answers(context))).await;
        let cause = step.failure_cause().map(String::from).unwrap_or_default();
        let logs = match cause.as_str() {
            "logs" => shortened(&self.logs).into(),
            _ => self.logs.trim_end(),
        };
        let message = String::from(text_of(step.failure_message()).slice(0, MAX_MESSAGE_LENGTH));
        let explanation = match self.limits.explain(&cause) {
            Some(limit) => limit,
            None if cause == "threw" => message,
            None => format!("The engine stopped: {message}"),
        };
        let stack = String::from(js::excerpt(&step.failure_stack()));
        let failure = describe_failure(&String::from(code), &stack, &explanation);
        let heading = if logs.length() > 0 {
            "\nIt logged:\n"
        } else {
            ""
        };
        text!(
            "{}\n{}{}{}",
            failure,
            describe_calls(&self.calls),
            heading,
            logs
        )
    }
}

/// What the script gets for a call, or the message that it is thrown.
fn json_of(outcome: Result<JsValue>) -> std::result::Result<JsString, JsString> {
    let message_of = |error: js::Error| error.message().clone();
    let value = value_of(ToolResultView(&Payload::of(&outcome.map_err(message_of)?)))?;
    value
        .stringify()
        .map_err(|thrown| message_of(thrown.into()))
}

fn shortened(text: &JsString) -> String {
    let ellipsis = if text.length() > MAX_REPORTED_LENGTH {
        "…"
    } else {
        ""
    };
    String::from(text.slice(0, MAX_REPORTED_LENGTH)) + ellipsis
}
