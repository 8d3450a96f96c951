//! The worker that runs one script. `pkg-template/code/engine/messages.ts` has what passes between the two.

use super::limits::{MAX_LOG_LENGTH, ScriptLimits};
use crate::js::{self, Fields, JsString, JsValue, Payload, Result, array, object, text};
use crate::protocol::view::view;

/// The engine looks at the clock only now and then, so it is given this long to notice its limit by itself.
const GRACE_MS: f64 = 250.0;

/// Each of its steps is for a [`StepView`]. Dropping it ends the worker.
pub struct ScriptSandbox {
    worker: Fields,
    cpu_ms_left: f64,
    limits: ScriptLimits,
}

view! {
    /// What a script did before it had to wait.
    StepView {
        calls: Payload = "calls",
        logs: Payload = "logs",
        cpu_ms: Option<f64> = "cpuMs",
        returned: Option<JsString> = "returned",
        has_unheard_failure: bool = "hasUnheardFailure",
        failure_cause: Option<JsString> = "failure" / "cause",
        failure_message: Payload = "failure" / "message",
        failure_stack: Payload = "failure" / "stack",
    }

    StepCallView { name: Payload = "name", json: Payload = "json" }
}

impl ScriptSandbox {
    pub fn new(sandbox: &JsValue, limits: ScriptLimits) -> Result<Self> {
        Ok(Self {
            worker: Fields::of(sandbox, "A sandbox")?,
            cpu_ms_left: limits.cpu_ms.into(),
            limits,
        })
    }

    /// Starts the engine, and then the script. `names` are the keys of its `tools`.
    pub async fn start(&mut self, code: &JsString, names: &Payload) -> Result<Payload> {
        let allowance = object! {
            "cpuMs" => self.limits.cpu_ms,
            "memoryBytes" => self.limits.memory_bytes,
            "calls" => self.limits.calls,
            "logLength" => MAX_LOG_LENGTH,
        };
        let opened = js::wait(self.worker.invoke("open", array![allowance])).await?;
        let opened = Payload::of(&opened);
        if StepView(&opened).failure_cause().is_some() {
            return Ok(opened);
        }
        self.step(object! { "code" => code, "names" => names })
            .await
    }

    /// Each of `answers` is from [`answer`].
    pub async fn resume(&mut self, answers: Payload) -> Result<Payload> {
        self.step(object! { "answers" => answers }).await
    }

    async fn step(&mut self, input: Payload) -> Result<Payload> {
        let mut reply = js::wait(self.worker.invoke("step", array![input]));
        // If the app held up this thread, the reply may be queued behind the first timer.
        for ms in [self.cpu_ms_left.max(0.0) + GRACE_MS, GRACE_MS] {
            if let Some(step) = js::within(ms, &mut reply).await {
                let step = Payload::of(&step?);
                let used_ms = StepView(&step).cpu_ms().unwrap_or_default();
                self.cpu_ms_left = f64::from(self.limits.cpu_ms) - used_ms;
                return Ok(step);
            }
        }
        Ok(failed_step("cpu", ""))
    }
}

impl Drop for ScriptSandbox {
    fn drop(&mut self) {
        // Nobody is left to tell if it fails.
        _ = self.worker.invoke("close", array![]);
    }
}

/// For a failure that the worker cannot see for itself.
pub fn failed_step(cause: &'static str, message: &'static str) -> Payload {
    object! { "failure" => object! { "cause" => cause, "message" => message } }
}

/// How the call with this number ended: in JSON, its value or the message of its error.
pub fn answer(id: usize, json: &JsString, is_error: bool) -> Payload {
    object! { "id" => id, "json" => json, "isError" => is_error }
}

/// A script can change its built-ins, and so what the prelude reports.
pub fn text_of(value: Payload) -> JsString {
    value.text().unwrap_or_else(|| text!(""))
}
