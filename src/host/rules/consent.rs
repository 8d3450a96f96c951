//! Who may call which tool, and when the user has to be asked.

/// Who wants a tool to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallOrigin {
    /// The model, in its turn.
    Model,
    /// An MCP App.
    App,
    /// The user, or the app on their behalf.
    User,
}

impl CallOrigin {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::App => "app",
            Self::User => "user",
        }
    }
}

/// Whom a tool's `_meta.ui.visibility` names.
#[derive(Clone, Copy)]
pub struct Visibility {
    pub model: bool,
    pub app: bool,
}

impl Visibility {
    pub fn admits(self, caller: CallOrigin) -> bool {
        match caller {
            CallOrigin::Model | CallOrigin::User => self.model,
            CallOrigin::App => self.app,
        }
    }
}

/// How consent was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConsentDecision {
    /// The call ended before anyone decided.
    Undecided,
    /// The user allowed this call.
    Approved,
    /// The user allowed this call and later ones.
    Always,
    /// An earlier "always".
    Remembered,
    /// A read-only tool of a trusted server.
    Trusted,
    /// The user did not allow it.
    Denied,
}

impl ConsentDecision {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Undecided => "none",
            Self::Approved => "approved",
            Self::Always => "always",
            Self::Remembered => "remembered",
            Self::Trusted => "trusted",
            Self::Denied => "denied",
        }
    }
}

/// What may spare the user a question.
#[derive(Clone, Copy, Default)]
pub struct Grounds {
    /// The definition is the server's present one, as far as the host can know.
    pub is_confirmed: bool,
    /// The user said "always" to this very definition.
    pub is_remembered: bool,
    pub is_server_trusted: bool,
    pub claims_read_only: bool,
}

/// The decision that holds without asking, if there is one.
pub fn standing_decision(grounds: Grounds) -> Option<ConsentDecision> {
    if !grounds.is_confirmed {
        None
    } else if grounds.is_remembered {
        Some(ConsentDecision::Remembered)
    } else if grounds.is_server_trusted && grounds.claims_read_only {
        Some(ConsentDecision::Trusted)
    } else {
        None
    }
}

/// The step that a call has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallStage {
    Reaching,
    Finding,
    Validating,
    Approving,
    Sending,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallOutcome {
    /// With a result.
    Ok,
    /// With a result that says that the tool failed.
    ToolError,
    /// There is no such tool for this caller.
    UnknownTool,
    /// The arguments do not match the schema.
    InvalidArguments,
    /// It was not allowed.
    Denied,
    /// With any other error.
    Failed,
    /// It was stopped.
    Cancelled,
}

impl CallOutcome {
    /// The outcome of a call that ended in an error.
    pub(crate) fn of_error(stage: CallStage, decision: ConsentDecision) -> Self {
        match (stage, decision) {
            (_, ConsentDecision::Denied) => Self::Denied,
            (CallStage::Finding, _) => Self::UnknownTool,
            (CallStage::Validating, _) => Self::InvalidArguments,
            (CallStage::Reaching | CallStage::Approving | CallStage::Sending, _) => Self::Failed,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::ToolError => "tool-error",
            Self::UnknownTool => "unknown-tool",
            Self::InvalidArguments => "invalid-arguments",
            Self::Denied => "denied",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decide(
        is_confirmed: bool,
        is_remembered: bool,
        trusted: bool,
        read_only: bool,
    ) -> Option<ConsentDecision> {
        standing_decision(Grounds {
            is_confirmed,
            is_remembered,
            is_server_trusted: trusted,
            claims_read_only: read_only,
        })
    }

    #[test]
    fn always_spares_the_question() {
        assert_eq!(
            decide(true, true, false, false),
            Some(ConsentDecision::Remembered)
        );
        assert_eq!(
            decide(true, true, true, true),
            Some(ConsentDecision::Remembered)
        );
    }

    #[test]
    fn a_read_only_claim_counts_only_on_a_trusted_server() {
        for (trusted, read_only, expected) in [
            (true, true, Some(ConsentDecision::Trusted)),
            (true, false, None),
            (false, true, None),
            (false, false, None),
        ] {
            assert_eq!(decide(true, false, trusted, read_only), expected);
        }
    }

    #[test]
    fn nothing_stands_for_a_definition_that_may_have_changed() {
        assert_eq!(decide(false, true, false, false), None);
        assert_eq!(decide(false, false, true, true), None);
    }

    #[test]
    fn a_user_reaches_what_the_model_does() {
        let callers = [CallOrigin::Model, CallOrigin::User, CallOrigin::App];
        for (model, app, expected) in [
            (true, true, [true, true, true]),
            (true, false, [true, true, false]),
            (false, true, [false, false, true]),
            (false, false, [false, false, false]),
        ] {
            let visibility = Visibility { model, app };
            assert_eq!(callers.map(|caller| visibility.admits(caller)), expected);
        }
    }

    #[test]
    fn an_error_is_named_for_the_step_that_failed() {
        for (stage, decision, expected) in [
            (CallStage::Reaching, ConsentDecision::Undecided, "failed"),
            (
                CallStage::Finding,
                ConsentDecision::Undecided,
                "unknown-tool",
            ),
            (
                CallStage::Validating,
                ConsentDecision::Undecided,
                "invalid-arguments",
            ),
            (CallStage::Approving, ConsentDecision::Denied, "denied"),
            (CallStage::Approving, ConsentDecision::Approved, "failed"),
            (CallStage::Sending, ConsentDecision::Remembered, "failed"),
        ] {
            assert_eq!(CallOutcome::of_error(stage, decision).name(), expected);
        }
    }
}
