//! What the error of a call says.

use super::call::{Call, CallState};
use crate::deadline::Expiry;
use crate::error::Kind;
use crate::js::{self, CallSite, Error, error, text};
use crate::transport::Effect;

const OUTCOME_UNKNOWN: &str =
    "The outcome is unknown: the server may have run this call, so check before you repeat it.";

impl Call {
    /// Adds which call it was, and whether it may have run. What the app itself threw or aborted with comes back to it as it is.
    pub fn locate(&self, mut error: Error) -> Error {
        let is_the_apps = error.thrown().is_some()
            && !matches!(error.kind(), Kind::Closed | Kind::Network | Kind::Auth);
        if is_the_apps || self.state() == CallState::Aborted {
            return error;
        }
        let effect = self.effects.so_far();
        if effect == Effect::Unknown {
            error = error.noting(js::literal(OUTCOME_UNKNOWN));
        }
        if let Some(id) = self.task_id() {
            error = error.noting(&text!(
                "Its task {} was left running, and resumeTask() can follow it.",
                js::excerpt(&id)
            ));
        }
        error
            .with_may_have_run(effect != Effect::None)
            .at(CallSite {
                method: Some(self.name.clone()),
                tool: self.tool.clone(),
                server: self.context.server_label.borrow().clone(),
            })
    }

    pub(super) fn out_of_time(&self, expiry: Expiry) -> Error {
        let mut subject = self.name.clone();
        if let Some(tool) = &self.tool {
            subject = text!("The tool {}", js::excerpt(tool));
        }
        if let Some(server) = self.context.server_label.borrow().as_ref() {
            subject = text!("{} at {}", subject, server);
        }
        match expiry {
            Expiry::Silence => {
                let template = "{} timed out: the server was silent for {} ms. Raise the timeout option if it needs longer.";
                error!(Timeout, template, subject, self.deadline.silence_ms)
            }
            Expiry::TotalTime => {
                let template = "{} took more than the limit of {} ms in all. Raise limits.maxTotalTimeMs to allow it.";
                error!(
                    Limit,
                    template, subject, self.context.options.limits.total_time_ms
                )
            }
        }
    }
}
